package claude

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"takeover/internal/install"
	"takeover/templates"
)

type inspector struct {
	install.Inspection
	dir        string
	client     client
	plugin     string
	pluginRoot string // its folder, if the start hook is the plugin's
}

// Inspect checks the set-up that a session started in dir would get.
func (setup) Inspect(dir, program string) install.Inspection {
	i := &inspector{dir: dir, client: findClient(), plugin: enabledPlugin(dir)}
	i.Program, i.Repair = program, "run takeover install"
	if _, err := userScope(); err != nil {
		i.Add("Claude Code", install.Problem, "set HOME or CLAUDE_CONFIG_DIR", "%v", err)
		return i.Inspection
	}
	if i.onlyInProject() {
		i.Repair += " --project"
	}
	i.checkClient()
	if i.checkSettings() && i.checkHooks() {
		i.checkCommands()
		i.checkServers()
	}
	// The empty ones may have been inherited from a session that runs doctor.
	i.StartEnv = []string{
		"CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_PID=" + strconv.Itoa(os.Getpid()),
		"CLAUDE_PLUGIN_ROOT=" + i.pluginRoot, "CLAUDE_PLUGIN_DATA=", "CLAUDE_PROJECT_DIR=", "CLAUDE_ENV_FILE=",
	}
	if i.pluginRoot != "" {
		i.Repair = "put takeover on PATH, or " + i.Repair
	}
	return i.Inspection
}

func (i *inspector) onlyInProject() bool {
	files := settingsFiles(i.dir)
	return !install.HasHooks(install.Peek(files[0])) && install.HasHooks(install.Peek(files[len(files)-1]))
}

func (i *inspector) checkClient() {
	const check = "Claude Code"
	if lacking := i.client.lacks(); len(lacking) > 0 {
		i.Add(check, install.Note, "run claude update, then takeover install", "%s has no %s", i.client.Version, strings.Join(lacking, ", "))
		return
	}
	i.CheckVersion(check, i.client.Client, newestTested)
}

// checkSettings reports whether the files could be read. If not, what else is missing cannot be told.
func (i *inspector) checkSettings() bool {
	const check = "Settings"
	readable := true
	for _, path := range settingsFiles(i.dir) {
		settings, err := install.ReadJSON(path)
		if err != nil {
			readable = false
			i.Add(check, install.Problem, "repair the file; until then Claude Code ignores all of it", "%v", err)
		}
		if hasOriginalHook(settings) {
			i.Add(check, install.Problem, "remove that hook", "%s also runs takeover.sh, which marks the same handovers read", path)
		}
	}
	if path := hooksDisabledBy(i.dir); path != "" {
		i.Add(check, install.Problem, "remove disableAllHooks from that file", "%s turns all hooks off", path)
	}
	return readable
}

func (i *inspector) checkCommands() {
	const check = "Commands"
	var names []string
	for _, command := range templates.Commands() {
		name, own := command.Name, ""
		if !commandIsOurs(i.dir, name) {
			name, own = fullName(command), commandFiles(i.dir, name)[0]
		}
		files := commandFiles(i.dir, name)
		switch {
		case !commandIsOurs(i.dir, name):
			i.Add(check, install.Problem, "rename one of the two, then "+i.Repair, "%s and %s both hide our command", own, files[0])
		case len(files) == 0 && i.plugin == "" && own != "":
			i.Add(check, install.Problem, i.installBeside(command)+", which adds ours as /"+name, "%s hides our /%s", own, command.Name)
		case len(files) == 0 && i.plugin == "":
			i.Add(check, install.Problem, i.Repair, "/%s is missing", name)
		case len(files) > 0 && i.plugin != "":
			i.Add(check, install.Note, i.Repair+", which leaves it to the plugin", "/%s is in the plugin too", name)
		case len(files) > 0 && !install.Holds(files[0], command.Text):
			i.Add(check, install.Note, "to replace it, "+i.Repair, "%s differs from this version's", files[0])
		default:
			names = append(names, "/"+name)
		}
	}
	if len(names) > 0 {
		i.Add(check, install.OK, "", "%s", strings.Join(names, " and "))
	}
	missing := slices.DeleteFunc(allowRules(), func(rule string) bool {
		return slices.ContainsFunc(settingsFiles(i.dir), func(path string) bool { return allows(install.Peek(path), rule) })
	})
	if i.pluginRoot == "" && len(missing) > 0 {
		i.Add(check, install.Note, i.Repair, "without a rule for %s, Claude may ask before it reads a handover", strings.Join(missing, ", "))
	}
}

// installBeside names the install that sees the user's own command, which may be a project's.
func (i *inspector) installBeside(command templates.Command) string {
	if usersOwn("", command.Name) == "" {
		return "run takeover install --project"
	}
	return i.Repair
}

func (i *inspector) checkServers() {
	const check = install.WhatServer
	state, _ := stateFile()
	content, err := install.ReadJSON(state)
	switch name, program := registeredServer(content, i.dir); {
	case err != nil:
		i.Add(check, install.Problem, "repair the file", "%v", err)
	case name == "" && i.plugin != "":
		i.Add(check, install.OK, "", "from the plugin")
	case name == "" && serverEntry("", "").Servers(content).NameTaken():
		i.Add(check, install.Note, "rename it in "+state+", then "+i.Repair, "another server is called %s", install.Name)
	default:
		i.CheckServer(check, name, program, state)
	}
	if desktop, err := desktopFile(); err == nil {
		if name, program := serverEntry("", "").Servers(install.Peek(desktop)).Ours(); name != "" {
			i.CheckServer("Claude Desktop", name, program, desktop)
		}
	}
}
