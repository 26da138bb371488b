package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"
	"golang.org/x/sys/windows"
)

// inUseWait outlasts a reader, an indexer or a virus scanner.
const inUseWait = 500 * time.Millisecond

// whileInUse repeats an operation while another handle is in its way.
func whileInUse(operation func() error) (err error) {
	retry(inUseWait, func() bool {
		err = operation()
		return isInUse(err)
	})
	return err
}

func isInUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// Open opens a file for reading, without keeping anyone from replacing it.
func Open(path string) (*os.File, error) {
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	var handle windows.Handle
	name, err := windows.UTF16PtrFromString(path)
	if err == nil {
		err = whileInUse(func() (err error) {
			handle, err = windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
			return err
		})
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// Rename moves a file over another, even one that is being read.
func Rename(from, to string) error {
	return whileInUse(func() error {
		err := atomic.ReplaceFile(from, to)
		if isInUse(err) && filepath.Dir(from) == filepath.Dir(to) && renameInFolder(from, to) == nil {
			return nil
		}
		return err
	})
}

// renameInFolder can replace a file that Open has open, since os.Root asks for POSIX semantics.
func renameInFolder(from, to string) error {
	folder, err := os.OpenRoot(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	return folder.Rename(filepath.Base(from), filepath.Base(to))
}

// renameOrOverwrite overwrites in one call, and keeps the draft until that is on disk.
func renameOrOverwrite(draft, path string) error {
	if err := Rename(draft, path); !isInUse(err) {
		return err
	}
	content, err := os.ReadFile(draft)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	// The new tail goes first, so that a full disk fails before any old byte is touched.
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if _, err := file.WriteAt(content[min(info.Size(), int64(len(content))):], info.Size()); err != nil {
		return errors.Join(err, file.Truncate(info.Size()))
	}
	if _, err := file.WriteAt(content, 0); err != nil {
		return err
	}
	if err := errors.Join(file.Truncate(int64(len(content))), file.Sync()); err != nil {
		return err
	}
	_ = os.Remove(draft) // else the next writer removes it
	return nil
}
