// Package claude is Claude Code behind the agent seam: its logs, its hooks and its set-up.
package claude

import "takeover/internal/agent"

const agentName = "claude"

// New returns the agent.
func New() agent.Agent {
	return agent.Agent{Name: agentName, Title: "Claude Code", Logs: logs{}, Hooks: hooks{}, Setup: setup{}}
}

// Dir returns the path of elem inside the client's own folder.
func Dir(elem ...string) (string, error) { return agent.Dir("CLAUDE_CONFIG_DIR", ".claude", elem...) }
