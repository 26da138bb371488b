package workspace

import (
	"errors"
	"slices"
	"strings"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/session"
	"takeover/internal/thread"
)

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
