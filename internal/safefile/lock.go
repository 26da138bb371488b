package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// ErrLocked means that another process kept a lock for longer than we waited.
var ErrLocked = errors.New("locked by another process")

const retryEvery = time.Millisecond

// Lock takes the exclusive lock of dir, waiting at most wait. It creates dir,
// privately, if needed, and no file. The system releases the lock of a process that dies.
func Lock(dir string, wait time.Duration) (unlock func(), err error) {
	unlock, err = lockFolder(dir, wait)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, PrivateDir); err == nil {
			unlock, err = lockFolder(dir, wait)
		}
	}
	if errors.Is(err, ErrLocked) {
		return nil, fmt.Errorf("%s is %w", dir, err)
	}
	return unlock, err
}

// retry calls try until it no longer asks to be called again, or wait has passed.
func retry(wait time.Duration, try func() (again bool)) {
	for deadline := time.Now().Add(wait); try() && time.Now().Before(deadline); {
		time.Sleep(retryEvery)
	}
}
