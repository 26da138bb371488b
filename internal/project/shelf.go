package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

// entries returns those whose ID begins with prefix and is not in skip, newest
// first. A damaged one hides no other.
func (s shelf) entries(prefix string, skip map[string]bool) (entries []handover.Entry, problems []string) {
	for _, id := range s.ids(prefix) {
		if skip[id] {
			continue
		}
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
