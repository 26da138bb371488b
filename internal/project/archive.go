package project

import (
	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/safefile"
)

// archive keeps a redacted copy of entries, on disk before it returns.
func (p *Project) archive(entries ...handover.Entry) error {
	return p.copyToArchive(entries, safefile.Replace)
}

// archiveOthers keeps a copy of those entries that the archive lacks because
// we did not write them here. They stay in the file, so no sync is needed.
func (p *Project) archiveOthers(entries []handover.Entry) error {
	dir, err := p.archiveDir()
	if err != nil {
		return err
	}
	var missing []handover.Entry
	for _, entry := range entries {
		if entry.Body != "" && !shelf(dir).has(entry.ID) {
			missing = append(missing, entry)
		}
	}
	return p.copyToArchive(missing, safefile.ReplaceUnsynced)
}

func (p *Project) copyToArchive(entries []handover.Entry, replace safefile.Replacer) error {
	if len(entries) == 0 {
		return nil
	}
	dir, err := p.archiveDir()
	if err != nil {
		return err
	}
	unlock, err := safefile.Lock(dir, p.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	for _, entry := range entries {
		entry.Read = true // only the file's flag counts
		entry, _ = brief.CleanEntry(entry)
		if err := replace(shelf(dir).path(entry.ID, entryExtension), []byte(entry.Format()), safefile.PrivateFile); err != nil {
			return err
		}
	}
	return nil
}
