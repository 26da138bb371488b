package project

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/session"
)

// Forget erases an item from this project's file, the file it was archived from,
// and the state of every project: one that was moved or removed leaves its own behind.
func (p *Project) Forget(item Item) error {
	if item.Kind == KindWritten || item.Kind == KindPlain {
		if err := p.removeFromFile(item.ID); err != nil {
			return err
		}
	}
	// Otherwise the session's next hook would capture it again.
	if item.Automatic {
		if err := session.UpdateKnown(item.SessionID, func(r *session.Record) { r.Forgotten = true }); err != nil {
			return err
		}
	}
	var errs []error
	ownArchive, _ := p.archiveDir()
	for s := range everyShelf {
		ids := s.ids(item.ID)
		if s == shelf(ownArchive) && !item.Ours() {
			ids = append(ids, s.earlierVersions(item.Entry)...)
		}
		for _, id := range ids {
			errs = append(errs, p.erase(s, id))
		}
	}
	return errors.Join(errs...)
}

// earlierVersions finds copies of a hand-written entry, whose ID changes with every edit.
func (s shelf) earlierVersions(entry handover.Entry) []string {
	return slices.DeleteFunc(s.ids(""), func(id string) bool {
		copied, err := s.get(id)
		return err != nil || copied.SessionID != entry.SessionID || !copied.Created.Equal(entry.Created) ||
			entry.Created.IsZero() && !strings.Contains(entry.Body, copied.Body)
	})
}

func (p *Project) erase(s shelf, id string) error {
	if copied, _ := s.get(id); copied.Root != "" && copied.Root != p.Root {
		if other, err := Open(copied.Root); err == nil {
			if err := other.removeFromFile(id); err != nil {
				return err
			}
		}
	}
	unlock, err := safefile.Lock(string(s), p.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	return s.remove(id, entryExtension, factsExtension, noteExtension, afterExtension)
}

func (p *Project) removeFromFile(id string) error {
	return p.editFile(func(file *handover.File, change *handover.Change) error {
		for entry := range file.WithPrefix(id) {
			if err := change.Remove(entry); err != nil {
				return fmt.Errorf("%s: %w", file.Path, err)
			}
		}
		return nil
	})
}
