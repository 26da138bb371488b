// Package process names a running process so that a later program, perhaps in
// another container or on another machine, can ask whether it still runs.
//
// A Process is stored as {"pid": 7, "start": 1234, "space": "MACHINE/BOOT/NAMESPACE"}.
package process

import (
	"errors"
	"os"
)

// maxAncestors allows for a shell, and a launcher or two, between us and the program sought.
const maxAncestors = 5

var errGone = errors.New("no such process")

// Process is one run of a program. Its start time tells it from a later
// process that is given the same number.
type Process struct {
	PID   int    `json:"pid,omitempty"`
	Start int64  `json:"start,omitempty"` // in the system's own unit
	Space string `json:"space,omitempty"` // where PID has a meaning; "" is taken as here
}

// Liveness is what can be said, from here, of whether a process runs.
type Liveness int

// Unknown is not Gone: such a process may well be running.
const (
	Unknown Liveness = iota
	Alive
	Gone
)

func (l Liveness) String() string { return [...]string{"unknown", "alive", "gone"}[l] }

// entry is a row of the system's process table.
type entry struct {
	name   string
	parent int
}

// Of returns the process that has this number now. If none has, the result is Gone.
func Of(pid int) Process {
	if pid <= 0 {
		return Process{}
	}
	start, _ := startOf(pid)
	return Process{PID: pid, Start: start, Space: here().String()}
}

// Ancestor returns the nearest of our few nearest ancestors whose program has
// a matching name, or else the zero Process. The name has no folder. On Windows
// it is in lower case, without ".exe"; elsewhere it is cut to 15 or 16 bytes.
func Ancestor(match func(name string) bool) Process {
	lookUp := table()
	child := Of(os.Getpid())
	row, _ := lookUp(child.PID)
	for range maxAncestors {
		parent := Of(row.parent)
		var listed bool
		// Windows keeps the number of a dead parent, which a younger process may have taken.
		if row, listed = lookUp(parent.PID); !listed || !parent.Known() || parent.Start > child.Start {
			break
		}
		if match(row.name) {
			return parent
		}
		child = parent
	}
	return Process{}
}

// Known reports whether the process was identified.
func (p Process) Known() bool { return p.PID != 0 }

// Liveness reports whether that same process is still running.
func (p Process) Liveness() Liveness {
	if !p.Known() {
		return Unknown
	}
	if p.Space != "" {
		switch theirs, ours := parseSpace(p.Space), here(); {
		case theirs.boot != ours.boot && theirs.boot != "" && ours.boot != "" && theirs.machine == ours.machine:
			return Gone
		case theirs.boot != ours.boot, theirs.namespace != ours.namespace, ours.boot == "" && theirs.machine != ours.machine:
			return Unknown
		}
	}
	switch start, err := startOf(p.PID); {
	case err == nil && start == p.Start:
		return Alive
	case err == nil, errors.Is(err, errGone):
		return Gone
	}
	return Unknown
}
