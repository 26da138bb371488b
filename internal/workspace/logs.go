package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/repo"
	"takeover/internal/safefile"
	"takeover/internal/session"
	"takeover/internal/thread"
)

// seenLogs remembers which logs are this repository's, so that each is opened only when it changes.
type seenLogs struct {
	Version int                `json:"v"`
	Roots   []string           `json:"roots"` // by which the others were judged to be elsewhere
	Logs    map[string]seenLog `json:"logs"`
}

type seenLog struct {
	ID        string `json:"id,omitempty"`    // of its conversation, if that has anything to keep
	Stamp     string `json:"stamp,omitempty"` // of the file when it was read
	Elsewhere bool   `json:"elsewhere,omitempty"`
}

func agentsBut(name string) []agent.Agent {
	return slices.DeleteFunc(slices.Clone(agents.All()), func(a agent.Agent) bool { return a.Name == name })
}

func (w *Workspace) roots() []string {
	roots := slices.Concat(w.Identity.Roots, w.Worktrees())
	if w.Root != nowhere {
		roots = append(roots, w.Root)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// rootOf returns the worktree that a log's folder is or was in.
func (w *Workspace) rootOf(folder string) string {
	if found, err := repo.Find(folder); err == nil && folder != "" && found.Common == w.Common {
		return found.Root
	}
	for _, root := range slices.Backward(w.roots()) {
		if isWithin(root, folder) {
			return root
		}
	}
	return folder
}

// owns reports whether a conversation is this repository's. What the hooks saw outranks its path.
func (w *Workspace) owns(header conversation.Header) bool {
	if state, ok := w.Sessions.Load(header.ID); ok {
		return state.Place().Repo == w.Identity.ID
	}
	if w.records().Knows(header.ID) {
		return true
	}
	if found, err := repo.Find(header.Folder); header.Folder == "" || err == nil && found.Common != w.Common {
		return false
	} else if err != nil {
		if there, _ := w.registry.AtPath(header.Folder); there.ID != w.Identity.ID {
			return false
		}
	}
	// Another repository may have been at this path before.
	return !slices.ContainsFunc(w.neighbours(), func(other *Workspace) bool {
		return other.records().Knows(header.ID) || slices.ContainsFunc(other.offTimes(), func(off conversation.Period) bool {
			return !header.Started.Before(off.From) && (off.To.IsZero() || header.Started.Before(off.To)) && header.Started.Before(w.Cloned())
		})
	})
}

// neighbours returns the other repositories that have been at one of this one's paths.
func (w *Workspace) neighbours() []*Workspace {
	if w.sharedPaths == nil {
		w.sharedPaths = []*Workspace{}
		for _, identity := range w.registry.All() {
			if identity.ID != w.Identity.ID && slices.ContainsFunc(identity.Roots, func(root string) bool { return slices.Contains(w.Identity.Roots, root) }) {
				w.sharedPaths = append(w.sharedPaths, w.of(identity))
			}
		}
	}
	return w.sharedPaths
}

// readLogs brings up to date the records of this repository's conversations that changed after
// since, whether or not a hook saw them, and returns their IDs, oldest first.
func (w *Workspace) readLogs(from []agent.Agent, since, deadline time.Time) (ids []string, err error) {
	type agentLog struct {
		agent.Log
		format agent.Logs
	}
	var logs []agentLog
	roots := w.roots()
	for _, a := range from {
		for _, log := range a.Logs.List(roots, since) {
			logs = append(logs, agentLog{log, a.Logs})
		}
	}
	if len(logs) == 0 || !w.Config.Capture {
		return nil, nil
	}
	seen, _ := safefile.ReadJSON[seenLogs](w.path("logs.json"))
	if !slices.Equal(seen.Roots, roots) || seen.Logs == nil {
		seen = seenLogs{Version: 1, Roots: roots, Logs: map[string]seenLog{}}
	}
	// Newest first, so that a deadline costs the oldest.
	slices.SortFunc(logs, func(a, b agentLog) int { return b.Modified.Compare(a.Modified) })
	changed := false
	for _, log := range logs {
		known, stamp := seen.Logs[log.Path], fmt.Sprint(log.Size, " ", log.Modified.UnixNano())
		if !known.Elsewhere && known.Stamp != stamp && (deadline.IsZero() || time.Now().Before(deadline)) {
			if known, err = w.readUnseen(log.format, log.Path, stamp, deadline); err != nil {
				return nil, err
			}
			seen.Logs[log.Path], changed = known, true
		}
		if known.ID != "" {
			ids = append(ids, known.ID)
		}
	}
	if slices.Reverse(ids); changed {
		if unlock, err := safefile.Lock(w.path(), w.LockWait); err == nil {
			_ = safefile.WriteJSON(w.path("logs.json"), seen, safefile.Unsynced) // it only saves time
			unlock()
		}
	}
	return ids, nil
}

// readUnseen fails only if nothing can be kept at all: one log that cannot be read hides no other.
func (w *Workspace) readUnseen(format agent.Logs, path, stamp string, deadline time.Time) (seenLog, error) {
	header, err := conversation.Peek(format, path)
	if err != nil || header.Folder == "" {
		return seenLog{Stamp: stamp}, nil
	}
	if !w.owns(header) {
		return seenLog{Elsewhere: true}, nil
	}
	switch header, err = w.records().Update(format, header.ID, path, deadline); {
	case safefile.IsReadOnly(err):
		return seenLog{}, err
	case errors.Is(err, safefile.ErrLocked), header.Partial:
		return seenLog{ID: header.ID}, nil
	case err != nil, header.Prompts == 0:
		return seenLog{Stamp: stamp}, nil
	}
	return seenLog{ID: header.ID, Stamp: stamp}, nil
}

// importNewer takes into the threads, and onto the board, what those agents did after since without our hooks.
func (w *Workspace) importNewer(b *board, since time.Time, from []agent.Agent, deadline time.Time) error {
	if b.err != nil {
		return nil
	}
	ids, err := w.readLogs(from, since, deadline)
	for _, id := range ids {
		if w.needsFiling(id) && time.Now().Before(deadline.Add(importTime)) {
			_, fileErr := w.fileImported(b, id, true)
			err = errors.Join(err, fileErr)
		}
	}
	return err
}

// ImportAll takes every conversation that the agents' logs have of this repository into its threads.
func (w *Workspace) ImportAll() error {
	if err := w.register(); err != nil && w.Root != nowhere {
		return err
	}
	ids, err := w.readLogs(agents.All(), time.Time{}, time.Time{})
	for id := range slices.Values(slices.DeleteFunc(ids, func(id string) bool { return !w.needsFiling(id) })) {
		// One at a time, so that no hook waits for all of it.
		err = errors.Join(err, w.withBoard(func(b *board) error {
			_, err := w.fileImported(b, id, false)
			w.unindexed = nil // the next search catches up faster
			return err
		}))
	}
	return err
}

// needsFiling reports whether a record is ahead of its threads, and no hook will see to that.
func (w *Workspace) needsFiling(sessionID string) bool {
	if _, hooked := w.Sessions.Load(sessionID); hooked {
		return false
	}
	header, err := w.records().Header(sessionID)
	m, _ := w.threads().Member(conversation.ShortID(sessionID))
	return err == nil && !header.Unattended && m.Revision != header.Revision
}

// fileImported puts a conversation that no hook saw into its threads and, if it is news, on the board.
func (w *Workspace) fileImported(b *board, sessionID string, isNews bool) (thread.Member, error) {
	r, err := w.records().Load(sessionID)
	if err != nil {
		return thread.Member{}, err
	}
	m := w.memberOf(r, session.State{})
	if r.Ending.MidWork() {
		m.Outcome = handover.Unfinished
	}
	old, _ := w.threads().Member(m.ID)
	m.Follows, m.Wrote = old.Follows, old.Wrote
	tookUp := ""
	if earlier, ok := w.carriedOn(b, m, r); ok && old.Follows == "" {
		m.Follows, tookUp = earlier.ID, earlier.Thread()
	}
	if m, err = w.fileConversation(b, m, r, w.briefOptions(m, r), tookUp, r.Events[0].Branch); err != nil || !isNews || w.Now.Sub(m.Ended) > thread.UnfinishedFor {
		return m, errors.Join(err, w.dropBrief(m.ID))
	}
	for _, work := range b.Work {
		// The branch has moved on, so what was left before is worth a pointer, and no more.
		if !work.Written && work.Branch == m.Branch && work.At.Before(m.Began) && changedAnything(r) {
			b.update(work.ID, func(work *thread.Work) { work.Unread = false })
		}
	}
	b.put(workOf(m))
	return m, w.dropBrief(m.ID)
}

// carriedOn returns the open work that a conversation took up, as far as its own words and edits show.
func (w *Workspace) carriedOn(b *board, m thread.Member, r *conversation.Record) (thread.Member, bool) {
	intent := thread.IntentOf(firstPrompts(r, 1))
	for _, work := range b.Work {
		if !work.Open() || work.Session == m.Session || work.At.After(m.Began) || m.Review || m.Branch != "" && work.Branch != m.Branch {
			continue
		}
		earlier, ok := w.threads().Member(work.ID)
		about := strings.Join(append([]string{earlier.Title, earlier.Next}, earlier.Files...), "\n")
		if ok && (intent == thread.OnlyCarriesOn || intent == thread.CarriesOn || shareFiles(m, earlier) || thread.Closest(firstPrompts(r, 3), []string{about}) == 0) {
			return earlier, true
		}
	}
	return thread.Member{}, false
}
