package claude

import (
	"os"
	"strconv"
)

// IsClientSocket reports whether the client is at the other end of socket. Its Bash
// tool gives one as standard input to any command with a "<" in it, and it never ends.
func IsClientSocket(socket *os.File) bool {
	return strconv.Itoa(peerProcess(socket)) == os.Getenv("CLAUDE_PID")
}
