package agents

import (
	"slices"

	"takeover/internal/agent"
)

// Default returns the agent that is meant where none is named.
func Default() agent.Agent { return All()[0] }

// Active lists those in which a conversation started in dir has our hooks. It starts no process.
func Active(dir string) []agent.Agent {
	return slices.DeleteFunc(All(), func(a agent.Agent) bool { return !a.Setup.Active(dir) })
}
