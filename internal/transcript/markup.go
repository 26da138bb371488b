package transcript

import "strings"

// usersWords joins the text blocks of a message, without what a client added to them.
func usersWords(texts []string) string {
	var kept []string
	for _, s := range texts {
		if s = withoutMarkup(s); s != "" && !isClientText(s) {
			kept = append(kept, markPastes(s))
		}
	}
	return strings.Join(kept, "\n\n")
}

// isClientText knows what is sent in the user's name with no element around it.
// The records of the queue, and those of some versions, do not give its origin.
func isClientText(s string) bool {
	return hasAnyPrefix(s, "Base directory for this skill", "Caveat: The messages below",
		"Another Claude session sent a message:\n", "[Cross-session idle notice]", "Your claude.ai usage limit has reset.")
}

// markPastes puts the tags around pasted text into words, since it matters whose text is whose.
func markPastes(s string) string {
	var out strings.Builder
	for {
		head, rest, opened := strings.Cut(s, `<pasted_content id="`)
		id := identifier(rest)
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
	s = strings.TrimSpace(withoutElement(s, "system-reminder"))
	for strings.HasPrefix(s, "<") {
		name := identifier(s[1:])
		if !isClientElement(name) {
			break
		}
		_, rest, closed := strings.Cut(s, "</"+name)
		if !closed {
			break
		}
		s = strings.TrimSpace(after(rest, ">"))
	}
	return s
}

func isClientElement(name string) bool {
	return hasAnyPrefix(name, "ide_", "command-", "local-command", "bash-", "task-notification", "teammate-message",
		"agent-message", "cross-session-message",
		"user-memory-input", "user-prompt-submit-hook", "session-start-hook", "post-tool-use-hook", "system_", "system-",
		// Codex
		"environment_context", "user_instructions", "user_shell_command", "user_action", "turn_aborted", "permissions",
		"subagent_notification", "collaboration_mode", "skill", "apps_instructions", "recommended_plugins", "goal_context",
		"codex_", "hook_prompt")
}

// withoutElement removes every closed element of that name.
func withoutElement(s, name string) string {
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

// element returns the content of the first element of that name.
func element(s, name string) string {
	content, _, _ := strings.Cut(after(s, "<"+name+">"), "</"+name+">")
	return strings.TrimSpace(content)
}

// isClientCommand knows the slash commands that steer Claude Code and ask nothing
// of the model. Others are found out by the client's answering them.
func isClientCommand(name string) bool {
	switch name {
	case "add-dir", "agents", "branch", "btw", "bug", "clear", "color", "compact", "config", "context", "copy", "cost",
		"doctor", "effort", "exit", "export", "fast", "feedback", "fork", "help", "hooks", "ide", "login", "logout", "mcp",
		"memory", "model", "output-style", "permissions", "plugin", "plugins", "quit", "reload-plugins", "rename", "resume",
		"rewind", "sandbox", "skills", "stats", "status", "tasks", "theme", "usage", "vim":
		return true
	}
	return false
}
