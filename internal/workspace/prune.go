package workspace

import (
	"cmp"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/conversation"
	"takeover/internal/safefile"
	"takeover/internal/session"
	"takeover/internal/thread"
)

const (
	day          = 24 * time.Hour
	keepSessions = 30 * day
	// shortRetention is the usual time for which an agent keeps its logs. Whoever chose less wants less kept.
	shortRetention = 30
	pruneTime      = 150 * time.Millisecond
)

// pruning is how far the daily round has come.
type pruning struct {
	Version int       `json:"v"`
	Done    time.Time `json:"done,omitzero"`
	After   string    `json:"after,omitempty"` // the last thing that an unfinished round looked at
}

// Prune removes what has expired. A round begins once a day, and each call takes it
// a little further. It never enters the archive.
func (h *Home) Prune() {
	path := filepath.Join(h.dir, "pruning.json")
	round, _ := safefile.ReadJSON[pruning](path)
	if round.After == "" && h.Now.Sub(round.Done).Abs() < day {
		return
	}
	unlock, err := safefile.Lock(h.dir, 0)
	if err != nil {
		return
	}
	defer unlock()
	deadline, next := time.Now().Add(pruneTime), pruning{Version: 1, Done: h.Now}
	for key, prune := range h.prunable(round.After) {
		if prune(); time.Now().After(deadline) {
			next.After = key
			break
		}
	}
	_ = safefile.WriteJSON(path, next, safefile.Unsynced) // at worst the round begins again
}

// prunable yields, in the order of their keys, the steps of a round that come after one.
func (h *Home) prunable(after string) iter.Seq2[string, func()] {
	return func(yield func(string, func()) bool) {
		projects := h.Projects()
		slices.SortFunc(projects, func(a, b *Workspace) int { return strings.Compare(a.Identity.ID, b.Identity.ID) })
		for _, w := range projects {
			prefix := "repos/" + w.Identity.ID + "/"
			if prefix+"~" <= after {
				continue
			}
			if prefix > after && !yield(prefix, w.recordCrashed) {
				return
			}
			removed, goesOn := false, true
			for _, id := range w.conversationIDs() {
				if goesOn = prefix+id <= after || yield(prefix+id, func() { removed = w.expire(id) || removed }); !goesOn {
					break
				}
			}
			if removed {
				w.syncIndex()
			}
			if !goesOn {
				return
			}
		}
		files, _ := os.ReadDir(h.Sessions.Dir)
		for _, file := range files {
			if key := "sessions/" + file.Name(); key > after && !yield(key, func() { h.Sessions.Expire(file.Name(), h.Now.Add(-keepSessions), h.needs) }) {
				return
			}
		}
	}
}

// recordCrashed records the sessions that died in a project to which nobody has returned, before their agent deletes their logs.
func (w *Workspace) recordCrashed() {
	crashed := func(state session.State) bool {
		return state.Behind() && w.Now.Sub(state.Since()) > day && w.hasStopped(state)
	}
	if w.Config.Capture && w.CheckOn() == nil && slices.ContainsFunc(w.readBoard().Sessions, func(id string) bool { return crashed(w.sessionHere(id)) }) {
		_ = w.withBoard(func(b *board) error { return w.catchUp(b, crashed) }) // the next round tries again
	}
}

// needs reports whether an old session's state still has a use: a start has yet to
// finish with it, or it alone says that its log must not be read.
func (h *Home) needs(state session.State) bool {
	if state.Place().Unrecorded && exists(state.Place().Log) {
		return true
	}
	if !state.Behind() && len(state.Unanswered()) == 0 {
		return false
	}
	w, ok := h.Project(state.Place().Repo)
	return ok && w.Root != nowhere && slices.Contains(w.readBoard().Sessions, state.ID())
}

// conversationIDs lists, in order, all that may be a conversation.
func (w *Workspace) conversationIDs() []string {
	ids := append(w.threads().MemberIDs(), w.records().ShortIDs()...)
	slices.Sort(ids)
	return slices.Compact(ids)
}

// expire removes a conversation once its log is gone, its thread is not open, and it has been kept long enough.
func (w *Workspace) expire(id string) (removed bool) {
	m, _ := w.threads().Member(id)
	header, hasRecord := w.records().ByShortID(id)
	if !hasRecord {
		header = conversation.Header{Agent: m.Agent}
	}
	// Opening the record has applied any newer redaction rules to it.
	if hasRecord && m.ID != "" && m.Revision != header.Revision && w.Now.Sub(header.Ended) > day {
		_ = w.withBoard(func(b *board) error { return w.redraw(b, m) }) // the next round tries again
	}
	logs, days := agentNamed(header.Agent).Logs, w.Config.KeepDays
	age := w.Now.Sub(cmp.Or(header.Ended, m.Ended))
	if m.Written || age < time.Duration(min(days, 1))*day || exists(header.Log) {
		return false
	}
	if chosen := logs.KeepDays(); chosen > 0 && chosen < shortRetention {
		days = min(days, chosen)
	}
	if age < time.Duration(days)*day {
		return false
	}
	if _, moved := logs.Locate(header.ID); moved {
		return false
	}
	_ = w.withBoard(func(b *board) error { // the next round tries again
		if slices.ContainsFunc(b.Work, func(work thread.Work) bool { return work.Open() && slices.Contains(m.Threads, work.Thread) }) {
			return nil
		}
		b.close(func(work thread.Work) bool { return work.ID == id })
		if hasRecord {
			_ = w.records().Remove(header.ID)
		}
		removed = true
		return errors.Join(w.threads().Remove(id), w.dropBrief(id))
	})
	return removed
}
