package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/session"
	"takeover/internal/thread"
)

// byHand stands in for the session of an entry written outside any.
const byHand = "manual"

// Written is the result of Write.
type Written struct {
	Item
	Path    string
	Notice  string // for the person
	Warning error  // what failed around a write that itself succeeded
}

// Write redacts a draft, fills in when and where it was made, and puts it on top of
// HANDOVER.md. A draft that `show --raw` printed keeps its own branch and time.
func (w *Workspace) Write(draft handover.Entry) (Written, error) {
	if err := w.CheckOn(); err != nil {
		return Written{}, err
	}
	b, unlock := w.lockBoard()
	defer unlock()
	written, keepErr := w.keep(b, draft)
	if errors.Is(keepErr, errTooLong) {
		return written, keepErr
	}
	if err := w.addToFile(b, &written, true); err != nil {
		if keepErr == nil {
			err = keptError{err, written.ID}
		}
		return written, errors.Join(err, b.save())
	}
	if keepErr = cmp.Or(keepErr, b.save()); keepErr != nil {
		written.Warning = errors.Join(written.Warning, fmt.Errorf("no copy was archived: %w", keepErr))
	}
	return written, nil
}

// IsPassedOn reports whether a draft is an entry that Item.Raw printed: only we write both these keys.
func IsPassedOn(draft handover.Entry) bool { return draft.Files != nil && !draft.Created.IsZero() }

var errTooLong = fmt.Errorf("the handover is over the limit of %d MiB", handover.MaxEntryBytes>>20)

// keptError means that an entry is in the archive only, from where it is still delivered.
type keptError struct {
	cause error
	id    string
}

func (e keptError) Error() string {
	return fmt.Sprintf("%v; the text is kept, and `takeover show %s` prints it", e.cause, e.id)
}

func (e keptError) Unwrap() error { return e.cause }

// keep puts a new entry into the archive and its thread, and on the board.
// That comes first: whatever happens to the file, the words are kept.
func (w *Workspace) keep(b *board, draft handover.Entry) (Written, error) {
	if len(draft.Body) > handover.MaxEntryBytes {
		return Written{}, errTooLong
	}
	passedOn := IsPassedOn(draft)
	state := w.sessionHere(draft.SessionID)
	if !passedOn {
		draft.Created, draft.Branch, draft.Commit = w.Now, w.Head().Branch, w.Head().Commit
		draft.Folder, draft.Agent = w.Folder, cmp.Or(draft.Agent, state.Place().Agent)
	}
	_, wasOurs := w.threads().Member(handover.AutomaticID(draft.SessionID))
	draft.ID, draft.SessionID, draft.Read, draft.Root = handover.NewID(), cmp.Or(draft.SessionID, byHand), false, ""
	written := Written{Item: w.entryItem(b, draft, KindWritten)}
	written.Files = w.namedFiles(written.Body)
	if b.err != nil {
		return written, b.err
	}
	copied := written.Entry
	copied.Root = w.Root
	if err := w.archive().Put(copied, safefile.Durable); err != nil {
		return written, err
	}

	m := thread.Member{
		ID: copied.ID, Written: true, Session: copied.SessionID, Agent: copied.Agent, Root: w.Root, Folder: copied.Folder, Branch: copied.Branch,
		Commit: copied.Commit, Began: w.Now, Ended: w.Now, Outcome: copied.Outcome, Review: state.Review(), Foreign: passedOn && !wasOurs && state.ID() == "",
	}
	m.Follows, _ = state.TookUp()
	branches, unborn := w.featureBranches(m.Branch), passedOn && !w.Branch(m.Branch).Exists
	for i := range branches {
		branches[i].Awaited = unborn
	}
	m, err := w.threads().File(describeEntry(m, copied), branches, w.threadOf(state))
	work := workOf(m)
	work.Archived, work.Unborn = true, unborn
	b.put(work)
	w.unindexed = append(w.unindexed, m.ID)
	if m.Session != byHand {
		err = errors.Join(err, w.supersede(b, m, state))
	}
	return written, errors.Join(err, b.save(), w.Sessions.Note(state.ID(), session.Event{Kind: session.Wrote, At: w.Now, IDs: []string{m.ID}}))
}

// supersede has a new entry stand for all that its session had taken up or written before.
func (w *Workspace) supersede(b *board, m thread.Member, state session.State) error {
	err := w.closeWork(b, func(old thread.Work) bool {
		return old.ID != m.ID && (old.Holder == m.Session || old.Written && old.Session == m.Session && (old.Archived || m.Outcome == ""))
	})
	wrote, _ := state.Entry()
	corrects := state.Answered() == session.FollowUp || state.Expected() == session.FollowUp
	if corrects && m.Outcome == "" && wrote != "" { // no prompt must call up the other
		return errors.Join(err, w.threads().Remove(wrote))
	}
	// It may still be one, so what the earlier one said leaves the notes.
	if earlier, ok := w.threads().Member(wrote); ok && m.Outcome == "" {
		earlier.Items = slices.DeleteFunc(earlier.Items, func(item thread.Item) bool { return !item.Dropped })
		err = errors.Join(err, w.threads().Put(earlier))
	}
	return err
}

// threadOf returns the thread that a session has taken up or begun, or "".
func (w *Workspace) threadOf(state session.State) string {
	if _, id := state.TookUp(); id != "" {
		return id
	}
	wrote, _ := state.Entry()
	for _, id := range []string{handover.AutomaticID(state.ID()), wrote} {
		if m, ok := w.threads().Member(id); ok {
			return m.Thread()
		}
	}
	return ""
}

// addToFile puts an entry on top. If it supersedes, its session's earlier ones are marked read.
func (w *Workspace) addToFile(b *board, written *Written, supersedes bool) error {
	err := w.editFile(w.Repo, func(f *file, change *handover.Change) error {
		written.Path = f.Path
		w.reconcile(b, f, true) // what a missing file held must not look removed from the new one
		written.Notice, written.Warning = f.keepUnpublished()
		change.Add(written.Entry, f.Modified)
		entries := slices.Collect(f.All())
		for _, older := range entries {
			if slices.Contains(b.ReadHere, older.ID) || supersedes && older.SessionID == written.SessionID && older.SessionID != byHand {
				change.Mark(older, true)
				w.disown(b, older.ID)
			}
		}
		if w.copyToArchive(b, w.Root, entries) != nil {
			return nil // nothing leaves the file unless the archive has it
		}
		for _, old := range w.archive().Spare(f.Surplus()) {
			b.update(old.ID, func(work *thread.Work) { work.Archived = true })
			if err := change.Remove(old); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		b.update(written.ID, func(work *thread.Work) { work.Archived = false })
	}
	return err
}
