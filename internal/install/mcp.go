package install

import (
	"path/filepath"
	"slices"

	"takeover/internal/install/jsonedit"
)

const mcpCommand = "mcp"

// PluginServerCommand is the subcommand that the plugin starts as its MCP server.
const PluginServerCommand = "plugin-mcp"

// Server is a stdio MCP server, as Claude Code and Claude Desktop both spell it.
type Server struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
}

// mcpEntry is our part of a file that lists MCP servers.
type mcpEntry struct {
	program string
	project string // empty for every project
	env     map[string]string
}

func (e mcpEntry) path() []string {
	if e.project == "" {
		return []string{"mcpServers"}
	}
	return []string{"projects", filepath.ToSlash(e.project), "mcpServers"}
}

func (e mcpEntry) servers(root jsonedit.Node) jsonedit.Node { return root.Get(e.path()...) }

// serverProgram returns the takeover binary that server runs, or "" if it is someone else's.
func serverProgram(server jsonedit.Node) string {
	program := server.Get("command").Text()
	if isTakeover(program) && slices.ContainsFunc(server.Get("args").Items(), func(arg jsonedit.Node) bool { return arg.Text() == mcpCommand }) {
		return program
	}
	return ""
}

// running finds our server under any name: people who come from another
// handoff server keep its name and change only the command.
func (e mcpEntry) running(root jsonedit.Node) (name, program string) {
	servers := e.servers(root)
	for _, name := range append([]string{Name}, servers.Keys()...) {
		if program := serverProgram(servers.Get(name)); program != "" {
			return name, program
		}
	}
	return "", ""
}

func (e mcpEntry) present(root jsonedit.Node) bool {
	return serverProgram(e.servers(root).Get(Name)) != ""
}

func (e mcpEntry) nameTaken(root jsonedit.Node) bool {
	name, _ := e.running(root)
	return name == "" && e.servers(root).Get(Name).Exists()
}

// add changes only the command of an entry that is there, so its env and flags survive an upgrade.
func (e mcpEntry) add(root, _ jsonedit.Node) error {
	name, program := e.running(root)
	if name == Name && program != e.program {
		e.servers(root).Get(Name).Set("command", e.program)
	}
	if name != "" || e.nameTaken(root) {
		return nil
	}
	servers, err := root.Object(e.path()...)
	if err == nil {
		servers.Set(Name, Server{Command: e.program, Args: []string{mcpCommand}, Env: e.env})
	}
	return err
}

func (e mcpEntry) remove(root, original jsonedit.Node) {
	if e.present(root) {
		e.servers(root).Delete(Name)
		root.Prune(original, e.path()...)
	}
}

// registeredServer returns the name and binary of the takeover server that a session in dir gets outside the plugin.
func registeredServer(state jsonedit.Node, dir string) (name, program string) {
	if dir != "" {
		if name, program = (mcpEntry{project: projectRoot(dir)}).running(state); name != "" {
			return name, program
		}
	}
	return mcpEntry{}.running(state)
}

// ServerInSettings reports whether a session started in projectDir has the MCP
// server without the plugin. If so, the plugin's server must offer no tools.
func ServerInSettings(projectDir string) bool {
	path, _ := claudeStateFile() // with no such file, there is no server
	_, program := registeredServer(peek(path), projectDir)
	_, err := locate(program)
	return err == nil
}
