package process

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"strings"
	"sync"
)

// space is where a process number has a meaning. A part that the system lacks is "".
type space struct{ machine, boot, namespace string }

var here = sync.OnceValue(func() space {
	s := systemSpace()
	// Copies of one disk image share a machine ID, so the host's name counts too.
	// Both are hashed, since machine-id(5) asks that the ID be kept private.
	host, _ := os.Hostname()
	sum := sha256.Sum256([]byte("takeover " + s.machine + " " + host))
	s.machine = hex.EncodeToString(sum[:6])
	return s
})

func (s space) String() string { return s.machine + "/" + s.boot + "/" + s.namespace }

func parseSpace(text string) (s space) {
	s.machine, text, _ = strings.Cut(text, "/")
	s.boot, s.namespace, _ = strings.Cut(text, "/")
	return s
}
