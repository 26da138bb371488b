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
	// maxFileBytes is far above any settings file, and above a .claude.json grown for years.
	maxFileBytes = 256 << 20
	lockWait     = 15 * time.Second
	// staleLock is the age at which Claude Code itself takes a lock for abandoned.
	staleLock = 10 * time.Second
)

// readFile returns nil for a file that does not exist, and never for one that does.
func readFile(path string) ([]byte, error) {
	data, err := safefile.ReadLimited(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func parseFile(path string, data []byte) (*jsonedit.Document, error) {
	doc, err := jsonedit.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return doc, nil
}

func readJSON(path string) (jsonedit.Node, error) {
	data, err := readFile(path)
	if err != nil {
		return jsonedit.Node{}, err
	}
	doc, err := parseFile(path, data)
	if err != nil {
		return jsonedit.Node{}, err
	}
	return doc.Root(), nil
}

// peek reads a file as Claude Code does: a broken one counts for nothing.
func peek(path string) jsonedit.Node {
	root, _ := readJSON(path)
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

// lockLikeClaude takes the lock under which running sessions rewrite .claude.json: a folder beside it.
func lockLikeClaude(path string) (unlock func(), err error) {
	lock := path + ".lock"
	if err := os.MkdirAll(filepath.Dir(path), safefile.PrivateDir); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(lockWait); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if err := os.Mkdir(lock, safefile.PrivateDir); !errors.Is(err, fs.ErrExist) {
			return func() { _ = os.Remove(lock) }, err
		}
		if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()).Abs() > staleLock {
			_ = os.Remove(lock)
		}
	}
	return nil, fmt.Errorf("%s is %w; try again", path, safefile.ErrLocked)
}
