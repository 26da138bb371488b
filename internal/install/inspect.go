package install

import (
	"fmt"
	"slices"
	"strings"

	"takeover/internal/text"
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

// Inspection is what Claude Code's files say about takeover.
type Inspection struct {
	Findings []Finding
	// Start is the hook that a new session runs. It has no Command if there is none that could run.
	Start Handler
	// PluginRoot is the plugin's folder, if Start is the plugin's.
	PluginRoot string
}

type inspector struct {
	Inspection
	dir, program string
	client       client
	plugin       string
	reinstall    string // the advice that rewrites the install in use
}

// Inspect checks the set-up that a session started in dir would get. program is the running binary.
func Inspect(dir, program string) Inspection {
	i := &inspector{dir: dir, program: program, client: findClient(), plugin: enabledPlugin(dir), reinstall: "run takeover install"}
	if _, err := userScope(); err != nil {
		i.add("Claude Code", Problem, "set HOME or CLAUDE_CONFIG_DIR", "%v", err)
		return i.Inspection
	}
	if i.onlyInProject() {
		i.reinstall += " --project"
	}
	i.checkClient()
	if i.checkSettings() && i.checkHooks() {
		i.checkCommands()
		i.checkServers()
	}
	return i.Inspection
}

func (i *inspector) add(check string, status Status, fix, format string, args ...any) {
	i.Findings = append(i.Findings, Finding{check, status, fmt.Sprintf(format, args...), fix})
}

func (i *inspector) onlyInProject() bool {
	files := settingsFiles(i.dir)
	return !(hookSettings{}).present(peek(files[0])) && (hookSettings{}).present(peek(files[len(files)-1]))
}

func (i *inspector) checkClient() {
	const check = "Claude Code"
	switch lacking := i.client.lacks(); {
	case i.client.unknown != nil:
		i.add(check, Note, "", "%v, so its version was not checked", i.client.unknown)
	case len(lacking) > 0:
		i.add(check, Note, "run claude update, then takeover install", "%s has no %s", i.client.version, strings.Join(lacking, ", "))
	default:
		i.add(check, OK, "", "%s", i.client.version)
	}
}

// checkSettings reports whether the files could be read. If not, what else is missing cannot be told.
func (i *inspector) checkSettings() bool {
	const check = "Settings"
	readable := true
	for _, path := range settingsFiles(i.dir) {
		settings, err := readJSON(path)
		if err != nil {
			readable = false
			i.add(check, Problem, "repair the file; until then Claude Code ignores all of it", "%v", err)
		}
		if hasOriginalHook(settings) {
			i.add(check, Problem, "remove that hook", "%s also runs takeover.sh, which marks the same handovers read", path)
		}
	}
	if path := hooksDisabledBy(i.dir); path != "" {
		i.add(check, Problem, "remove disableAllHooks from that file", "%s turns all hooks off", path)
	}
	return readable
}

func (i *inspector) checkCommands() {
	const check = "Commands"
	var names []string
	for _, command := range Commands() {
		name, own := command.Name, ""
		if !CommandIsOurs(i.dir, name) {
			name, own = command.fullName(), commandFiles(i.dir, name)[0]
		}
		files := commandFiles(i.dir, name)
		switch {
		case !CommandIsOurs(i.dir, name):
			i.add(check, Problem, "rename one of the two, then "+i.reinstall, "%s and %s both hide our command", own, files[0])
		case len(files) == 0 && i.plugin == "" && own != "":
			i.add(check, Problem, i.installBeside(command)+", which adds ours as /"+name, "%s hides our /%s", own, command.Name)
		case len(files) == 0 && i.plugin == "":
			i.add(check, Problem, i.reinstall, "/%s is missing", name)
		case len(files) > 0 && i.plugin != "":
			i.add(check, Note, i.reinstall+", which leaves it to the plugin", "/%s is in the plugin too", name)
		case len(files) > 0 && !holds(files[0], command.Text):
			i.add(check, Note, "to replace it, "+i.reinstall, "%s differs from this version's", files[0])
		default:
			names = append(names, "/"+name)
		}
	}
	if len(names) > 0 {
		i.add(check, OK, "", "%s", strings.Join(names, " and "))
	}
	if i.PluginRoot == "" && !slices.ContainsFunc(settingsFiles(i.dir), func(path string) bool { return hasAllowRule(peek(path)) }) {
		i.add(check, Note, i.reinstall, "without the rule %s, Claude may ask before it reads a handover", allowRule)
	}
}

// installBeside names the install that sees the user's own command, which may be a project's.
func (i *inspector) installBeside(command Command) string {
	if usersOwn("", command.Name) == "" {
		return "run takeover install --project"
	}
	return i.reinstall
}

func holds(path, want string) bool {
	data, _ := readFile(path)
	content, _ := text.Decode(data)
	return strings.ReplaceAll(content, "\r\n", "\n") == strings.ReplaceAll(want, "\r\n", "\n")
}

func (i *inspector) checkServers() {
	const check = "MCP server"
	state, _ := claudeStateFile()
	content, err := readJSON(state)
	switch name, program := registeredServer(content, i.dir); {
	case err != nil:
		i.add(check, Problem, "repair the file", "%v", err)
	case name != "":
		i.checkServer(check, name, program, state)
	case i.plugin != "":
		i.add(check, OK, "", "from the plugin")
	case (mcpEntry{}).nameTaken(content):
		i.add(check, Note, "rename it in "+state+", then "+i.reinstall, "another server is called %s", Name)
	default:
		i.add(check, Note, "for the handoff tools, "+i.reinstall, "not registered")
	}
	if desktop, err := desktopFile(); err == nil {
		if name, program := (mcpEntry{}).running(peek(desktop)); name != "" {
			i.checkServer("Claude Desktop", name, program, desktop)
		}
	}
}

func (i *inspector) checkServer(check, name, program, file string) {
	fix := i.reinstall
	if name != Name {
		fix = "change its command in " + file + " to " + i.program
	}
	if _, err := locate(program); err != nil {
		i.add(check, Problem, fix, "%s runs %s, which is gone or cannot be run", name, program)
		return
	}
	i.add(check, OK, "", "%s in %s", name, file)
}
