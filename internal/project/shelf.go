package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/handover"
	"takeover/internal/safefile"
)

const entryExtension = ".md"

// shelf is a folder of entries, one to a file named by its ID. The archive is
// one, and a worktree's automatic entries another.
type shelf string

func (s shelf) path(id, extension string) string { return filepath.Join(string(s), id+extension) }

func (s shelf) has(id string) bool {
	_, err := os.Stat(s.path(id, entryExtension))
	return err == nil
}

func (s shelf) get(id string) (handover.Entry, error) { return s.read(id, entryExtension) }

func (s shelf) read(id, extension string) (handover.Entry, error) {
	path := s.path(id, extension)
	data, err := safefile.ReadLimited(path, handover.MaxFileBytes)
	if err != nil {
		return handover.Entry{}, err
	}
	if document, err := handover.Parse(data); err == nil {
		if entry, ok := document.Find(id); ok {
			return entry, nil
		}
	}
	return handover.Entry{}, fmt.Errorf("%s is damaged", path)
}

// put needs the shelf's lock.
func (s shelf) put(entry handover.Entry) error {
	return safefile.Replace(s.path(entry.ID, entryExtension), []byte(entry.Format()), safefile.PrivateFile)
}

// ids lists the entries whose ID begins with prefix.
func (s shelf) ids(prefix string) []string {
	files, _ := os.ReadDir(string(s))
	var ids []string
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), entryExtension); ok && strings.HasPrefix(id, prefix) {
			ids = append(ids, id)
		}
	}
	return ids
}

// latest lists the n entries most recently stored, without opening any.
func (s shelf) latest(n int) []string {
	ids := s.ids("")
	if len(ids) <= n {
		return ids
	}
	stored := make(map[string]time.Time, len(ids))
	for _, id := range ids {
		if info, err := os.Stat(s.path(id, entryExtension)); err == nil {
			stored[id] = info.ModTime()
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return stored[b].Compare(stored[a]) })
	return ids[:n]
}

// entries returns the entries with those IDs, newest first. A damaged one hides no other.
func (s shelf) entries(ids []string) (entries []handover.Entry, problems []string) {
	for _, id := range ids {
		if entry, err := s.get(id); err != nil {
			problems = append(problems, err.Error())
		} else {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b handover.Entry) int { return b.Created.Compare(a.Created) })
	return entries, problems
}

// remove erases the files of an entry with those extensions, and any draft that a killed writer left.
func (s shelf) remove(id string, extensions ...string) error {
	var errs []error
	for _, extension := range extensions {
		for _, name := range []string{id + extension, safefile.DraftName(id + extension)} {
			if err := os.Remove(s.path(name, "")); !errors.Is(err, fs.ErrNotExist) {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}
