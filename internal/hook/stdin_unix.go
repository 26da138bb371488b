//go:build unix

package hook

import (
	"os"

	"golang.org/x/sys/unix"
)

// isReadable reports whether a read would return at once.
func isReadable(file *os.File) bool {
	watched := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLIN}}
	n, err := unix.Poll(watched, 0)
	return err == nil && n == 1 && watched[0].Revents&unix.POLLNVAL == 0
}
