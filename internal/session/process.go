package session

import (
	"os"
	"strconv"
	"strings"
)

// Process is one run of the client. Its start time tells it from a later
// process that is given the same number.
type Process struct {
	PID   int   `json:"pid,omitempty"`
	Start int64 `json:"start,omitempty"` // in the system's own unit
}

// processInfo is what the system says about a live process.
type processInfo struct {
	name   string
	parent int
	start  int64
}

// Client returns the Claude Code process that this hook runs under, if it can be told.
func Client() Process {
	if pid, err := strconv.Atoi(os.Getenv("CLAUDE_PID")); err == nil && pid > 0 {
		info, _ := inspect(pid)
		return Process{PID: pid, Start: info.start}
	}
	// Clients without CLAUDE_PID run hooks directly or through one shell.
	pid := os.Getppid()
	info, _ := inspect(pid)
	if strings.HasSuffix(info.name, "sh") {
		pid = info.parent
		info, _ = inspect(pid)
	}
	if info.name != "claude" && info.name != "node" {
		return Process{}
	}
	return Process{PID: pid, Start: info.start}
}

// Known reports whether the process was identified.
func (p Process) Known() bool { return p.PID != 0 }

// Alive reports whether that same process is still running.
func (p Process) Alive() bool {
	info, ok := inspect(p.PID)
	return ok && info.start == p.Start
}
