// Package codex is Codex behind the agent seam: its logs, its hooks and its set-up.
package codex

import "takeover/internal/agent"

const agentName = "codex"

// New returns the agent.
func New() agent.Agent {
	return agent.Agent{Name: agentName, Title: "Codex", Logs: logs{}, Hooks: hooks{}, Setup: setup{}}
}

// ownDir returns the path of elem inside the client's own folder.
func ownDir(elem ...string) (string, error) { return agent.Dir("CODEX_HOME", ".codex", elem...) }
