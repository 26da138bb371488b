package workspace

import (
	"errors"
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
		if !entry.Read && !slices.Contains(c.board.ReadHere, entry.ID) { // flipped by hand, after reconcile had ceased to watch it
			c.board.update(entry.ID, func(work *thread.Work) { work.Root, work.Unread, work.Archived = c.Root, true, false })
		}
		work, ok := c.board.find(entry.ID)
		if !ok {
			work = thread.Work{ID: entry.ID, Written: true, Session: entry.SessionID, Root: c.Root, Folder: entry.Folder, Branch: entry.Branch, At: entry.Created, Unread: !entry.Read}
			if branch := c.Head().Branch; work.Branch != branch && slices.Contains(c.formerNames(), work.Branch) {
				work.Branch = branch
			}
		}
		add(work, entry.Plain)
	}
	// What was written just before /clear is due even if its branch has gone, and its work with it.
	if wrote, _ := c.others.previous.Entry(); wrote != "" && c.arrival.Source == session.Clear {
		if _, open := c.board.find(wrote); !open {
			if m, ok := c.threads().Member(wrote); ok && m.Outcome == "" {
				add(workOf(m), false)
			}
		}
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
