package workspace

import (
	"cmp"
	"path/filepath"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/thread"
)

// adoptHandWritten gives an entry that the user typed into the file a thread, so that it
// stays open until it is taken up. One that git may have brought gets none.
func (w *Workspace) adoptHandWritten(b *board, f *file, entry handover.Entry) error {
	if tracked, err := f.tree.Tracks(filepath.Base(f.Path)); tracked || err != nil || b.err != nil || w.standing(entry.ID) != "" {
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
