package workspace

import (
	"errors"
	"fmt"

	"takeover/internal/handover"
	"takeover/internal/thread"
)

// Mark sets an item's flag at the person's request. Read closes its work. An archived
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
		if !item.Automatic {
			err = w.markAll(b, nil, []string{item.ID}, true)
		}
		err = errors.Join(err, w.closeWork(b, func(work thread.Work) bool { return work.ID == item.ID || work.ID == twin }))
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
		} else if work.Outcome = ""; item.Kind == KindArchived {
			work.Root = w.Root
		}
		b.put(work)
	}
	switch item.Kind {
	case KindAutomatic:
		return nil
	case KindArchived:
		item.Read, item.Root, item.Outcome = false, "", ""
		return w.addToFile(b, &Written{Item: item}, false)
	}
	return w.markAll(b, nil, []string{item.ID}, false)
}
