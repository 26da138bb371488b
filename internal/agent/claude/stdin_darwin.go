package claude

import (
	"os"

	"golang.org/x/sys/unix"
)

// peerProcess returns the process at the other end of socket, or 0.
func peerProcess(socket *os.File) int {
	pid, _ := unix.GetsockoptInt(int(socket.Fd()), unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return pid
}
