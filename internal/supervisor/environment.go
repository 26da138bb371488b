package supervisor

import (
	"slices"
	"strings"

	"takeover/internal/events"
)

// childEnvironment is env without our secrets, under whatever name, and without
// the marks of a Claude Code session above us, with which the client saves no transcript.
func childEnvironment(env, secrets []string) []string {
	nested := slices.Contains(env, "CLAUDECODE=1")
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		switch name {
		case events.TagVariable, "TAKEOVER_SLACK_BOT_TOKEN", "TAKEOVER_SLACK_APP_TOKEN",
			"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_CHILD_NOTES_DIR",
			"CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN",
			"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_SESSION_ID", "CLAUDE_ENV_FILE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR":
			return true
		case "AI_AGENT", "MCP_CONNECTION_NONBLOCKING": // a person may have set these
			return nested
		}
		return slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(value, secret) })
	})
}
