package install

import (
	"maps"
	"slices"

	"takeover/internal/install/jsonedit"
)

// ServerCommand is the subcommand that serves MCP.
const ServerCommand = "mcp"

// ReadOnlyTools are the MCP tools that need no permission: they change nothing, and see one repository.
func ReadOnlyTools() []string { return []string{"handover_search", "handover_show"} }

// Server is a stdio MCP server, as the clients spell it.
type Server struct {
	Type    string            `json:"type,omitempty" toml:"-"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty" toml:"-"`
	Tools   []string          `json:"tools,omitempty" toml:"-"`
}

// OurServer returns the server that runs program.
func OurServer(program string) Server { return Server{Command: program, Args: []string{ServerCommand}} }

// Servers are those that a file lists, by name.
type Servers map[string]Server

// Ours finds our server under any name: people who come from another
// handoff server keep its name and change only the command.
func (s Servers) Ours() (name, program string) {
	for _, name := range append([]string{Name}, slices.Sorted(maps.Keys(s))...) {
		if server := s[name]; isTakeover(server.Command) && slices.Contains(server.Args, ServerCommand) {
			return name, server.Command
		}
	}
	return "", ""
}

// NameTaken reports whether someone else's server has our name, and ours has no other.
func (s Servers) NameTaken() bool {
	name, _ := s.Ours()
	_, exists := s[Name]
	return name == "" && exists
}

// Admits reports whether ours may be registered among the servers in path. If not, it notes why.
func (s Servers) Admits(p *Plan, path string) bool {
	switch name, _ := s.Ours(); {
	case s.NameTaken():
		p.Note("Another MCP server is called %s in %s, so ours was not registered.", Name, path)
	case name != "" && name != Name:
		p.Note("Your MCP server %q already runs takeover, so no second one was registered.", name)
	default:
		return true
	}
	return false
}

// NoteLeft tells of a server that runs takeover under the user's own name for it, which uninstall leaves.
func (s Servers) NoteLeft(p *Plan, path string) {
	if name, _ := s.Ours(); name != "" && name != Name {
		p.Note("Your own MCP server %q runs takeover and was left in %s.", name, path)
	}
}

// ServerEntry is our part of a JSON file that lists MCP servers.
type ServerEntry struct {
	Server Server
	Within []string // the keys above mcpServers, if any
}

func (e ServerEntry) path() []string { return append(slices.Clone(e.Within), "mcpServers") }

// Servers lists those in a file.
func (e ServerEntry) Servers(root jsonedit.Node) Servers {
	list, servers := root.Get(e.path()...), Servers{}
	for _, name := range list.Keys() {
		var server Server
		list.Get(name).Decode(&server) // what does not fit stays empty
		servers[name] = server
	}
	return servers
}

// Present reports whether ours is there under our name.
func (e ServerEntry) Present(root jsonedit.Node) bool {
	name, _ := e.Servers(root).Ours()
	return name == Name
}

// Add changes only the command of an entry that is there, so its env and flags survive an upgrade.
func (e ServerEntry) Add(root, _ jsonedit.Node) error {
	servers := e.Servers(root)
	name, program := servers.Ours()
	if name == Name && program != e.Server.Command {
		root.Get(e.path()...).Get(Name).Set("command", e.Server.Command)
	}
	if name != "" || servers.NameTaken() {
		return nil
	}
	list, err := root.Object(e.path()...)
	if err == nil {
		list.Set(Name, e.Server)
	}
	return err
}

// Remove undoes Add.
func (e ServerEntry) Remove(root, original jsonedit.Node) {
	if e.Present(root) {
		root.Get(e.path()...).Delete(Name)
		root.Prune(original, e.path()...)
	}
}
