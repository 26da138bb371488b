package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/session"
	"takeover/internal/thread"
)

// adoptHandWritten gives an entry that the user typed into the file a thread, so that it
// stays open until it is taken up. One that git may have brought gets none.
func (w *Workspace) adoptHandWritten(b *board, f *file, entry handover.Entry) error {
	if tracked, err := f.tree.Tracks(filepath.Base(f.Path)); tracked || err != nil || b.err != nil || w.unlessRemoved(entry.ID) != "" {
		return nil
	}
	entry.Created, entry.SessionID = w.Now, cmp.Or(entry.SessionID, byHand)
	w.unindexed = append(w.unindexed, entry.ID)
	err := w.adoptEntry(b, entry)
	b.point(entry.ID, thread.PointOpen) // whoever wrote it needs no reminder
	return err
}

// adoptEntry files an entry that keep never saw.
func (w *Workspace) adoptEntry(b *board, entry handover.Entry) error {
	m := memberOfEntry(entry)
	m.Written = true
	m, err := w.threads().File(m, w.featureBranches(m.Branch), "")
	if work := workOf(m); !entry.Read {
		work.Archived = entry.Outcome != ""
		b.put(work)
	}
	return err
}

func memberOfEntry(entry handover.Entry) thread.Member {
	return describeEntry(thread.Member{
		ID: entry.ID, Session: entry.SessionID, Agent: agentNamed(entry.Agent).Name, Root: entry.Root, Branch: entry.Branch, Commit: entry.Commit,
		Began: entry.Created, Ended: entry.Created, Outcome: entry.Outcome,
	}, entry)
}

// describeEntry fills in what a member says of its entry's text.
func describeEntry(m thread.Member, entry handover.Entry) thread.Member {
	m.Title, m.Next, m.Critical, m.Files = handover.Title(entry.Body), brief.NextStep(entry.Body), handover.CountCritical(entry.Body), entry.Files
	if !m.Foreign {
		m.Items = thread.KeepDropped(m.Items, thread.ItemsOfEntry(entry))
	}
	return m
}

// wasWrittenOver reports whether text that is neither ours nor git's came to the top of the file in this turn.
func (w *Workspace) wasWrittenOver(state session.State) bool {
	if f, err := readFile(w.Repo); err == nil && f.changedIn(state.Turn()) {
		for top := range f.All() {
			return !top.Ours() && !w.archive().Has(top) && (top.Plain || !top.Read) && !f.isGits()
		}
	}
	return false
}

func (f *file) changedIn(turn session.Turn) bool {
	return !f.Modified.Add(fileTimeStep).Before(turn.Began)
}

// adoptFile saves a handover that the model wrote into the file with a tool of its own.
func (w *Workspace) adoptFile(state session.State) (notice string, err error) {
	f, err := readFile(w.Repo)
	if err != nil || !f.changedIn(state.Turn()) {
		return NotSaved(state), nil
	}
	var found handover.Entry
	for entry := range f.All() {
		if m, ok := w.threads().Member(entry.ID); ok && m.Began.After(state.Turn().Began) { // it used handover_write
			wrote := session.Event{Kind: session.Wrote, At: w.Now, IDs: []string{m.ID}}
			return Written{Item: w.fileItem(w.readBoard(), f, entry)}.Saved(), w.Sessions.Note(state.ID(), wrote)
		}
		if entry.Body != "" && !w.archive().Has(entry) && (entry.Plain || entry.Created.IsZero() || !entry.Read) {
			found = entry
			break
		}
	}
	if found.Body == "" {
		return NotSaved(state), nil
	}
	var written Written
	err = w.withBoard(func(b *board) (err error) {
		// If it wrote over other entries, the user did not dismiss them.
		for _, work := range b.Work {
			if _, there := f.Find(work.ID); work.Written && work.Root == w.Root && !there {
				b.update(work.ID, func(work *thread.Work) { work.Archived = true })
			}
		}
		if written, err = w.keep(b, handover.Entry{SessionID: state.ID(), Extra: found.Extra, Body: found.Body}); err != nil {
			return err
		}
		if err := w.removeFromFile(w.Repo, found.ID); err != nil {
			return err
		}
		return w.addToFile(b, &written, true)
	})
	if err != nil {
		return "", fmt.Errorf("the handover in %s is left as the model wrote it: %w", handover.FileName, err)
	}
	return written.Saved(), written.Warning
}

// fileTimeStep is how far a file's time can trail the clock.
const fileTimeStep = 20 * time.Millisecond
