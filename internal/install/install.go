// Package install sets takeover up in Claude Code, takes it out again, and
// checks the result. It changes only its own entries in other programs' files.
package install

import (
	"fmt"
	"path/filepath"
	"strings"

	"takeover/internal/repo"
	"takeover/internal/safefile"
)

// Options says where and how to install or uninstall.
type Options struct {
	Program    string // the binary that hooks will run
	ProjectDir string // a folder in the project, or empty for the user's settings
	Desktop    bool   // register the MCP server with Claude Desktop too
	Everywhere bool   // uninstall from every project too
	DryRun     bool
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
	for _, change := range r.Changes {
		if change.Action != Unchanged {
			return true
		}
	}
	return false
}

// Install sets takeover up, or brings an earlier set-up up to date.
func Install(o Options) (Report, error) {
	if err := checkProgram(o.Program); err != nil {
		return Report{}, err
	}
	report, err := execute(o, (*plan).install)
	if err == nil && o.ProjectDir != "" && !o.DryRun {
		if err := keepOutOfGit(projectRoot(o.ProjectDir), report.Changes); err != nil {
			report.Notes = append(report.Notes, fmt.Sprintf("Keep .claude/settings.local.json out of git yourself: %v.", err))
		}
	}
	return report, err
}

// keepOutOfGit hides a project's new files from git: they work only with this machine's binary.
func keepOutOfGit(root string, changes []Change) error {
	var names []string
	for _, change := range changes {
		name, err := filepath.Rel(root, change.Path)
		if err == nil && change.Action == Added && strings.HasPrefix(filepath.ToSlash(name), ".claude/") {
			names = append(names, filepath.ToSlash(name))
		}
	}
	found, err := repo.Find(root)
	if err != nil || len(names) == 0 {
		return err
	}
	return found.Exclude(names...)
}

// Uninstall removes what Install added. Handovers and handoffs stay.
func Uninstall(o Options) (Report, error) {
	return execute(o, (*plan).uninstall)
}

func execute(o Options, build func(*plan) error) (Report, error) {
	s, err := chooseScope(o.ProjectDir)
	if err != nil {
		return Report{}, err
	}
	kept, err := openBackups()
	if err != nil {
		return Report{}, err
	}
	stateFile, err := claudeStateFile()
	if err != nil {
		return Report{}, err
	}
	p := &plan{Options: o, scope: s, kept: kept, stateFile: stateFile, state: peek(stateFile), report: Report{Changes: []Change{}}}
	if err := build(p); err != nil {
		return Report{}, err
	}
	// Every step is tried before any is taken, so one broken file stops them all.
	var pending []step
	for _, step := range p.steps {
		if err := step.prepare(kept); err != nil {
			return Report{}, fmt.Errorf("%w; nothing was changed", err)
		}
		action := step.action()
		if action != Unchanged {
			pending = append(pending, step)
		}
		if action != Unchanged || !step.undo && step.Project == s.project {
			p.report.Changes = append(p.report.Changes, Change{action, step.what, step.Path})
		}
	}
	if !o.DryRun && len(pending) > 0 {
		p.report.Backups, err = apply(kept.dir, pending)
		removeIfEmpty(p.vacated...)
	}
	return p.report, err
}

func apply(backupDir string, steps []step) (copiedTo string, err error) {
	unlock, err := safefile.Lock(backupDir, lockWait)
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
		if kept.original(step.target) != nil {
			copiedTo = backupDir
		}
	}
	return copiedTo, nil
}
