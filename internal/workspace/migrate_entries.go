package workspace

import (
	"errors"
	"os"
	"slices"
	"strings"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/safefile"
)

// adoptWritten puts on the board the unread entries of a worktree's file, and those of a file that has just gone.
func (w *Workspace) adoptWritten(b *board, ledger ledger1) error {
	tree, live := w.worktree(ledger.Root)
	var entries []handover.Entry
	if f, err := readFile(tree); live && err == nil && !f.Modified.IsZero() {
		if !f.isGits() {
			entries = slices.DeleteFunc(slices.Collect(f.All()), func(e handover.Entry) bool { return !e.Ours() || !w.archive().Has(e) })
		}
	} else {
		for _, id := range ledger.Sessions {
			state, _ := w.Sessions.Load(id)
			wrote, _ := state.Entry()
			if entry, err := w.archive().Get(wrote); err == nil {
				entry.Read = false
				entries = append(entries, entry)
			}
		}
	}
	var errs []error
	for _, entry := range slices.Backward(entries) {
		entry.Root = ledger.Root
		entry, _ = brief.CleanEntry(entry)
		errs = append(errs, w.adoptEntry(b, entry), w.archive().Mark(entry.ID, entry.Read))
	}
	w.unindexed = nil // the first search does that
	return errors.Join(errs...)
}

func (w *Workspace) adoptAutomatic(b *board, old handover.Archive, entry handover.Entry, ledger ledger1) error {
	side := func(extension string) string {
		data, _ := safefile.ReadLimited(strings.TrimSuffix(old.Path(entry.ID), ".md")+extension, handover.MaxFileBytes)
		return string(data)
	}
	state, _ := w.Sessions.Load(entry.SessionID)
	m, stored := memberOfEntry(entry), storedBrief{Version: 1, Own: brief.Digest{First: entry.Body}}
	m.Items, m.Turn = nil, latest(state.Turn().Began, state.Turn().Replied)
	if m.Wrote, _ = state.Entry(); m.Wrote != "" {
		stored.Of, stored.Supplement.First = m.Wrote, strings.TrimSpace(side(".after"))
	}
	// An answer to the nudge never expires, so it becomes an entry of the archive.
	if note, err := handover.ReadDraft(strings.NewReader(side(".note"))); err == nil {
		answer := entry
		answer.ID, answer.Body, answer.Outcome = handover.AutomaticID("note "+entry.SessionID), note.Body, handover.Unfinished
		if err := errors.Join(w.archive().Put(answer, safefile.Durable), w.adoptEntry(b, answer)); err != nil {
			return err
		}
		m.Wrote, stored.Of, stored.Supplement.First = answer.ID, answer.ID, strings.TrimSpace(strings.TrimPrefix(entry.Body, note.Body))
	}
	if written, err := w.archive().Get(m.Wrote); err == nil && w.unlessRemoved(m.Wrote) == "" { // it is not in the file
		written, _ = brief.CleanEntry(written)
		if err := w.adoptEntry(b, written); err != nil {
			return err
		}
	}
	wrote, _ := w.threads().Member(m.Wrote)
	m, err := w.threads().File(m, w.featureBranches(m.Branch), wrote.Thread())
	for _, offer := range ledger.Offers {
		if work := workOf(m); offer.Session == m.Session && !entry.Read {
			work.At = offer.At
			b.put(work)
		}
	}
	if err = errors.Join(err, safefile.WriteJSON(w.briefPath(m.ID), stored, safefile.Durable), w.threads().Sync(m.ID), b.save()); err != nil {
		return err
	}
	return os.Remove(old.Path(entry.ID))
}
