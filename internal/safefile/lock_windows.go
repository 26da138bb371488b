package safefile

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Windows cannot lock a folder, so a file in the user's temporary folder stands for it.
func newLock(dir string) *flock.Flock {
	_ = os.MkdirAll(dir, PrivateDir) // the first write reports a failure
	sum := sha256.Sum256([]byte(strings.ToLower(filepath.Clean(dir))))
	return flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("takeover-%x.lock", sum[:8])))
}
