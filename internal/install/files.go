package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"takeover/internal/install/jsonedit"
	"takeover/internal/safefile"
)

const (
	// MaxFileBytes is far above any settings file, even one that a client has grown for years.
	MaxFileBytes = 256 << 20
	// LockWait is how long an edit waits for another.
	LockWait = 15 * time.Second
)

// ReadFile returns nil for a file that does not exist, and never for one that does.
func ReadFile(path string) ([]byte, error) {
	data, err := safefile.ReadLimited(path, MaxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// ReadJSON reads a file that holds one object. A missing one is empty.
func ReadJSON(path string) (jsonedit.Node, error) {
	data, err := ReadFile(path)
	if err != nil {
		return jsonedit.Node{}, err
	}
	doc, err := jsonedit.Parse(data)
	if err != nil {
		return jsonedit.Node{}, fmt.Errorf("%s: %w", path, err)
	}
	return doc.Root(), nil
}

// Peek reads a file as the clients do: a broken one counts for nothing.
func Peek(path string) jsonedit.Node {
	root, _ := ReadJSON(path)
	return root
}

// writeFile gives path the content data, or deletes it if data is nil.
func writeFile(path string, data []byte) error {
	if data == nil {
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), safefile.PrivateDir); err != nil {
		return err
	}
	return safefile.Replace(path, data, safefile.PrivateFile)
}

// Exists reports whether anything has that name.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isSymlink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func removeIfEmpty(dirs ...string) {
	for _, dir := range dirs {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // fails unless empty
		}
	}
}
