package install

import (
	"slices"
	"strings"
)

const startEvent = "SessionStart"

// The subcommands that hooks run.
const (
	startCommand = "session-start"
	eventCommand = "hook"
)

// Hook is one event that takeover listens to.
type Hook struct {
	Event   string
	Command string
	Timeout int     // seconds
	since   version // the first Claude Code that knows Event
}

// Hooks lists what install and the plugin register.
func Hooks() []Hook {
	return []Hook{
		{startEvent, startCommand, 15, version{1, 0, 62}},
		{"UserPromptSubmit", eventCommand, 10, version{1, 0, 54}},
		{"Stop", eventCommand, 15, version{1, 0, 38}},
		{"StopFailure", eventCommand, 15, version{2, 1, 78}},
		{"PreCompact", eventCommand, 15, version{1, 0, 48}},
		{"PostCompact", eventCommand, 15, version{2, 1, 76}},
		{"SessionEnd", eventCommand, 10, version{1, 0, 85}},
		{"Notification", eventCommand, 10, version{1, 0, 38}},
		{"PermissionRequest", eventCommand, 3600, version{2, 0, 45}}, // may wait for an answer from Slack
	}
}

// Group is an element of an event's list in Claude Code's settings.
type Group struct {
	Hooks []Handler `json:"hooks"`
}

// Handler is a program that Claude Code runs. Without Args, Command goes through a shell.
type Handler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	Timeout float64  `json:"timeout,omitempty"`
}

func (h Hook) handler(program string, c client) Handler {
	handler := Handler{Type: "command", Command: program, Args: []string{h.Command}, Timeout: float64(h.Timeout)}
	if !c.runsWithoutShell() {
		handler.Command, handler.Args = ShellQuote(program)+" "+h.Command, nil
	}
	return handler
}

func (h Handler) equal(other Handler) bool {
	return h.Type == other.Type && h.Command == other.Command && slices.Equal(h.Args, other.Args) && h.Timeout == other.Timeout
}

// program returns the takeover binary that h runs, or "" if h is someone else's.
func (h Handler) program() string {
	words := append([]string{h.Command}, h.Args...)
	if h.Args == nil {
		words = shellWords(h.Command)
	}
	if len(words) != 2 || !isTakeover(words[0]) || words[1] != startCommand && words[1] != eventCommand {
		return ""
	}
	return words[0]
}

// ShellQuote spells word so that a POSIX shell reads it as one word.
func ShellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:+"
	if strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// shellWords splits a simple command. It returns nil for a pipeline, a list or an open quote.
func shellWords(command string) []string {
	var words []string
	var word strings.Builder
	var quote rune
	escaped := false
	for _, r := range command + " " {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '\'' || r == '"':
			quote = r
		case r == '\\':
			escaped = true
		case strings.ContainsRune(";&|<>`(\n", r):
			return nil
		case r != ' ' && r != '\t':
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	if word.Len() > 0 {
		return nil
	}
	return words
}
