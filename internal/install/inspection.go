package install

import (
	"fmt"

	"takeover/internal/install/jsonedit"
	"takeover/internal/safefile"
)

// Status is how much a finding matters.
type Status string

// The values of Status. A note describes something that works.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Problem Status = "problem"
)

// Finding is the outcome of one check.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Inspection is what an agent's files say about takeover.
type Inspection struct {
	Findings []Finding
	Absent   bool   // takeover is not set up at all
	Program  string // the running binary
	Repair   string // the advice that rewrites the install in use

	// Start is the hook that a new session runs. It has no Command if there is none that could run.
	Start Handler
	// StartEnv is what the client would add to that hook's environment.
	StartEnv []string
	// Prompt is the hook of PromptEvent, for an agent that is only given something with its first prompt.
	Prompt      Handler
	PromptEvent string
}

// Add adds a finding.
func (i *Inspection) Add(check string, status Status, fix, format string, args ...any) {
	i.Findings = append(i.Findings, Finding{check, status, fmt.Sprintf(format, args...), fix})
}

// CheckVersion compares a client with the newest that takeover was tested with.
func (i *Inspection) CheckVersion(check string, c Client, tested Version) {
	switch {
	case c.Unknown != nil:
		i.Add(check, Note, "", "%v, so its version was not checked", c.Unknown)
	case !tested.AtLeast(c.Version):
		i.Add(check, Note, "", "%s is newer than any that this takeover was tested with (%s)", c.Version, tested)
	default:
		i.Add(check, OK, "", "%s", c.Version)
	}
}

// CheckHooks judges the hooks in the one file that an agent has for them, and reports whether there
// are any. found gives the handlers of ours that the file has for an event.
func (i *Inspection) CheckHooks(path string, want []Hook, found func(file jsonedit.Node, event string) []Handler) bool {
	const check = "Hooks"
	file, err := ReadJSON(path)
	if err != nil {
		i.Add(check, Problem, "repair the file", "%v", err)
		return false
	}
	fault := ""
	i.Absent = true
	for _, hook := range want {
		handlers := found(file, hook.Event)
		if len(handlers) != 1 {
			fault = fmt.Sprintf("%s registers takeover %d times for %s", path, len(handlers), hook.Event)
		} else if program := handlers[0].Program(); !CanRun(program) {
			fault = fmt.Sprintf("%s runs %s, which is gone or cannot be run", path, program)
		} else if hook.Command == StartCommand {
			i.Start = handlers[0]
		}
		i.Absent = i.Absent && len(handlers) == 0
	}
	switch {
	case i.Absent:
		i.Add(check, Problem, i.Repair, "takeover is not set up")
	case fault != "":
		i.Add(check, Problem, i.Repair, "%s", fault)
	default:
		i.Add(check, OK, "", "%d events in %s", len(want), path)
	}
	i.CheckCopy()
	return !i.Absent
}

// CheckCopy says if the hooks run another binary than this one.
func (i *Inspection) CheckCopy() {
	if found, err := locate(i.Start.Program()); err == nil && !safefile.SameFile(found, i.Program) {
		i.Add("Hooks", Note, "to use this one, "+i.Repair, "they run another copy of takeover, %s", found)
	}
}

// CheckServer judges the MCP server of ours that a file has under name, which is empty if it has none.
func (i *Inspection) CheckServer(check, name, program, file string) {
	switch {
	case name == "":
		i.Add(check, Note, "for the search and handoff tools, "+i.Repair, "not registered")
	case CanRun(program):
		i.Add(check, OK, "", "%s in %s", name, file)
	case name == Name:
		i.Add(check, Problem, i.Repair, "%s runs %s, which is gone or cannot be run", name, program)
	default:
		i.Add(check, Problem, "change its command in "+file+" to "+i.Program, "%s runs %s, which is gone or cannot be run", name, program)
	}
}
