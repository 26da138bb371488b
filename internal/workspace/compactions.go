package workspace

import (
	"cmp"
	"path/filepath"

	"takeover/internal/agent"
	"takeover/internal/safefile"
	"takeover/internal/session"
)

// compactions is what each model was seen to do. No client says at which fill it compacts.
type compactions struct {
	Version int                   `json:"v"`
	Models  map[string]compaction `json:"models"`
}

type compaction struct {
	Seen   int `json:"seen,omitempty"`   // the fill at which it last compacted by itself
	Passed int `json:"passed,omitempty"` // the highest since that was not expected
}

func (h *Home) compactionsPath() string { return filepath.Join(h.dir, "compactions.json") }

func modelKey(place session.Place, tail agent.Tail) string {
	return place.Agent + " " + cmp.Or(tail.Model, place.Model)
}

// percentFull returns how near a conversation is to compaction, or 0 if that is not known.
func (h *Home) percentFull(place session.Place, tail agent.Tail) int {
	known, _ := safefile.ReadJSON[compactions](h.compactionsPath())
	model := known.Models[modelKey(place, tail)]
	limit := agentNamed(place.Agent).Hooks.CompactsAt(agent.Context{
		Tail: tail, StartModel: place.Model, Launch: place.Launch, Client: place.Client, Seen: model.Seen, Passed: model.Passed,
	}, h.Env)
	if limit <= 0 {
		return 0
	}
	return 100 * tail.Fill / limit
}

// NearlyFull reports whether a session's context leaves just room to write a handover.
// window is the model's, if the client has said.
func (h *Home) NearlyFull(state session.State, place session.Place, window int) bool {
	const nudgePercent = 85
	tail, _ := agentNamed(place.Agent).Logs.Tail(place.Log) // no fill, no nudge
	// Right after a compaction, the log has yet to show it.
	if tail.Fill == 0 || tail.Answered.After(state.Began()) && tail.Answered.Before(state.Compacted()) {
		return false
	}
	tail.Window, place.Model = cmp.Or(window, tail.Window), cmp.Or(place.Model, state.Place().Model)
	percent := h.percentFull(place, tail)
	if percent > 100 {
		h.learn(modelKey(place, tail), func(c *compaction) { c.Passed = max(c.Passed, tail.Fill) })
	}
	return percent >= nudgePercent
}

// NoteCompaction remembers the fill at which a client has just compacted by itself.
func (h *Home) NoteCompaction(place session.Place) {
	if tail, _ := agentNamed(place.Agent).Logs.Tail(place.Log); tail.Fill > 0 {
		h.learn(modelKey(place, tail), func(c *compaction) { *c = compaction{Seen: tail.Fill} })
	}
}

// learn fails in silence: the next compaction teaches the same.
func (h *Home) learn(model string, change func(*compaction)) {
	unlock, err := safefile.Lock(h.dir, h.LockWait/10)
	if err != nil {
		return
	}
	defer unlock()
	known, _ := safefile.ReadJSON[compactions](h.compactionsPath())
	if known.Models == nil {
		known = compactions{Version: 1, Models: map[string]compaction{}}
	}
	c := known.Models[model]
	change(&c)
	known.Models[model] = c
	_ = safefile.WriteJSON(h.compactionsPath(), known, safefile.Unsynced)
}
