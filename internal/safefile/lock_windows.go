package safefile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/windows"
)

// Windows cannot lock a folder, so a mutex stands for it. Its name comes from the
// folder alone: no variable can give two processes two locks.
func lockFolder(dir string, wait time.Duration) (unlock func(), err error) {
	path, err := FinalPath(dir)
	if err != nil {
		return nil, err
	}
	name := windows.StringToUTF16Ptr(fmt.Sprintf(`Global\takeover-%x`, sha256.Sum256([]byte(strings.ToLower(path)))))
	deadline := time.Now().Add(wait)
	var mutex windows.Handle
	retry(wait, func() bool {
		mutex, err = windows.CreateMutex(nil, false, name)
		return errors.Is(err, windows.ERROR_ACCESS_DENIED) // another user's, until they let go
	})
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return nil, ErrLocked
	} else if mutex == 0 {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	return hold(mutex, max(0, time.Until(deadline)))
}

// hold waits for mutex on a thread of its own, since only its taker can release it.
func hold(mutex windows.Handle, wait time.Duration) (unlock func(), err error) {
	result, release := make(chan error), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer func() { _ = windows.CloseHandle(mutex) }()
		switch event, err := windows.WaitForSingleObject(mutex, uint32(wait.Milliseconds())); {
		case err != nil:
			result <- err
		case event != windows.WAIT_OBJECT_0 && event != windows.WAIT_ABANDONED:
			result <- ErrLocked
		default:
			result <- nil
			<-release
			result <- windows.ReleaseMutex(mutex)
		}
	}()
	if err := <-result; err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() {
		close(release)
		<-result
	}), nil
}

// FinalPath sees through junctions, short names and substituted drives.
func FinalPath(dir string) (string, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return "", err
	}
	defer func() { _ = folder.Close() }()
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(windows.Handle(folder.Fd()), &buffer[0], uint32(len(buffer)), 0); err != nil {
		return filepath.Abs(dir) // some virtual drives have no such name
	}
	return windows.UTF16ToString(buffer), nil
}
