// Package copilot is Copilot CLI behind the agent seam: its logs, its hooks and its set-up.
package copilot

import "takeover/internal/agent"

const agentName = "copilot"

// New returns the agent.
func New() agent.Agent {
	return agent.Agent{Name: agentName, Title: "Copilot CLI", Logs: logs{}, Hooks: hooks{}, Setup: setup{}}
}

// ownDir returns the path of elem inside the client's own folder.
func ownDir(elem ...string) (string, error) { return agent.Dir("COPILOT_HOME", ".copilot", elem...) }
