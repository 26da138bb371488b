//go:build unix

package safefile

import (
	"os"
	"time"

	"github.com/gofrs/flock"
)

// Locking the folder itself leaves no file in a project and needs no home folder.
func lockFolder(dir string, wait time.Duration) (unlock func(), err error) {
	lock, held := flock.New(dir, flock.SetFlag(os.O_RDONLY)), false
	retry(wait, func() bool {
		held, err = lock.TryLock()
		return err == nil && !held
	})
	switch {
	case err != nil:
		return nil, err
	case !held:
		return nil, ErrLocked
	}
	return func() { _ = lock.Unlock() }, nil
}
