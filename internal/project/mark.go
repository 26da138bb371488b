package project

import (
	"errors"
	"fmt"
	"time"

	"takeover/internal/handover"
	"takeover/internal/session"
)

// Mark sets an item's flag at the person's request. An archived entry marked
// unread returns to the file, and an automatic one is offered as unfinished.
func (p *Project) Mark(item Item, read bool, now time.Time) error {
	p.cancelClaims(item.ID)
	switch item.Kind {
	case KindPlain:
		return fmt.Errorf("%s has no front matter, so it has no flag; `takeover write` makes it an entry", item.ID)
	case KindArchived:
		if read {
			return nil
		}
		item.Read, item.Root = false, ""
		return p.add(&Written{Item: item}, false)
	case KindAutomatic:
		return p.withLedger(func(l *ledger) error {
			entry, err := l.shelf.get(item.ID)
			if err != nil {
				return err
			}
			if entry.Read = read; !read {
				entry.Outcome = handover.Unfinished
			}
			return l.put(entry, now)
		})
	}
	return p.markInFile([]string{item.ID}, read)
}

func (p *Project) markInFile(ids []string, read bool) error {
	if len(ids) == 0 {
		return nil
	}
	return p.editFile(func(file *handover.File, change *handover.Change) error {
		for _, id := range ids {
			for entry := range file.WithPrefix(id) {
				if entry.ID == id {
					change.Mark(entry, read)
				}
			}
		}
		return nil
	})
}

// markClaims sets the flags of entries of either kind.
func (p *Project) markClaims(l *ledger, ids []string, read bool, now time.Time) error {
	var errs []error
	var written []string
	for _, id := range ids {
		if l.shelf.has(id) {
			errs = append(errs, l.mark(id, read, now))
		} else {
			written = append(written, id)
		}
	}
	return errors.Join(append(errs, p.markInFile(written, read))...)
}

func (l *ledger) mark(id string, read bool, now time.Time) error {
	entry, err := l.shelf.get(id)
	if err != nil || entry.Read == read {
		return err
	}
	entry.Read = read
	return l.put(entry, stoppedAt(entry, now)) // giving an entry back does not make it newer
}

// stoppedAt returns when the session of an automatic entry stopped, if that is on record.
func stoppedAt(entry handover.Entry, otherwise time.Time) time.Time {
	if record, err := session.Load(entry.SessionID); err == nil {
		return record.Since
	}
	return otherwise
}
