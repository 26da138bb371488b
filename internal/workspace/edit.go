package workspace

import (
	"cmp"
	"errors"
	"fmt"

	"takeover/internal/handover"
	"takeover/internal/safefile"
)

// Editable returns the written entry whose ID begins with prefix or, with none, the newest.
func (w *Workspace) Editable(prefix string) (Item, error) {
	if prefix == "" {
		listing, err := w.Entries(false)
		for _, row := range listing.Rows {
			if row.Kind != KindAutomatic {
				return w.Find(row.ID)
			}
		}
		return Item{}, cmp.Or(err, errors.New("there is no written handover here; `takeover write` adds one"))
	}
	item, err := w.Find(prefix)
	if err == nil && item.Automatic {
		err = fmt.Errorf("%s is a conversation; to correct its brief, edit what `takeover show %[1]s --raw` prints and give that to `takeover write`", item.ID)
	}
	return item, err
}

// Edit replaces the text of a written entry. The archive keeps the version before.
func (w *Workspace) Edit(item Item, body string) (edited Item, err error) {
	if len(body) > handover.MaxEntryBytes {
		return item, errTooLong
	}
	err = w.withBoard(func(b *board) error {
		entry, root := item.Entry, cmp.Or(item.Root, w.Root)
		entry.Body, entry.Root = body, ""
		edited = w.entryItem(b, entry, item.Kind)
		if err := w.copyToArchive(b, root, []handover.Entry{item.Entry}); err != nil {
			return err
		}
		if tree, ok := w.worktree(root); ok {
			if err := w.editFile(tree, func(f *file, change *handover.Change) error {
				if found, ok := f.Find(item.ID); ok {
					return change.Rewrite(found, edited.Body)
				}
				return nil
			}); err != nil {
				return err
			}
		}
		if !item.Ours() { // it has a new ID, and is copied when next seen
			return nil
		}
		return errors.Join(w.copyToArchive(b, root, []handover.Entry{edited.Entry}), safefile.Sync(w.archive().Path(item.ID)))
	})
	return edited, err
}
