// Package agents lists the coding agents that takeover knows. It stores nothing.
package agents

import (
	"errors"

	"takeover/internal/agent"
	"takeover/internal/agent/claude"
	"takeover/internal/agent/codex"
	"takeover/internal/agent/copilot"
	"takeover/internal/conversation"
)

// All returns every agent, Claude Code first.
func All() []agent.Agent { return []agent.Agent{claude.New(), codex.New(), copilot.New()} }

// Named returns the agent of that name.
func Named(name string) (agent.Agent, bool) {
	for _, a := range All() {
		if a.Name == name {
			return a, true
		}
	}
	return agent.Agent{}, false
}

// ForLog returns the agent that wrote a log, or says why the file is no transcript.
func ForLog(path string) (agent.Agent, error) {
	opening := conversation.Opening(path)
	for _, a := range All() {
		if conversation.Knows(a.Logs, opening) {
			return a, nil
		}
	}
	// The first line may be damaged, or of a new kind. Each wrong guess now reads far into the log.
	var failure error
	for _, a := range All() {
		_, err := conversation.Peek(a.Logs, path)
		if err == nil {
			return a, nil
		}
		if failure == nil || errors.Is(err, conversation.ErrUnknownFormat) {
			failure = err
		}
	}
	return agent.Agent{}, failure
}
