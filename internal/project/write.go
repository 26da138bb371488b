package project

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/session"
)

// byHand stands in for the session of an entry written outside any.
const byHand = "manual"

// Written is the result of Write.
type Written struct {
	Item
	Path string
	// Warning is what failed around a write that itself succeeded.
	Warning error
}

// Write redacts a draft, fills in when and where it was made, and puts it on top of HANDOVER.md.
func (p *Project) Write(draft handover.Entry, now time.Time) (Written, error) {
	if len(draft.Body) > handover.MaxEntryBytes {
		return Written{}, fmt.Errorf("the handover is over the limit of %d MiB", handover.MaxEntryBytes>>20)
	}
	head := p.Head()
	draft.ID, draft.Created, draft.Branch, draft.Commit = handover.NewID(), now, head.Branch, head.Commit
	if draft.SessionID == "" {
		draft.SessionID = byHand
	}
	written := Written{Item: newItem(draft, KindWritten)}
	written.Files = p.namedFiles(written.Body)

	// The archive comes first: whatever happens to the file, the words are kept.
	archiveErr := p.archive(written.Entry)
	if err := p.add(&written, true); err != nil {
		if archiveErr == nil {
			err = fmt.Errorf("%w; the text is kept, and `takeover show %s` prints it", err, written.ID)
		}
		return written, err
	}
	if archiveErr != nil {
		written.Warning = fmt.Errorf("no copy was archived: %w", archiveErr)
	}
	recordErr := session.UpdateKnown(written.SessionID, func(r *session.Record) { r.Wrote, r.Covered = written.ID, true })
	written.Warning = errors.Join(written.Warning, recordErr)
	return written, nil
}

// add puts an entry on top. If it supersedes, its session's earlier ones are marked read.
func (p *Project) add(written *Written, supersedes bool) error {
	return p.editFile(func(file *handover.File, change *handover.Change) error {
		written.Path = file.Path
		if file.Modified.IsZero() {
			name := filepath.Base(file.Path)
			if err := p.Exclude(name, safefile.DraftName(name)); err != nil {
				written.Warning = fmt.Errorf("git may not ignore %s: %w", name, err)
			}
		}
		change.Add(written.Entry, file.Modified)
		entries := slices.Collect(file.All())
		var superseded []string
		for _, older := range entries {
			if supersedes && older.SessionID == written.SessionID && older.SessionID != byHand {
				change.Mark(older, true)
				superseded = append(superseded, older.ID)
			}
		}
		p.cancelClaims(superseded...)
		if p.archiveUnsynced(entries) != nil {
			return nil // nothing leaves the file unless the archive has it
		}
		for _, old := range p.droppable(file.Surplus()) {
			if err := change.Remove(old); err != nil {
				return err
			}
		}
		return nil
	})
}
