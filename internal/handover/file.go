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
	data, err := safefile.ReadString(path, MaxFileBytes)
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
	return safefile.ReplaceUserFile(f.Path, io.MultiReader(readers...), 0o644, durability)
}
