//go:build unix

package safefile

import (
	"os"

	"github.com/gofrs/flock"
)

// Locking the folder itself leaves no file in a project and needs no home folder.
func newLock(dir string) *flock.Flock {
	return flock.New(dir, flock.SetFlag(os.O_RDONLY))
}
