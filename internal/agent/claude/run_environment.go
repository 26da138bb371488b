package claude

import (
	"errors"
	"os/exec"
	"slices"
	"strings"

	"takeover/internal/agent"
)

const jobVariable = "CLAUDE_JOB_DIR"

// FindProgram returns the path of the client.
func FindProgram() (string, error) {
	path, err := exec.LookPath("claude")
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("claude is not on your PATH; install Claude Code first")
	}
	return path, err
}

// OwnEnvironment is env without the marks of a session above us, with which the client saves no transcript.
func OwnEnvironment(env []string) []string {
	nested := slices.Contains(env, "CLAUDECODE=1")
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		switch name, _, _ := strings.Cut(pair, "="); name {
		case "CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_CHILD_NOTES_DIR", jobVariable,
			"CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN",
			"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_SESSION_ID", "CLAUDE_ENV_FILE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR":
			return true
		case "AI_AGENT", "MCP_CONNECTION_NONBLOCKING": // a person may have set these
			return nested
		}
		return false
	})
}

// InBackground reports whether a background job runs us. Its environment is that
// of whichever client started the daemon, and says nothing of whose conversation it has.
func InBackground(env agent.Env) bool { return env(jobVariable) != "" }
