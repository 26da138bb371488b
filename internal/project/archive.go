package project

import (
	"bytes"
	"slices"
	"strings"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/text"
)

// The archive has a redacted copy of each written entry. When one is edited by
// hand, the copy it replaces stays, under a longer ID that begins with the same.

// archive copies those entries that it lacks in their present form, and returns once they are on disk.
func (p *Project) archive(entries ...handover.Entry) error {
	return p.copyToArchive(entries, safefile.Durable)
}

// archiveUnsynced is archive for entries that stay in the file.
func (p *Project) archiveUnsynced(entries []handover.Entry) error {
	return p.copyToArchive(entries, safefile.Unsynced)
}

func (p *Project) copyToArchive(entries []handover.Entry, durability safefile.Durability) error {
	dir, err := p.archiveDir()
	if err != nil {
		return err
	}
	archive := shelf(dir)
	if entries = slices.DeleteFunc(slices.Clone(entries), archive.isCurrent); len(entries) == 0 {
		return nil
	}
	unlock, err := safefile.Lock(dir, p.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	for _, entry := range entries {
		entry, _ = brief.CleanEntry(entry)
		entry.Read, entry.Root = true, p.Root // only the file's flag counts
		if old, err := archive.get(entry.ID); err == nil && wordsOf(old) != wordsOf(entry) {
			old.ID, durability = old.VersionID(), safefile.Durable
			if err := archive.put(old); err != nil {
				return err
			}
		}
		if err := safefile.ReplaceFrom(archive.path(entry.ID, entryExtension), strings.NewReader(entry.Format()), safefile.PrivateFile, durability); err != nil {
			return err
		}
	}
	return nil
}

// isCurrent reports whether the shelf has the entry's text, without decoding anything.
func (s shelf) isCurrent(entry handover.Entry) bool {
	if !entry.Ours() { // its ID comes from its text
		return entry.Body == "" || s.has(entry.ID)
	}
	stored, _ := safefile.ReadLimited(s.path(entry.ID, entryExtension), handover.MaxFileBytes)
	keys, body, _ := bytes.Cut(stored, []byte("\n---\n"))
	return string(bytes.Trim(body, "\n")) == entry.Body && bytes.HasSuffix(keys, []byte(strings.TrimSuffix(entry.Extra, "\n")))
}

func wordsOf(entry handover.Entry) string { return text.OneLine(entry.Extra + entry.Body) }

// droppable returns the entries that may leave the file: those that nobody has
// edited, once their copies are safely on disk.
func (p *Project) droppable(surplus []handover.Entry) []handover.Entry {
	dir, err := p.archiveDir()
	if err != nil || len(surplus) == 0 {
		return nil
	}
	archive := shelf(dir)
	ids := archive.ids("") // sorted, so an entry's versions are next to it
	return slices.DeleteFunc(surplus, func(entry handover.Entry) bool {
		i, _ := slices.BinarySearch(ids, entry.ID+"0")
		return i < len(ids) && strings.HasPrefix(ids[i], entry.ID) || safefile.Sync(archive.path(entry.ID, entryExtension)) != nil
	})
}
