package handover

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/safefile"
)

// FileName is the name of a file that we create.
const FileName = "HANDOVER.md"

// PathIn returns the handover file of a folder, as it is spelt there. Trying
// spellings costs the same in a folder of any size.
func PathIn(dir string) string {
	for _, name := range []string{FileName, "handover.md", "Handover.md", "HandOver.md", "HANDOVER.MD", "handover.MD"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return filepath.Join(dir, FileName)
}

// File is a Document read from disk.
type File struct {
	*Document
	Path     string
	Modified time.Time // zero if the file does not exist
}

// Load reads the file at path. A missing file is an empty one.
func Load(path string) (*File, error) {
	file := &File{Path: path}
	if info, err := os.Stat(path); err == nil {
		file.Modified = info.ModTime()
	}
	data, err := safefile.ReadLimited(path, MaxFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if file.Document, err = Parse(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Lock takes the lock under which the file at path is loaded and saved. Two
// links to one file share it.
func Lock(path string, wait time.Duration) (unlock func(), err error) {
	target, _, err := safefile.Resolve(path)
	if err != nil {
		return nil, err
	}
	return safefile.Lock(filepath.Dir(target), wait)
}

// Save writes a change to the file, which must have been loaded under Lock.
func (f *File) Save(change *Change, durability safefile.Durability) error {
	if change.Empty() {
		return nil
	}
	parts, err := change.Parts()
	if err != nil {
		return err
	}
	size, readers := 0, make([]io.Reader, len(parts))
	for i, part := range parts {
		size, readers[i] = size+len(part), strings.NewReader(part)
	}
	if size > MaxFileBytes {
		return fmt.Errorf("%s would pass the limit of %d MiB; move old entries out of it", f.Path, MaxFileBytes>>20)
	}
	return safefile.ReplaceFrom(f.Path, io.MultiReader(readers...), 0o644, durability)
}

// ReadDraft reads the text of a new entry. Front matter on top of it, as the
// original /handover command had models write, gives its keys to the entry.
func ReadDraft(r io.Reader) (Entry, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxEntryBytes+1))
	if err != nil {
		return Entry{}, err
	}
	if len(data) > MaxEntryBytes {
		return Entry{}, fmt.Errorf("the handover is over the limit of %d MiB", MaxEntryBytes>>20)
	}
	d, err := Parse(data)
	if err != nil {
		return Entry{}, err
	}
	if fault := d.encodingFault(&span{extent: extent{0, len(d.text)}, view: &view{text: d.text}}); fault != "" {
		return Entry{}, errors.New(fault)
	}
	draft := Entry{Body: tidy(d.text)}
	if len(d.spans) > 0 && d.spans[0].header != nil && d.conflict < 0 {
		if first := d.decode(d.spans[0]); first.Problem == "" {
			draft = Entry{SessionID: first.SessionID, Extra: first.Extra}
			draft.Body = tidy(d.text[:d.top] + d.text[first.span.header.bodyStart:])
		}
	}
	if draft.Body == "" {
		return Entry{}, errors.New("the handover is empty")
	}
	return draft, nil
}
