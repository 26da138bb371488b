package claude

import (
	"os"

	"golang.org/x/sys/unix"
)

// peerProcess returns the process at the other end of socket, or 0.
func peerProcess(socket *os.File) int {
	peer, err := unix.GetsockoptUcred(int(socket.Fd()), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0
	}
	return int(peer.Pid)
}
