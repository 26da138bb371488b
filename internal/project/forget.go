package project

import (
	"errors"
	"fmt"

	"takeover/internal/handover"
	"takeover/internal/session"
)

// Forget erases an item from the state folder, the archive, and the file of any worktree that has it.
func (p *Project) Forget(item Item) error {
	if item.Kind == KindAutomatic {
		return p.forgetAutomatic(item)
	}
	if item.Kind != KindArchived {
		if err := p.removeFromFile(item.ID); err != nil {
			return err
		}
	}
	roots, err := p.unarchive(item.Entry)
	for _, root := range roots {
		if other, openErr := Open(root); openErr == nil && root != "" && root != p.Root {
			err = errors.Join(err, other.removeFromFile(item.ID))
		}
	}
	return err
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

func (p *Project) forgetAutomatic(item Item) error {
	// Otherwise the session's next hook would capture it again.
	if _, err := session.Load(item.SessionID); err == nil {
		if _, err := session.Update(item.SessionID, func(r *session.Record) { r.Forgotten = true }); err != nil {
			return err
		}
	}
	return p.withLedger(func(l *ledger) error {
		l.withdraw(item.ID)
		return l.shelf.remove(item.ID, entryExtension, factsExtension, noteExtension, afterExtension)
	})
}
