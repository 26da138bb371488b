// Package safefile locks folders and replaces files so that a crash leaves the
// old content or the new, never a mix.
//
// It also keeps journals: files of one JSON value a line, of which the last whole
// one counts. A value's "v" or "version" is the number of its format.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The modes of everything in the state folder.
const (
	PrivateDir  fs.FileMode = 0o700
	PrivateFile fs.FileMode = 0o600
)

// Durability says what a power cut just after a replacement can do.
type Durability int

// The durabilities, dearest first. A killed process harms none of them.
const (
	Durable  Durability = iota // nothing
	Whole                      // bring back the old content
	Unsynced                   // lose both
)

// Replace gives path the content data and returns once that is on disk. An
// existing file keeps its mode, and a new one gets perm. A symlink is followed
// and kept.
//
// The caller must hold a lock that covers path. That lets the draft have a
// fixed name, so a killed writer leaves at most one, which the next one removes.
func Replace(path string, data []byte, perm fs.FileMode) error {
	return ReplaceFrom(path, bytes.NewReader(data), perm, Durable)
}

// ReplaceUnsynced is Replace for data that a power cut may take.
func ReplaceUnsynced(path string, data []byte, perm fs.FileMode) error {
	return ReplaceFrom(path, bytes.NewReader(data), perm, Unsynced)
}

// DraftName returns the name under which the next content of name is written.
func DraftName(name string) string { return "." + name + ".tmp" }

// ReplaceFrom is Replace with the content from a reader, and a choice of durability.
func ReplaceFrom(path string, content io.Reader, perm fs.FileMode, durability Durability) error {
	return replace(path, content, perm, durability, Rename)
}

// ReplaceUserFile is ReplaceFrom for a file that other programs may keep open,
// which on Windows can forbid replacing it. It is then overwritten in place.
func ReplaceUserFile(path string, content io.Reader, perm fs.FileMode, durability Durability) error {
	return replace(path, content, perm, durability, renameOrOverwrite)
}

func replace(path string, content io.Reader, perm fs.FileMode, durability Durability, commit func(draft, path string) error) error {
	path, existing, err := Resolve(path)
	if err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(path), DraftName(filepath.Base(path)))
	file, err := createDraft(draft, perm)
	if err != nil {
		return cannotWrite(path, err)
	}
	if existing != nil {
		err = file.Chmod(existing.Mode().Perm())
	}
	if err == nil {
		_, err = io.Copy(file, content)
	}
	if err == nil && durability != Unsynced {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = commit(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
		return cannotWrite(path, err)
	}
	if durability == Durable {
		SyncDir(filepath.Dir(path))
	}
	return nil
}

// createDraft never opens what is already there, which could be a symlink.
func createDraft(draft string, perm fs.FileMode) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file, err := os.OpenFile(draft, flags, perm)
	if errors.Is(err, fs.ErrExist) && os.Remove(draft) == nil {
		return os.OpenFile(draft, flags, perm)
	}
	return file, err
}

// cannotWrite names the file the caller knows, not the draft.
func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// Sync makes durable a file that was written unsynced.
func Sync(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer SyncDir(filepath.Dir(path))
	return errors.Join(file.Sync(), file.Close())
}

// SyncDir makes the names in dir durable, where the file system can.
func SyncDir(dir string) {
	if file, err := os.Open(dir); err == nil {
		_ = file.Sync()
		_ = file.Close()
	}
}

const maxLinks = 40

// Resolve follows path while it is a symlink, even to a file that does not
// exist yet, in which case the info is nil.
func Resolve(path string) (string, fs.FileInfo, error) {
	for range maxLinks {
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil, nil
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, info, err
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", nil, err
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return "", nil, fmt.Errorf("%s is a loop of symlinks", path)
}
