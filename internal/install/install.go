// Package install edits other programs' files on an agent's behalf: it takes the
// steps of a plan, all or none, and changes only takeover's own entries. It also
// has what the agents' set-ups share. Each agent's folder says what goes where.
//
// backups/ in the state folder keeps each file as it was before, listed in index.json as
// {"version": 1, "files": [{"path": "…", "project": "…", "copy": "…"}]}.
package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/safefile"
)

// Options says where and how to install or uninstall.
type Options struct {
	Program    string // the binary that hooks will run
	ProjectDir string // a folder in the project, or empty for the user's settings
	Desktop    bool   // register the MCP server with the agent's desktop program too
	Everywhere bool   // uninstall from every project too
	DryRun     bool
	// Variables are those that the MCP server reads, for a client that passes on only the ones named.
	Variables []string
}

// Action is what happened to a file.
type Action string

// The values of Action.
const (
	Added     Action = "added"
	Updated   Action = "updated"
	Removed   Action = "removed"
	Unchanged Action = "unchanged"
)

// Change is one line of a report.
type Change struct {
	Action Action `json:"action"`
	What   string `json:"what"`
	Path   string `json:"path"`
}

// Report says what was done, or in a dry run what would be.
type Report struct {
	Changes []Change `json:"changes"`
	Notes   []string `json:"notes,omitempty"`
	Command string   `json:"command,omitempty"` // what the user types to write a handover
	Backups string   `json:"backups,omitempty"` // the folder, if a file of the user's was copied there
}

// Changed reports whether any file differs from before.
func (r Report) Changed() bool {
	return slices.ContainsFunc(r.Changes, func(change Change) bool { return change.Action != Unchanged })
}

// Plan collects the steps of one install or uninstall.
type Plan struct {
	Options
	Report Report
	// Project is the root of the one being set up. Another's files are reported only if they change.
	Project string
	// Then runs once the steps have been taken.
	Then func()

	kept    *backups
	steps   []Step
	vacated []string
}

// Note adds a line to the report.
func (p *Plan) Note(format string, args ...any) {
	p.Report.Notes = append(p.Report.Notes, fmt.Sprintf(format, args...))
}

// Add adds a step.
func (p *Plan) Add(step Step) { p.steps = append(p.steps, step) }

// Undo adds the reverse of a step.
func (p *Plan) Undo(step Step) {
	step.Undo, step.Text = true, nil
	p.Add(step)
}

// RequireUserScope refuses the options that an agent with one set-up for all projects has no use for.
func (p *Plan) RequireUserScope(title string) error {
	if p.ProjectDir != "" || p.Desktop {
		return fmt.Errorf("--project and --desktop are not for %s, which is set up for all your projects", title)
	}
	return nil
}

// UndoMentioned is Undo for the files that could have anything of ours. The others need not even be valid.
func (p *Plan) UndoMentioned(steps ...Step) {
	for _, step := range steps {
		if strings.Contains(readText(step.Path), Name) {
			p.Undo(step)
			p.Vacate(filepath.Dir(step.Path))
		}
	}
}

// Vacate has these folders deleted, in order, if the steps leave them empty.
func (p *Plan) Vacate(dirs ...string) { p.vacated = append(p.vacated, dirs...) }

// Projects lists the roots of those that have an install of their own.
func (p *Plan) Projects() []string { return p.kept.projects() }

// Seniority is lower for the install that changed a file first, and -1 for one that did not.
func (p *Plan) Seniority(t Target) int { return p.kept.find(t) }

// Install carries out the plan that build makes, which sets takeover up or brings a set-up up to date.
func Install(o Options, build func(*Plan) error) (Report, error) {
	if err := checkProgram(o.Program); err != nil {
		return Report{}, err
	}
	return execute(o, build)
}

// Uninstall carries out the plan that build makes, which removes what Install added.
func Uninstall(o Options, build func(*Plan) error) (Report, error) { return execute(o, build) }

func execute(o Options, build func(*Plan) error) (Report, error) {
	kept, err := openBackups()
	if err != nil {
		return Report{}, err
	}
	p := &Plan{Options: o, kept: kept, Report: Report{Changes: []Change{}}}
	if err := build(p); err != nil {
		return Report{}, err
	}
	// Every step is tried before any is taken, so one broken file stops them all.
	var pending []Step
	for _, step := range p.steps {
		if err := step.prepare(kept); err != nil {
			return Report{}, fmt.Errorf("%w; nothing was changed", err)
		}
		action := step.action()
		if action != Unchanged {
			pending = append(pending, step)
		}
		if action != Unchanged || !step.Undo && step.Project == p.Project {
			p.Report.Changes = append(p.Report.Changes, Change{action, step.What, step.Path})
		}
	}
	if o.DryRun || len(pending) == 0 {
		return p.Report, nil
	}
	p.Report.Backups, err = apply(kept.dir, pending)
	removeIfEmpty(p.vacated...)
	if err == nil && p.Then != nil {
		p.Then()
	}
	return p.Report, err
}

func apply(backupDir string, steps []Step) (copiedTo string, err error) {
	unlock, err := safefile.Lock(backupDir, LockWait)
	if err != nil {
		return "", fmt.Errorf("cannot keep backups: %w; set TAKEOVER_HOME to a folder that you can write", err)
	}
	defer unlock()
	kept, err := openBackups() // again, now that nobody else can change it
	if err != nil {
		return "", err
	}
	for _, step := range steps {
		if err := step.apply(kept); err != nil {
			return "", fmt.Errorf("%w; put that right and run the command again", err)
		}
		if kept.original(step.Target) != nil {
			copiedTo = backupDir
		}
	}
	return copiedTo, nil
}
