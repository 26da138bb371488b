package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/brief"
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
	if !w.Config.Capture || state.Place().Unattended {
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
	if old.Revision == header.Revision && old.Turn.Equal(turn) && old.Wrote == wrote && !(stopped && state.Behind()) {
		return !header.Partial, nil
	}
	r, err := w.records().Load(state.ID())
	if err != nil || onlyWaited(r) {
		return true, err
	}

	m := w.memberOf(r, state)
	m.Turn, m.Ended, m.Wrote = turn, latest(r.Ended, turn), wrote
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

// memberOf joins what the record says of a conversation to what its hooks saw, if they saw it.
func (w *Workspace) memberOf(r *conversation.Record, state session.State) thread.Member {
	place := state.Place()
	m := thread.Member{
		ID: conversation.ShortID(r.ID), Session: r.ID, Agent: r.Agent, Root: place.Root, Folder: place.Folder, Branch: place.Branch, Commit: place.Commit,
		Began: state.Began(), Ended: r.Ended, Turn: r.Ended, Outcome: handover.Talked, Review: state.Review(), Revision: r.Revision,
	}
	m.Follows, _ = state.TookUp()
	if state.ID() == "" {
		m.Root, m.Branch, m.Began = w.rootOf(r.Folder), r.Branch, r.Started
		m.Folder, m.Review = folderIn(m.Root, r.Folder), thread.IntentOf(firstPrompts(r, 1)) == thread.Review
	} else if tree, ok := w.worktree(place.Root); ok && state.Turn().Replied.IsZero() && state.Failure() == "" && didAnything(r) {
		// In a turn that no hook ended, the session may have changed branch or committed.
		head := tree.HeadAt(r.Ended)
		m.Branch, m.Commit = cmp.Or(head.Branch, m.Branch), cmp.Or(head.Commit, m.Commit)
	}
	for _, e := range slices.Backward(r.Events) {
		if e.Kind == conversation.Edit && len(m.Files) < maxNamedFiles {
			if path := folderIn(m.Root, absolute(r.Folder, e.Path)); path != "" && !slices.Contains(m.Files, path) {
				m.Files = append(m.Files, path)
			}
		}
	}
	if brief.HasOpenTasks(r) {
		m.Outcome = handover.Unfinished
	} else if changedAnything(r) {
		m.Outcome = handover.Edited
	}
	return m
}

// workedOn returns the work, and its thread, that a session was given at its start and
// went on to edit the files of, though no prompt said so. Otherwise its thread stays.
func (w *Workspace) workedOn(b *board, m thread.Member, state session.State, stays string) (id, threadID string) {
	for _, given := range state.Given() {
		if other, ok := w.threads().Member(given.ID); ok && shareFiles(m, other) {
			b.update(given.ID, func(work *thread.Work) { work.Holder = cmp.Or(work.Holder, m.Session) })
			return other.ID, other.Thread()
		}
	}
	return "", stays
}

func shareFiles(a, b thread.Member) bool {
	return slices.ContainsFunc(a.Files, func(path string) bool { return slices.Contains(b.Files, path) })
}

// fileConversation stores a member in its threads, and closes the work that it has overtaken.
func (w *Workspace) fileConversation(b *board, m thread.Member, r *conversation.Record, options brief.Options, tookUp, firstBranch string) (thread.Member, error) {
	outline := brief.Outline(r, options)
	m.Title, m.Next, m.Critical, m.Items = outline.Title, outline.Next, outline.Critical, thread.ItemsOf(r)
	names := []string{firstBranch}
	for _, e := range r.Events {
		if changes(e) && e.Branch != names[len(names)-1] {
			names = append(names, e.Branch)
		}
	}
	if changedAnything(r) {
		names = append(names, m.Branch)
	}
	m, err := w.threads().File(m, w.featureBranches(names...), tookUp)
	if w.unindexed = append(w.unindexed, m.ID); err != nil || m.Review || !didAnything(r) {
		return m, err
	}
	followed, _ := w.threads().Member(m.Follows)
	return m, w.closeWork(b, func(work thread.Work) bool {
		if work.Session == m.Session || work.At.After(m.Ended) {
			return false
		}
		carriedOn := work.ID == m.Follows || work.Holder == m.Session || work.Session == followed.Session && work.Session != byHand && !work.At.After(m.Began)
		overtaken := changedAnything(r) && slices.Contains(m.Threads, work.Thread) && work.At.Before(m.Began) && !(work.Written && work.Unread)
		return carriedOn || overtaken
	})
}

// featureBranches returns those of the named branches that have threads of their own, the last named last.
func (w *Workspace) featureBranches(names ...string) []thread.Branch {
	var branches []thread.Branch
	for _, name := range slices.Backward(names) {
		if name == "" || name == "HEAD" || !w.InGit() || slices.ContainsFunc(branches, func(b thread.Branch) bool { return b.Name == name }) || w.IsShared(name) {
			continue
		}
		branches = slices.Insert(branches, 0, thread.Branch{Name: name, Former: w.FormerNames(name), Born: w.Branch(name).Born})
	}
	return branches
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

// onlyWaited reports whether a conversation asked for nothing of its own, and got no answer.
func onlyWaited(r *conversation.Record) bool {
	return !didAnything(r) && !slices.ContainsFunc(r.Events, func(e conversation.Event) bool {
		return e.Kind == conversation.Prompt && !isOurCommand(e) && thread.IntentOf(e.Text) != thread.OnlyCarriesOn
	})
}

func isOurCommand(e conversation.Event) bool {
	return strings.HasSuffix(e.Name, string(session.HandoverCommand)) || strings.HasSuffix(e.Name, string(session.TakeoverCommand))
}

func didAnything(r *conversation.Record) bool {
	return slices.ContainsFunc(r.Events, func(e conversation.Event) bool { return e.Kind != conversation.Prompt && e.Kind != conversation.Stop })
}

func changes(e conversation.Event) bool {
	return (e.Kind == conversation.Edit || e.Kind == conversation.Commit) && e.Outcome != conversation.Failed && e.Outcome != conversation.Refused
}

func changedAnything(r *conversation.Record) bool { return slices.ContainsFunc(r.Events, changes) }

func has(r *conversation.Record, kind conversation.Kind) bool {
	return slices.ContainsFunc(r.Events, func(e conversation.Event) bool { return e.Kind == kind })
}

func firstPrompts(r *conversation.Record, n int) string {
	var prompts []string
	for _, e := range r.Events {
		if e.Kind == conversation.Prompt && len(prompts) < n {
			prompts = append(prompts, e.Text)
		}
	}
	return strings.Join(prompts, "\n")
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
