// Package agents lists the coding agents that takeover knows.
package agents

import (
	"takeover/internal/agent"
	"takeover/internal/agent/claude"
	"takeover/internal/agent/codex"
	"takeover/internal/agent/copilot"
)

// All returns them, the default first.
func All() []agent.Agent { return []agent.Agent{claude.New(), codex.New(), copilot.New()} }

// Named finds one by its name.
func Named(name string) (agent.Agent, bool) {
	for _, a := range All() {
		if a.Name == name {
			return a, true
		}
	}
	return agent.Agent{}, false
}
