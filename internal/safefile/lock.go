package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// ErrLocked means that another process kept a lock for longer than we waited.
var ErrLocked = errors.New("locked by another process")

const lockRetry = time.Millisecond

// Lock takes the exclusive lock of dir, waiting at most wait. It creates dir,
// privately, if needed. The system releases the lock of a process that dies.
func Lock(dir string, wait time.Duration) (unlock func(), err error) {
	lock := newLock(dir)
	held, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, PrivateDir); err == nil {
			held, err = lock.TryLock()
		}
	}
	if err == nil && !held {
		ctx, cancel := context.WithTimeout(context.Background(), wait)
		defer cancel()
		if _, err = lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
			return nil, fmt.Errorf("%s is %w", dir, ErrLocked)
		}
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
