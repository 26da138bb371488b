package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/session"
	"takeover/internal/thread"
)

const (
	// logLag is how far a client's writes can trail its hooks.
	logLag        = 400 * time.Millisecond
	maxDirtyFiles = 2000
)

// Deadlines are how long the two slow parts of recording a conversation may take.
type Deadlines struct{ Log, Git time.Duration }

// Record brings up to date what is kept of a session that goes on.
func (w *Workspace) Record(state session.State, within Deadlines) error {
	return w.withBoard(func(b *board) error {
		_, err := w.record(b, state, within)
		return err
	})
}

// HasRecorded reports whether a session's conversation is kept, for another to carry on.
func (w *Workspace) HasRecorded(sessionID string) bool {
	_, ok := w.threads().Member(conversation.ShortID(sessionID))
	return ok && w.Config.Capture
}

// readLog reads what is new in a session's log. The header has no prompts if there is nothing to keep.
func (w *Workspace) readLog(state session.State, within time.Duration) (conversation.Header, error) {
	if !w.Config.Capture || state.Place().Unattended || state.Place().Unrecorded {
		return conversation.Header{}, nil
	}
	logs, log := agentOf(state).Logs, state.Place().Log
	// After a resume from another folder, the start hook is given a wrong path.
	if !exists(log) && state.Behind() {
		log, _ = logs.Locate(state.ID())
	}
	if info, err := os.Stat(log); err != nil || info.Size() == 0 {
		return conversation.Header{}, nil
	}
	update := func() (conversation.Header, error) {
		return w.records().Update(logs, state.ID(), log, time.Now().Add(within))
	}
	header, err := update()
	for err == nil && header.Prompts > 0 && trails(header, state) && time.Since(state.Turn().Replied).Abs() < logLag {
		time.Sleep(logLag / 10)
		header, err = update()
	}
	if errors.Is(err, conversation.ErrForgotten) || errors.Is(err, fs.ErrNotExist) {
		return conversation.Header{}, nil
	}
	return header, err
}

// trails reports whether the log has yet to receive a turn that the hooks saw finish.
func trails(header conversation.Header, state session.State) bool {
	turn := state.Turn()
	return turn.Replied.After(header.Ended) && header.Ended.After(state.Began()) &&
		(header.Ending != conversation.Finished || header.Ended.Before(turn.Began))
}

// record updates a session's record, its place in the threads and the work that it
// leaves, and reports whether all of its log was read.
func (w *Workspace) record(b *board, state session.State, within Deadlines) (complete bool, err error) {
	header, err := w.readLog(state, within.Log)
	if err != nil || header.Prompts == 0 {
		return true, err
	}
	old, _ := w.threads().Member(conversation.ShortID(state.ID()))
	turn, stopped := latest(state.Turn().Began, state.Turn().Replied), w.hasStopped(state)
	wrote, covers := state.Entry()
	if old.Revision == header.Revision && old.Turn.Equal(turn) && old.Wrote == wrote && (!stopped || !state.Behind()) {
		return !header.Partial, nil
	}
	r, err := w.records().Load(state.ID())
	if err != nil || onlyWaited(r) {
		return true, err
	}

	m := w.memberOf(r, state)
	m.Turn, m.Ended, m.Wrote = turn, latest(m.Ended, turn), wrote
	threadID := w.threadOf(state)
	if m.Follows == "" && !m.Review {
		m.Follows, threadID = w.workedOn(b, m, state, threadID)
	}
	options := w.briefOptions(m, r)
	if options.Stopped = w.whyStopped(state); stopped {
		options.Changed, options.ChangedUnknown = w.changedSince(m, within.Git)
	}
	midWork := w.stoppedMidWork(r, state)
	switch {
	case midWork && state.Returned() && !didAnything(r):
		m.Outcome, m.Follows, options.Earlier, options.EarlierWritten = handover.Unanswered, "", nil, ""
	case midWork, state.Restarted():
		m.Outcome = handover.Unfinished
	case m.Outcome == handover.Talked && len(options.Changed) > 0 && has(r, conversation.Command):
		m.Outcome = handover.Edited
	}
	if m, err = w.fileConversation(b, m, r, options, threadID, state.FirstBranch()); err != nil {
		return false, err
	}
	switch _, onBoard := b.find(m.ID); {
	case r.Successor != "", covers && !state.Restarted() && !midWork: // another conversation, or its handover, speaks for it
		b.close(func(work thread.Work) bool { return work.ID == m.ID })
	case !old.Turn.Equal(turn) || old.ID == "" || state.Restarted() && state.Behind():
		b.put(workOf(m))
	case onBoard: // someone who has had it should not get it again for an /exit
		b.update(m.ID, func(work *thread.Work) { work.Outcome, work.Thread = m.Outcome, m.Thread() })
	}
	if !stopped {
		return false, w.dropBrief(m.ID)
	}
	return !header.Partial, w.saveBrief(m, r, options)
}

func (w *Workspace) stoppedMidWork(r *conversation.Record, state session.State) bool {
	switch {
	case state.Turn().Replied.After(r.Ended): // whatever a trailing log says
		return false
	case state.Failure() != "", r.Ending == conversation.Limited, r.Ending == conversation.Errored:
		return true
	case state.Cleared(): // the person chose to, even if Esc left no trace in the log
		return false
	}
	// The log trails the conversation, so a kill can come before the prompt is in it.
	return r.Ending.MidWork() || r.Ending == conversation.Finished && state.Phase() == session.Working && w.isDead(state)
}

// whyStopped gives what the hooks know and the log cannot.
func (w *Workspace) whyStopped(state session.State) string {
	switch {
	case state.Failure() == session.RateLimit:
		return "a usage or rate limit (rate_limit)"
	case state.Failure() != "":
		return "an API failure (" + state.Failure() + ")"
	case state.Restarted():
		return "it was restarted as a new conversation"
	case !w.isDead(state):
		return ""
	case state.Phase() == session.Waiting:
		return "the client was killed after asking for permission, so its last step may never have run"
	}
	return "the client was killed or crashed"
}

// changedSince returns the uncommitted files that were changed while a conversation ran.
func (w *Workspace) changedSince(m thread.Member, wait time.Duration) (changed []string, unknown bool) {
	tree, ok := w.worktree(m.Root)
	if !ok {
		return nil, false
	}
	dirty, err := tree.Dirty(wait)
	return slices.DeleteFunc(dirty[:min(len(dirty), maxDirtyFiles)], func(name string) bool {
		info, err := os.Lstat(filepath.Join(tree.Root, name))
		if err != nil { // deleted, at a time that only its folder knows
			info, err = os.Lstat(filepath.Join(tree.Root, filepath.Dir(name)))
		}
		return strings.EqualFold(name, handover.FileName) || err == nil && info.ModTime().Add(fileTimeStep).Before(m.Began)
	}), err != nil
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
