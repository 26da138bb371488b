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

// Mark sets an item's flag at the person's request. Read closes its thread up to there. An archived
// entry marked unread returns to the file, and a conversation is offered as unfinished.
func (w *Workspace) Mark(item Item, read bool) error {
	if item.Kind == KindPlain {
		return fmt.Errorf("%s has no front matter, so it has no flag; `takeover write` makes it an entry", item.ID)
	}
	b, unlock := w.lockBoard()
	defer unlock()
	if b.err != nil && item.Kind != KindWritten {
		return b.err
	}
	w.disown(b, item.ID)
	var err error
	if read {
		twin := handover.AutomaticID(item.SessionID)
		marked, _ := b.find(item.ID)
		if !item.Automatic {
			err = w.markAll(b, nil, []string{item.ID}, true)
		}
		err = errors.Join(err, w.closeWork(b, func(work thread.Work) bool {
			earlier := work.Thread == marked.Thread && work.At.Before(marked.At) && (!work.Written || !work.Unread)
			return work.ID == item.ID || work.ID == twin || earlier
		}))
	} else {
		err = w.reopen(b, item)
	}
	if b.err != nil {
		return err
	}
	return errors.Join(err, b.save())
}

func (w *Workspace) reopen(b *board, item Item) error {
	m, isMember := w.threads().Member(item.ID)
	if item.Automatic && !isMember {
		var err error
		if m, err = w.fileImported(b, item.SessionID, false); err != nil {
			return err
		}
	}
	if m.ID != "" {
		work := workOf(m)
		work.Unborn, work.At = true, w.Now
		if item.Automatic {
			work.Outcome = handover.Unfinished
		} else if work.Outcome, work.Root = "", item.Root; item.Kind == KindArchived {
			work.Root = w.Root
		}
		b.put(work)
	}
	switch item.Kind {
	case KindAutomatic:
		return nil
	case KindArchived:
		b.setReadHere(item.ID, false)
		item.Read, item.Root, item.Outcome = false, "", ""
		return w.addToFile(b, &Written{Item: item}, false)
	}
	return w.markAll(b, nil, []string{item.ID}, false)
}

// markAll sets the flags of entries of either kind, wherever they are. held is
// the file that the caller has locked, if any.
func (w *Workspace) markAll(b *board, held *file, ids []string, read bool) error {
	var errs []error
	inFile := map[string][]string{}
	for _, id := range ids {
		work, onBoard := b.find(id)
		b.update(id, func(work *thread.Work) { work.Unread = !read })
		if work.Written && b.err == nil {
			_ = w.archive().Mark(id, read) // it only matters should the board be lost
		}
		if !onBoard || work.Written && !work.Archived {
			root := cmp.Or(work.Root, w.Root)
			if _, live := w.worktree(root); !live { // if the folder was moved, the entry came along
				root = w.Root
			}
			inFile[root] = append(inFile[root], id)
		} else if work.Written && work.Outcome == "" { // its file may come back, as from a stash
			b.setReadHere(id, read)
		}
	}
	for root, ids := range inFile {
		if held != nil && root == w.Root {
			errs = append(errs, w.markIn(b, held, ids, read))
		} else if tree, ok := w.worktree(root); ok {
			f, unlock, err := w.lockFile(tree)
			if err == nil {
				err = w.markIn(b, f, ids, read)
			}
			unlock()
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (w *Workspace) markIn(b *board, f *file, ids []string, read bool) error {
	change, private := f.Change(), read && b.err == nil && f.isGits()
	var entries []handover.Entry
	for _, id := range ids {
		entry, ok := f.Find(id)
		if !ok {
			continue
		}
		if b.setReadHere(id, private && !entry.Undecided); !private || entry.Undecided {
			change.Mark(entry, read)
		}
		entries = append(entries, entry)
	}
	_ = w.copyToArchive(b, f.tree.Root, entries) // the file has them; the next write tries again
	// If a power cut brings the old flag back, it has ended the session too.
	return f.save(change, safefile.Whole)
}

// closeWork takes work off the board for good, and marks it read.
func (w *Workspace) closeWork(b *board, done func(thread.Work) bool) error {
	var ids, unread []string
	for _, work := range b.Work {
		if done(work) {
			if ids = append(ids, work.ID); work.Unread {
				unread = append(unread, work.ID)
			}
		}
	}
	w.disown(b, ids...)
	err := w.markAll(b, nil, unread, true)
	b.close(done)
	return err
}

// disown keeps sessions from giving these entries back, since their flags have been decided anew.
func (w *Workspace) disown(b *board, ids ...string) {
	if len(ids) == 0 {
		return
	}
	for _, id := range b.Sessions {
		state, _ := w.Sessions.Load(id)
		if slices.ContainsFunc(state.Claims(), func(claim string) bool { return slices.Contains(ids, claim) }) {
			// If this fails, the entry is at worst delivered again.
			_ = w.Sessions.Note(id, session.Event{Kind: session.Disowned, At: w.Now, IDs: ids})
		}
	}
}
