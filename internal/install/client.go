package install

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const versionWait = 10 * time.Second

// Version is a client's.
type Version [3]int

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

// AtLeast reports whether v is other, or later.
func (v Version) AtLeast(other Version) bool { return slices.Compare(v[:], other[:]) >= 0 }

// Client is an agent's program on PATH.
type Client struct {
	Version Version
	Unknown error // why there is no version
}

// FindClient asks a program for its version.
func FindClient(program string) Client {
	ctx, cancel := context.WithTimeout(context.Background(), versionWait)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "--version")
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return Client{Unknown: fmt.Errorf("%s is not on PATH", program)}
	case ctx.Err() != nil:
		return Client{Unknown: fmt.Errorf("%s --version gave no answer in %s", program, versionWait)}
	case err != nil:
		return Client{Unknown: fmt.Errorf("%s --version failed: %w", program, err)}
	}
	// A wrapper or a version manager may print something first.
	for _, line := range slices.Backward(strings.Split(string(out), "\n")) {
		for word := range strings.FieldsSeq(line) {
			var v Version
			if _, err := fmt.Sscanf(word, "%d.%d.%d", &v[0], &v[1], &v[2]); err == nil {
				return Client{Version: v}
			}
		}
	}
	return Client{Unknown: fmt.Errorf("%s --version printed no version", program)}
}
