package handover

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/safefile"
	"takeover/internal/text"
)

const archiveExtension = ".md"

// Archive is a folder with a copy of each written entry of a repository, as ID.md
// in the file's own format. When an entry is edited, the copy that it replaces
// stays, under a longer ID that begins with the same. Whoever changes the archive
// holds the repository's lock, and gives it redacted text only.
type Archive struct{ Dir string }

// Path returns the file of an entry.
func (a Archive) Path(id string) string { return filepath.Join(a.Dir, id+archiveExtension) }

// Get returns the entry with that ID.
func (a Archive) Get(id string) (Entry, error) {
	data, err := safefile.ReadString(a.Path(id), MaxFileBytes)
	if err != nil {
		return Entry{}, err
	}
	if document, err := Parse(data); err == nil {
		if entry, ok := document.Find(id); ok {
			return entry, nil
		}
	}
	return Entry{}, fmt.Errorf("%s is damaged", a.Path(id))
}

// IDs lists, in order, the entries whose ID begins with prefix.
func (a Archive) IDs(prefix string) []string {
	files, _ := os.ReadDir(a.Dir)
	var ids []string
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), archiveExtension); ok && strings.HasPrefix(id, prefix) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Has reports whether the archive has the entry's present text, without decoding anything.
func (a Archive) Has(entry Entry) bool {
	stored, err := safefile.ReadLimited(a.Path(entry.ID), MaxFileBytes)
	if !entry.Ours() { // its ID comes from its text
		return err == nil || entry.Body == ""
	}
	keys, body, _ := strings.Cut(string(stored), "\n---\n")
	return strings.Trim(body, "\n") == entry.Body && strings.HasSuffix(keys, strings.TrimSuffix(entry.Extra, "\n"))
}

// Put stores an entry, and keeps the version that it replaces if their words differ.
func (a Archive) Put(entry Entry, durability safefile.Durability) error {
	if err := os.MkdirAll(a.Dir, safefile.PrivateDir); err != nil {
		return err
	}
	if old, err := a.Get(entry.ID); err == nil && !SameWords(old, entry) {
		old.ID, old.Read, durability = old.VersionID(), true, safefile.Durable
		if err := a.write(old, durability); err != nil {
			return err
		}
	}
	return a.write(entry, durability)
}

func (a Archive) write(entry Entry, durability safefile.Durability) error {
	return safefile.ReplaceFrom(a.Path(entry.ID), strings.NewReader(entry.Format()), safefile.PrivateFile, durability)
}

// Mark sets the flag of an entry's copy.
func (a Archive) Mark(id string, read bool) error {
	entry, err := a.Get(id)
	if err != nil || entry.Read == read {
		return err
	}
	entry.Read = read
	return a.write(entry, safefile.Whole)
}

// Spare returns those entries that may leave their file: the ones that nobody has
// edited, once their copies are safely on disk.
func (a Archive) Spare(entries []Entry) []Entry {
	if len(entries) == 0 {
		return nil
	}
	ids := a.IDs("") // sorted, so an entry's versions are next to it
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		i, _ := slices.BinarySearch(ids, entry.ID+"0")
		return i < len(ids) && strings.HasPrefix(ids[i], entry.ID) || safefile.Sync(a.Path(entry.ID)) != nil
	})
}

// Versions returns the IDs under which an entry and its earlier versions are kept.
func (a Archive) Versions(entry Entry) []string {
	if entry.Ours() {
		return a.IDs(entry.ID)
	}
	// The ID of a hand-written entry changes with every edit.
	return slices.DeleteFunc(a.IDs(""), func(id string) bool {
		copied, err := a.Get(id)
		return id != entry.ID && (err != nil || copied.SessionID != entry.SessionID || !copied.Created.Equal(entry.Created) ||
			entry.Created.IsZero() && !strings.Contains(entry.Body, copied.Body))
	})
}

// Remove erases entries.
func (a Archive) Remove(ids ...string) error {
	var errs []error
	for _, id := range ids {
		errs = append(errs, safefile.Remove(a.Path(id)))
	}
	return errors.Join(errs...)
}

// IsReplaced reports whether id is that of a version which an edit replaced.
func IsReplaced(id string) bool { return len(id) == 2*idBytes+versionDigits }

// SameWords reports whether two entries differ at most in their spacing and in our own keys.
func SameWords(a, b Entry) bool { return text.OneLine(a.Extra+a.Body) == text.OneLine(b.Extra+b.Body) }
