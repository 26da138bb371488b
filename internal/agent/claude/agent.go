// Package claude is Claude Code behind the agent seam.
package claude

import "takeover/internal/agent"

// New returns the agent.
func New() agent.Agent {
	return agent.Agent{Name: agentName, Title: "Claude Code", Hooks: hooks{}, Setup: setup{}}
}

const agentName = "claude"
