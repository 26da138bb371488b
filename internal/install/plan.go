package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/config"
	"takeover/internal/install/jsonedit"
)

const (
	whatHooks   = "hooks"
	whatServer  = "MCP server"
	whatDesktop = "Desktop MCP server"
)

// plan collects the steps of one install or uninstall.
type plan struct {
	Options
	scope     scope
	kept      *backups
	stateFile string        // .claude.json
	state     jsonedit.Node // its content, read once because it can be very large
	steps     []step
	vacated   []string // folders to delete if the steps leave them empty
	report    Report
}

func (p *plan) note(format string, args ...any) {
	p.report.Notes = append(p.report.Notes, fmt.Sprintf(format, args...))
}

func (p *plan) install() error {
	c := findClient()
	hooks := hookSettings{p.Program, c}
	server := mcpEntry{program: p.Program, project: p.scope.project}
	p.steps = append(p.steps, step{target: target{p.scope.settingsFile(), p.scope.project}, what: whatHooks, part: hooks})
	p.installCommands()
	switch name, _ := registeredServer(p.state, p.scope.project); {
	case server.nameTaken(p.state):
		p.note("Another MCP server is called %s in %s, so ours was not registered.", Name, p.stateFile)
	case name != "" && name != Name:
		p.note("Your MCP server %q already runs takeover, so no second one was registered.", name)
	default:
		p.steps = append(p.steps, step{target: target{p.stateFile, p.scope.project}, what: whatServer, part: server})
	}
	if err := p.installDesktop(); err != nil {
		return err
	}
	p.alignOtherScopes(hooks)

	if c.unknown != nil {
		p.note("%v, so the hooks are those of a current Claude Code.", c.unknown)
	} else if lacking := c.lacks(); len(lacking) > 0 {
		p.note("Claude Code %s has no %s. After updating it, run takeover install again.", c.version, strings.Join(lacking, ", "))
	}
	for _, path := range settingsFiles(p.scope.project) {
		if hasOriginalHook(peek(path)) {
			p.note("%s also runs takeover.sh, which marks the same handovers read. Remove that hook.", path)
		}
	}
	if path := hooksDisabledBy(p.scope.project); path != "" {
		p.note("No hook runs until you remove disableAllHooks from %s.", path)
	}
	return nil
}

func (p *plan) installCommands() {
	fromPlugin := enabledPlugin(p.scope.project) != ""
	if fromPlugin {
		p.note("The slash commands come from the takeover plugin.")
	}
	for _, command := range Commands() {
		name := command.Name
		if own := usersOwn(p.scope.project, name); own != "" {
			name = command.fullName()
			p.note("%s is your own and was left alone. Ours is /%s.", own, name)
		}
		if p.report.Command == "" {
			p.report.Command = "/" + name
		}
		for _, candidate := range []string{command.Name, command.fullName()} {
			path := p.scope.commandFile(candidate)
			switch {
			case candidate != name || fromPlugin:
				p.removeCommand(p.scope, candidate)
			case exists(path) && !hasMarker(path):
				p.note("%s is your own too, so /%s was not installed.", path, name)
			default:
				p.steps = append(p.steps, step{target: target{path, p.scope.project}, what: "/" + name, text: []byte(command.Text)})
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
	server := mcpEntry{program: p.Program}
	if state, err := config.StateDir(); err == nil && os.Getenv("TAKEOVER_HOME") != "" {
		// A desktop program does not get the shell's variables, and would use another store.
		server.env = map[string]string{"TAKEOVER_HOME": state}
	}
	switch {
	case p.Desktop && server.nameTaken(peek(path)):
		p.note("Another MCP server is called %s in %s, so ours was not registered.", Name, path)
	case p.Desktop || server.present(peek(path)):
		p.steps = append(p.steps, step{target: target{Path: path}, what: whatDesktop, part: server})
	}
	if p.Desktop {
		p.note("Restart Claude Desktop to load the server.")
	}
	return nil
}

// alignOtherScopes gives every other install the same command lines. Claude Code
// runs a hook that two settings files share once, but only if it is spelled alike.
func (p *plan) alignOtherScopes(hooks hookSettings) {
	for _, s := range p.otherScopes() {
		if hooks.present(peek(s.settingsFile())) {
			p.steps = append(p.steps, step{target: target{s.settingsFile(), s.project}, what: whatHooks, part: hooks})
		}
		if server := (mcpEntry{program: p.Program, project: s.project}); server.present(p.state) {
			p.steps = append(p.steps, step{target: target{p.stateFile, s.project}, what: whatServer, part: server})
		}
		for _, command := range Commands() {
			for _, name := range []string{command.Name, command.fullName()} {
				if path := s.commandFile(name); hasMarker(path) {
					p.steps = append(p.steps, step{target: target{path, s.project}, what: "/" + name, text: []byte(command.Text)})
				}
			}
		}
	}
}

// otherScopes lists where else takeover is set up, even in part: git clean takes a project's hooks and leaves its server.
func (p *plan) otherScopes() []scope {
	scopes := p.kept.projects()
	if user, err := userScope(); err == nil {
		scopes = append(scopes, user)
	}
	return slices.DeleteFunc(scopes, func(s scope) bool {
		return s == p.scope || !(hookSettings{}).present(peek(s.settingsFile())) && !(mcpEntry{project: s.project}).present(p.state)
	})
}

func (p *plan) uninstall() error {
	scopes := []scope{p.scope}
	for _, s := range p.otherScopes() {
		switch {
		case p.Everywhere:
			scopes = append(scopes, s)
		case s.project == "":
			p.note("It is still set up for all your projects. To remove that, run takeover uninstall.")
		case p.scope.project == "":
			p.note("It is still set up in %s. To remove that too, add --all.", s.project)
		}
	}
	// Last in, first out: only the first install's backup has the shared file without us.
	installed := func(s scope) int { return p.kept.find(target{p.stateFile, s.project}) }
	slices.SortStableFunc(scopes, func(a, b scope) int { return installed(b) - installed(a) })
	for _, s := range scopes {
		p.removeFrom(s)
	}
	if enabledPlugin(p.scope.project) != "" {
		p.note("The plugin is still enabled. To remove it, run claude plugin uninstall %s.", Name)
	}
	return nil
}

func (p *plan) removeFrom(s scope) {
	p.remove(s, s.settingsFile(), whatHooks, hookSettings{})
	for _, command := range Commands() {
		p.removeCommand(s, command.Name)
		p.removeCommand(s, command.fullName())
	}
	server := mcpEntry{project: s.project}
	p.remove(s, p.stateFile, whatServer, server)
	if name, _ := server.running(p.state); name != "" && name != Name {
		p.note("Your own MCP server %q runs takeover and was left in %s.", name, p.stateFile)
	}
	if desktop, err := desktopFile(); err == nil && s.project == "" && server.present(peek(desktop)) {
		p.remove(s, desktop, whatDesktop, server)
	}
	commands := filepath.Join(s.dir, "commands")
	p.vacated = append(p.vacated, filepath.Join(commands, Name), commands, s.dir)
}

func (p *plan) remove(s scope, path, what string, part part) {
	p.steps = append(p.steps, step{target: target{path, s.project}, what: what, part: part, undo: true})
}

func (p *plan) removeCommand(s scope, name string) {
	if path := s.commandFile(name); hasMarker(path) {
		p.remove(s, path, "/"+name, nil)
	}
}
