package workspace

import (
	"cmp"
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

// memberOf joins what the record says of a conversation to what its hooks saw, if they saw it.
func (w *Workspace) memberOf(r *conversation.Record, state session.State) thread.Member {
	place := state.Place()
	m := thread.Member{
		ID: conversation.ShortID(r.ID), Session: r.ID, Agent: r.Agent, Root: place.Root, Folder: place.Folder, Branch: place.Branch, Commit: place.Commit,
		Began: state.Began(), Ended: r.Ended, Turn: r.Ended, Outcome: handover.Talked, Review: state.Review(), Revision: r.Revision,
	}
	if m.Ended.Sub(w.Now) > time.Minute { // work dated by a wrong clock could never be overtaken
		m.Ended = w.Now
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
	seen := map[string]bool{}
	for _, e := range slices.Backward(r.Events) {
		if e.Kind == conversation.Edit && changes(e) && len(m.Files) < maxNamedFiles && !seen[e.Path] {
			seen[e.Path] = true
			if path := folderIn(m.Root, absolute(r.Folder, e.Path)); path != "" && e.Change != conversation.Deleted && !slices.Contains(m.Files, path) {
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
	r = withoutHandovers(m, r)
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
		overtaken := changedAnything(r) && slices.Contains(m.Threads, work.Thread) && work.At.Before(m.Began) && (!work.Written || !work.Unread)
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

// withoutHandovers returns a record less the replies that are handovers. Each speaks
// through its entry, which the user may since have corrected or removed.
func withoutHandovers(m thread.Member, r *conversation.Record) *conversation.Record {
	if m.Wrote == "" {
		return r
	}
	return &conversation.Record{Header: r.Header, Events: slices.DeleteFunc(slices.Clone(r.Events), handoverFinder())}
}

// handoverFinder returns a function that, given a record's events in order, says which are handovers.
func handoverFinder() func(conversation.Event) bool {
	asked := false
	return func(e conversation.Event) bool {
		if e.Kind == conversation.Prompt {
			asked = e.Name == string(session.HandoverCommand)
		}
		if e.Kind != conversation.Reply {
			return false
		}
		_, isHandover := handover.FromReply(e.Text, asked || strings.Contains(e.Text, "## "+handover.SectionPriorities))
		return isHandover
	}
}
