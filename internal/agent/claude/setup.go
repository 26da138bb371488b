package claude

import (
	"path/filepath"
	"slices"

	"takeover/internal/install"
	"takeover/internal/install/jsonedit"
	"takeover/templates"
)

const whatDesktop = "Desktop MCP server"

// setup puts takeover into Claude Code's files.
type setup struct{}

// Active reports whether a session started in dir runs takeover's hooks, from its settings or the plugin.
func (setup) Active(dir string) bool { return hooksActive(dir) }

// HomeVariable names the variable that moves the client's folder.
func (setup) HomeVariable() string { return "CLAUDE_CONFIG_DIR" }

// plan is an install or uninstall in one scope.
type plan struct {
	*install.Plan
	scope     scope
	stateFile string        // .claude.json
	state     jsonedit.Node // its content, read once because it can be very large
}

func newPlan(steps *install.Plan) (*plan, error) {
	s, err := chooseScope(steps.ProjectDir)
	if err != nil {
		return nil, err
	}
	steps.Project = s.project
	path, err := stateFile()
	return &plan{Plan: steps, scope: s, stateFile: path, state: install.Peek(path)}, err
}

func (s scope) target(path string) install.Target {
	return install.Target{Path: path, Project: s.project}
}

func (s scope) hooksStep(hooks hookSettings) install.Step {
	return install.Step{Target: s.target(s.settingsFile()), What: install.WhatHooks, Part: install.JSON(hooks)}
}

func (s scope) commandStep(name string, text []byte) install.Step {
	return install.Step{Target: s.target(s.commandFile(name)), What: "/" + name, Text: text}
}

func (p *plan) serverStep(s scope) install.Step {
	return install.Step{Target: s.target(p.stateFile), What: install.WhatServer, Part: install.JSON(serverEntry(p.Program, s.project)), Lock: lockLikeClaude}
}

// otherScopes lists where else takeover is set up, even in part: git clean takes a project's hooks and leaves its server.
func (p *plan) otherScopes() []scope {
	var scopes []scope
	for _, root := range p.Projects() {
		scopes = append(scopes, projectScope(root))
	}
	if user, err := userScope(); err == nil {
		scopes = append(scopes, user)
	}
	return slices.DeleteFunc(scopes, func(s scope) bool {
		return s == p.scope || !install.HasHooks(install.Peek(s.settingsFile())) && !serverEntry("", s.project).Present(p.state)
	})
}

// Uninstall plans the removal of what Install added.
func (setup) Uninstall(steps *install.Plan) error {
	p, err := newPlan(steps)
	if err != nil {
		return err
	}
	scopes := []scope{p.scope}
	for _, s := range p.otherScopes() {
		switch {
		case p.Everywhere:
			scopes = append(scopes, s)
		case s.project == "":
			p.Note("It is still set up for all your projects. To remove that, run takeover uninstall.")
		case p.scope.project == "":
			p.Note("It is still set up in %s. To remove that too, add --all.", s.project)
		}
	}
	// Last in, first out: only the first install's backup has the shared file without us.
	slices.SortStableFunc(scopes, func(a, b scope) int { return p.Seniority(b.target(p.stateFile)) - p.Seniority(a.target(p.stateFile)) })
	for _, s := range scopes {
		p.removeFrom(s)
	}
	if enabledPlugin(p.scope.project) != "" {
		p.Note("The plugin is still enabled. To remove it, run claude plugin uninstall %s.", install.Name)
	}
	return nil
}

func (p *plan) removeFrom(s scope) {
	p.Undo(s.hooksStep(hookSettings{}))
	for _, command := range templates.Commands() {
		p.removeCommand(s, command.Name)
		p.removeCommand(s, fullName(command))
	}
	entry := serverEntry("", s.project)
	p.Undo(p.serverStep(s))
	entry.Servers(p.state).NoteLeft(p.Plan, p.stateFile)
	if desktop, err := desktopFile(); err == nil && s.project == "" && entry.Present(install.Peek(desktop)) {
		p.Undo(install.Step{Target: s.target(desktop), What: whatDesktop, Part: install.JSON(entry)})
	}
	commands := filepath.Join(s.dir, "commands")
	p.Vacate(filepath.Join(commands, install.Name), commands, s.dir)
}

func (p *plan) removeCommand(s scope, name string) {
	if install.HasMarker(s.commandFile(name)) {
		p.Undo(s.commandStep(name, nil))
	}
}
