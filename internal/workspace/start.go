package workspace

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"takeover/internal/handover"
	"takeover/internal/session"
	"takeover/internal/thread"
)

const (
	// How many unread entries one start looks at: of its own branch, and in all.
	maxDue    = 30
	maxUnread = 1000
	// importTime bounds what a hook spends on logs that no hook has seen.
	importTime = time.Second
)

// Arrival is a session at its start or, with no Source, at a prompt.
type Arrival struct {
	Session session.State // with no ID, nothing is claimed
	Source  session.Source
	ByHand  bool // a person at a terminal reads it, so there is no budget
}

// Start decides what a starting session gets, and marks and claims what it gets in full.
func (w *Workspace) Start(a Arrival) *Delivery {
	out := &Delivery{}
	b, unlock := w.lockBoard()
	defer unlock()
	running := w.sweep(b, a, out)
	unattended := a.Session.Place().Unattended
	if a.Session.ID() != "" && !unattended {
		b.list(a.Session.ID())
		out.fail(w.lookForNewerWork(b, a))
	}
	// These may not have ended, and what they leave is about to be delivered.
	out.fail(w.catchUp(b, func(other session.State) bool {
		wrote, _ := other.Entry()
		work, _ := b.find(wrote)
		return !unattended && (other.ID() == running.previous.ID() || work.Unread && !work.Archived && other.ID() != a.Session.ID())
	}))
	out.fail(w.closeDeleted(b, false))

	f, unlockFile, err := w.lockFile(w.Repo)
	defer unlockFile()
	out.fail(err)
	w.reconcile(b, f, false)
	start := thread.Start{Spot: w.spot(), Source: a.Source, Unattended: unattended, Session: a.Session.ID(), Previous: running.previous.ID(), Now: w.Now}
	c := composer{driftMeter: w.driftMeter(), board: b, file: f, others: running, arrival: a, out: out}
	c.compose(thread.AtStart(start, c.candidates()))
	if !unattended && (a.Source == session.Startup || a.Source == session.Clear) {
		c.pointToOtherFiles()
	}
	if f != nil && slices.ContainsFunc(out.Briefs, func(d Delivered) bool { return d.Kind == KindWritten }) {
		notice, err := f.keepUnpublished()
		out.tell(notice)
		out.fail(err)
	}
	c.commit()
	return out
}

// lookForNewerWork reads the logs of agents that run no hook of ours, since what is
// about to be handed over may have been carried on there.
func (w *Workspace) lookForNewerWork(b *board, a Arrival) error {
	i := slices.IndexFunc(b.Work, func(work thread.Work) bool { return work.Open() && work.Unread && work.Branch == w.Head().Branch })
	if i < 0 || b.err != nil {
		return nil
	}
	return w.importNewer(b, b.Work[i].At, agentsBut(a.Session.Place().Agent), time.Now().Add(importTime))
}

// closeDeleted closes the work of branches that have been deleted, and follows those
// that were renamed. Unless all is set, it leaves work that can no longer be news.
func (w *Workspace) closeDeleted(b *board, all bool) error {
	if !w.InGit() || b.err != nil {
		return nil
	}
	var deleted []string
	for _, work := range slices.Clone(b.Work) {
		if work.Branch == "" || work.Branch == w.Head().Branch && !work.Unborn && w.IsShared(work.Branch) || !all && b.isQuiet(work) {
			continue
		}
		switch name, gone := w.fateOf(work); {
		case gone && !work.Unborn:
			deleted = append(deleted, work.ID)
		case !gone:
			b.update(work.ID, func(work *thread.Work) { work.Branch, work.Unborn = name, work.Unborn && !w.Branch(name).Exists })
		}
	}
	return w.closeWork(b, func(work thread.Work) bool { return slices.Contains(deleted, work.ID) })
}

// fateOf returns what work's branch is called now, or that it has gone. A name that is used again is another branch.
func (w *Workspace) fateOf(work thread.Work) (name string, gone bool) {
	if branch := w.Branch(work.Branch); branch.Exists && (work.Unborn || !branch.Born.After(work.At) || w.IsShared(work.Branch)) {
		return work.Branch, false
	}
	name = w.RenamedTo(work.Branch)
	if name == "" && (w.IsShared(work.Branch) || w.Cloned().After(work.At)) { // a fresh clone has yet to check it out
		return work.Branch, false
	}
	return name, name == ""
}

// isQuiet reports whether no start would mention work again.
func (b *board) isQuiet(work thread.Work) bool {
	return !work.Unread && (!work.Open() || b.wasPointed(work.ID, thread.PointOpen))
}

// reconcile brings the board's handovers into line with the files that hold them: the
// user may have flipped a flag or removed an entry, and git may have replaced a file.
func (w *Workspace) reconcile(b *board, here *file, all bool) {
	files := map[string]*file{w.Root: here}
	var dismissed []string
	for _, work := range slices.Clone(b.Work) {
		if !work.Written || !all && b.isQuiet(work) {
			continue
		}
		tree, live := w.worktree(work.Root)
		if !live { // if the folder was moved, the entry came along
			tree = w.Repo
		}
		f, loaded := files[tree.Root]
		if !loaded {
			f, _ = readFile(tree)
			files[tree.Root] = f
		}
		if f == nil {
			continue
		}
		entry, found := f.Find(work.ID)
		unread := found && !entry.Read && !slices.Contains(b.ReadHere, work.ID)
		switch {
		case found && work.Unread && entry.Read: // marked by hand
			dismissed = append(dismissed, work.ID)
		case found:
			b.update(work.ID, func(work *thread.Work) { work.Root, work.Unread, work.Archived = tree.Root, unread, false })
		case work.Archived:
		case !live || f.Modified.IsZero() || f.isGits():
			b.update(work.ID, func(work *thread.Work) { work.Archived = true })
		default:
			dismissed = append(dismissed, work.ID)
			w.unjoin(b, work)
		}
	}
	if b.close(func(work thread.Work) bool { return slices.Contains(dismissed, work.ID) }); b.err == nil {
		for _, id := range dismissed {
			_ = w.archive().Mark(id, true) // it only matters should the board be lost
		}
	}
}

