// Package codex is Codex behind the agent seam.
package codex

import (
	"os"
	"path/filepath"

	"takeover/internal/agent"
)

// New returns the agent.
func New() agent.Agent {
	return agent.Agent{Name: agentName, Title: "Codex", Hooks: hooks{}, Setup: setup{}}
}

// Dir returns the client's own folder.
func Dir() (string, error) {
	if dir := os.Getenv("CODEX_HOME"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".codex"), err
}

const agentName = "codex"
