// Package copilot is Copilot CLI behind the agent seam.
package copilot

import (
	"os"
	"path/filepath"

	"takeover/internal/agent"
)

// New returns the agent.
func New() agent.Agent {
	return agent.Agent{Name: agentName, Title: "Copilot CLI", Hooks: hooks{}, Setup: setup{}}
}

// Dir returns the client's own folder.
func Dir() (string, error) {
	if dir := os.Getenv("COPILOT_HOME"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".copilot"), err
}

const agentName = "copilot"
