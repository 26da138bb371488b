package claude

import (
	"os"
	"path/filepath"
	"strings"

	"takeover/internal/config"
	"takeover/internal/install"
	"takeover/internal/repo"
	"takeover/templates"
)

// Install plans the set-up, or brings an earlier one up to date.
func (setup) Install(steps *install.Plan) error {
	p, err := newPlan(steps)
	if err != nil {
		return err
	}
	c := findClient()
	hooks := hookSettings{p.Program, c}
	p.Add(p.scope.hooksStep(hooks))
	p.installCommands()
	servers := serverEntry("", p.scope.project).Servers(p.state)
	if name, _ := servers.Ours(); name == "" && !servers.NameTaken() { // then one for every project may serve
		if everywhere := serverEntry("", "").Servers(p.state); !everywhere.NameTaken() {
			servers = everywhere
		}
	}
	if servers.Admits(steps, p.stateFile) {
		p.Add(p.serverStep(p.scope))
	}
	if err := p.installDesktop(); err != nil {
		return err
	}
	p.alignOtherScopes(hooks)
	p.noteObstacles(c)
	if p.scope.project != "" {
		p.Then = p.keepOutOfGit
	}
	return nil
}

func (p *plan) noteObstacles(c client) {
	if c.Unknown != nil {
		p.Note("%v, so the hooks are those of a current Claude Code.", c.Unknown)
	} else if lacking := c.lacks(); len(lacking) > 0 {
		p.Note("Claude Code %s has no %s. After updating it, run takeover install again.", c.Version, strings.Join(lacking, ", "))
	}
	for _, path := range settingsFiles(p.scope.project) {
		if hasOriginalHook(install.Peek(path)) {
			p.Note("%s also runs takeover.sh, which marks the same handovers read. Remove that hook.", path)
		}
	}
	if path := hooksDisabledBy(p.scope.project); path != "" {
		p.Note("No hook runs until you remove disableAllHooks from %s.", path)
	}
}

func (p *plan) installCommands() {
	fromPlugin := enabledPlugin(p.scope.project) != ""
	if fromPlugin {
		p.Note("The slash commands come from the takeover plugin.")
	}
	for _, command := range templates.Commands() {
		name := command.Name
		if own := usersOwn(p.scope.project, name); own != "" {
			name = fullName(command)
			p.Note("%s is your own and was left alone. Ours is /%s.", own, name)
		}
		if p.Report.Command == "" {
			p.Report.Command = "/" + name
		}
		for _, candidate := range []string{command.Name, fullName(command)} {
			path := p.scope.commandFile(candidate)
			switch {
			case candidate != name || fromPlugin:
				p.removeCommand(p.scope, candidate)
			case install.Exists(path) && !install.HasMarker(path):
				p.Note("%s is your own too, so /%s was not installed.", path, name)
			default:
				p.Add(p.scope.commandStep(name, []byte(command.Text)))
			}
		}
	}
}

// installDesktop also follows a moved binary once Claude Desktop has the server.
func (p *plan) installDesktop() error {
	path, err := desktopFile()
	if err != nil && p.Desktop {
		return err
	}
	entry, file := serverEntry(p.Program, ""), install.Peek(path)
	if state, err := config.StateDir(); err == nil && os.Getenv("TAKEOVER_HOME") != "" {
		// A desktop program does not get the shell's variables, and would use another store.
		entry.Server.Env = map[string]string{"TAKEOVER_HOME": state}
	}
	if p.Desktop && entry.Servers(file).Admits(p.Plan, path) || entry.Present(file) {
		p.Add(install.Step{Target: install.Target{Path: path}, What: whatDesktop, Part: install.JSON(entry)})
	}
	if p.Desktop {
		p.Note("Restart Claude Desktop to load the server.")
	}
	return nil
}

// alignOtherScopes gives every other install the same command lines. Claude Code
// runs a hook that two settings files share once, but only if it is spelled alike.
func (p *plan) alignOtherScopes(hooks hookSettings) {
	for _, s := range p.otherScopes() {
		if install.HasHooks(install.Peek(s.settingsFile())) {
			p.Add(s.hooksStep(hooks))
		}
		if serverEntry("", s.project).Present(p.state) {
			p.Add(p.serverStep(s))
		}
		for _, command := range templates.Commands() {
			for _, name := range []string{command.Name, fullName(command)} {
				if install.HasMarker(s.commandFile(name)) {
					p.Add(s.commandStep(name, []byte(command.Text)))
				}
			}
		}
	}
}

// keepOutOfGit hides a project's new files from git: they work only with this machine's binary.
func (p *plan) keepOutOfGit() {
	var names []string
	for _, change := range p.Report.Changes {
		name, err := filepath.Rel(p.scope.project, change.Path)
		if err == nil && change.Action == install.Added && strings.HasPrefix(filepath.ToSlash(name), ".claude/") {
			names = append(names, filepath.ToSlash(name))
		}
	}
	found, err := repo.Find(p.scope.project)
	if err == nil && len(names) > 0 {
		err = found.Exclude(names...)
	}
	if err != nil {
		p.Note("Keep .claude/settings.local.json out of git yourself: %v.", err)
	}
}
