package logtext

import (
	"strings"

	"takeover/internal/text"
)

// UsersWords joins the text blocks of a message, without what a client added to them.
func UsersWords(texts ...string) string {
	var kept []string
	for _, s := range texts {
		if s = withoutMarkup(s); s != "" {
			kept = append(kept, markPastes(s))
		}
	}
	return strings.Join(kept, "\n\n")
}

// markPastes puts the tags around pasted text into words, since it matters whose text is whose.
func markPastes(s string) string {
	var out strings.Builder
	for {
		head, rest, opened := strings.Cut(s, `<pasted_content id="`)
		id := Identifier(rest)
		paste, tail, closed := strings.Cut(strings.TrimPrefix(rest, id+`">`), `</pasted_content id="`+id+`">`)
		if !opened || !closed {
			return out.String() + s
		}
		out.WriteString(head + "[pasted content, id " + id + "]" + paste + "[end of paste]")
		s = tail
	}
}

// withoutMarkup strips a client's elements. Any other markup is the user's own.
func withoutMarkup(s string) string {
	s = strings.TrimSpace(WithoutElement(s, "system-reminder"))
	for strings.HasPrefix(s, "<") {
		name := Identifier(s[1:])
		if !isClientElement(name) {
			break
		}
		_, rest, closed := strings.Cut(s, "</"+name)
		if !closed {
			break
		}
		s = strings.TrimSpace(text.After(rest, ">"))
	}
	return s
}

func isClientElement(name string) bool {
	return text.HasAnyPrefix(name, "ide_", "command-", "local-command", "bash-", "task-notification", "teammate-message",
		"agent-message", "cross-session-message",
		"user-memory-input", "user-prompt-submit-hook", "session-start-hook", "post-tool-use-hook", "system_", "system-",
		"environment_context", "user_instructions", "user_shell_command", "user_action", "turn_aborted", "permissions",
		"subagent_notification", "collaboration_mode", "skill", "apps_instructions", "recommended_plugins", "goal_context",
		"codex_", "hook_prompt")
}

// WithoutElement removes every closed element of that name.
func WithoutElement(s, name string) string {
	if !strings.Contains(s, "<"+name) {
		return s
	}
	opening, closing := "<"+name+">", "</"+name+">"
	var out strings.Builder
	for {
		head, rest, opened := strings.Cut(s, opening)
		_, tail, closed := strings.Cut(rest, closing)
		if !opened || !closed {
			return out.String() + s
		}
		out.WriteString(head)
		s = tail
	}
}

// Element returns the content of the first element of that name.
func Element(s, name string) string {
	content, _, _ := strings.Cut(text.After(s, "<"+name+">"), "</"+name+">")
	return strings.TrimSpace(content)
}