// unjoin keeps an entry that the user removed from coming back with its conversation's brief or in the notes.
func (w *Workspace) unjoin(b *board, work thread.Work) {
	if b.err != nil {
		return
	}
	_ = w.threads().Remove(work.ID)
	if m, ok := w.threads().Member(handover.AutomaticID(work.Session)); ok && m.Wrote == work.ID {
		m.Wrote = ""
		_ = w.threads().Put(m)
	}
}

// candidates returns what a start might be given: the file's entries, then the board's other work.
func (c *composer) candidates() []thread.Candidate {
	var candidates []thread.Candidate
	seen := map[string]bool{}
	add := func(work thread.Work, plain bool) {
		if candidate := c.candidate(c.others, work); !seen[work.ID] {
			candidate.Plain, seen[work.ID] = plain, true
			candidates = append(candidates, candidate)
		}
	}
	for _, entry := range c.fileEntries() {
		work, ok := c.board.find(entry.ID)
		if !ok {
			work = thread.Work{ID: entry.ID, Written: true, Session: entry.SessionID, Root: c.Root, Folder: entry.Folder, Branch: entry.Branch, At: entry.Created, Unread: !entry.Read}
			if branch := c.Head().Branch; work.Branch != branch && slices.Contains(c.formerNames(), work.Branch) {
				work.Branch = branch
			}
		}
		add(work, entry.Plain)
	}
	for _, written := range []bool{true, false} {
		for _, work := range c.board.Work {
			if work.Written == written && (!c.board.isQuiet(work) || work.Session == c.others.previous.ID()) {
				add(work, false)
			}
		}
	}
	return candidates
}

func (w *Workspace) candidate(running others, work thread.Work) thread.Candidate {
	_, live := w.worktree(work.Root)
	return thread.Candidate{
		Work: work, Elsewhere: live && work.Root != w.Root,
		Running: running.isRunning(work.Session), Shown: running.isRunning(work.ShownTo), Held: running.isRunning(work.Holder),
	}
}

// fileEntries returns the unread entries of HANDOVER.md, after the one that the session just cleared wrote.
func (c *composer) fileEntries() []handover.Entry {
	if c.file == nil {
		return nil
	}
	var entries []handover.Entry
	if wrote, _ := c.others.previous.Entry(); wrote != "" && c.arrival.Source == session.Clear {
		if entry, ok := c.file.Find(wrote); ok {
			entries = append(entries, entry)
		}
	}
	due := 0
	for entry := range c.file.Unread() {
		if slices.Contains(c.board.ReadHere, entry.ID) {
			continue
		}
		if entry.Branch == "" || entry.Branch == c.Head().Branch {
			due++
		}
		if entries = append(entries, entry); (due >= maxDue || len(entries) >= maxUnread) && !c.arrival.ByHand {
			break
		}
	}
	for _, problem := range c.file.problems(entries) {
		c.out.fail(errors.New(problem))
	}
	return slices.DeleteFunc(entries, func(entry handover.Entry) bool { return entry.Undecided })
}

// commit records what a session was given before any flag changes, so that a kill
// between the two loses nothing.
func (c *composer) commit() {
	id := c.arrival.Session.ID()
	receipt := &c.receipt
	if len(c.out.Pointers) > 0 {
		receipt.Offered = c.out.Pointers[0].ID
	}
	marks := slices.Clone(receipt.Claims)
	for _, given := range receipt.Given {
		c.board.update(given.ID, func(work *thread.Work) { work.ShownTo = id })
		// A claim that another terminal has not used yet moves here, or its release would undo ours.
		for _, other := range c.others.running {
			if other.ID() != id && slices.Contains(other.Claims(), given.ID) && !slices.Contains(receipt.Claims, given.ID) {
				receipt.Claims = append(receipt.Claims, given.ID)
				c.disown(c.board, given.ID)
			}
		}
	}
	if id != "" && !c.arrival.Session.Place().Unattended && (len(receipt.Given) > 0 || receipt.Offered != "" || receipt.Served) {
		c.out.fail(c.Sessions.Note(id, session.Event{Kind: session.Received, At: c.Now, Receipt: *receipt}))
	}
	c.out.fail(c.board.save())
	if len(marks) == 0 {
		return
	}
	if err := errors.Join(c.markAll(c.board, c.file, marks, true), c.savedMarks(marks)); err != nil {
		c.out.Unmarked = fmt.Errorf("could not mark the handover as read, so it will be delivered again: %w", err)
	}
}

// savedMarks saves the board. Without one, only a flag in the file can have been set.
func (c *composer) savedMarks(ids []string) error {
	if c.board.err != nil && !slices.ContainsFunc(c.board.Work, func(work thread.Work) bool {
		return slices.Contains(ids, work.ID) && (!work.Written || work.Archived)
	}) {
		return nil
	}
	return c.board.save()
}
