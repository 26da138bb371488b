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

type version [3]int

func (v version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

func (v version) atLeast(other version) bool { return slices.Compare(v[:], other[:]) >= 0 }

// client is the Claude Code on PATH.
type client struct {
	version version
	unknown error // why there is no version
}

func findClient() client {
	ctx, cancel := context.WithTimeout(context.Background(), versionWait)
	defer cancel()
	cmd := exec.CommandContext(ctx, "claude", "--version")
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return client{unknown: errors.New("claude is not on PATH")}
	case ctx.Err() != nil:
		return client{unknown: fmt.Errorf("claude --version gave no answer in %s", versionWait)}
	case err != nil:
		return client{unknown: fmt.Errorf("claude --version failed: %w", err)}
	}
	return parseClient(string(out))
}

// parseClient skips what a wrapper or a version manager prints first.
func parseClient(output string) client {
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		var v version
		if _, err := fmt.Sscanf(line, "%d.%d.%d", &v[0], &v[1], &v[2]); err == nil {
			return client{version: v}
		}
	}
	return client{unknown: errors.New("claude --version printed no version")}
}

// knows takes a client that was not found for a current one: it is yet to be
// installed, or comes with an editor that keeps it up to date.
func (c client) knows(h Hook) bool { return c.unknown != nil || c.version.atLeast(h.since) }

// runsWithoutShell is false when in doubt, since the shell form works in every version.
func (c client) runsWithoutShell() bool { return c.version.atLeast(version{2, 1, 139}) }

// lacks names the events that the client is too old for.
func (c client) lacks() []string {
	var events []string
	for _, h := range Hooks() {
		if !c.knows(h) {
			events = append(events, h.Event)
		}
	}
	return events
}
