package supervisor

import (
	"slices"
	"testing"
)

func TestChildEnvironment(t *testing.T) {
	got := childEnvironment([]string{
		"CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "MCP_CONNECTION_NONBLOCKING=true", "TAKEOVER_LAUNCH=outer",
		"COPY=Bearer xoxb-ours", "SLACK_BOT_TOKEN=xoxb-theirs", "CLAUDE_CONFIG_DIR=/c", "EMPTY=",
	}, []string{"xoxb-ours"})
	if want := []string{"SLACK_BOT_TOKEN=xoxb-theirs", "CLAUDE_CONFIG_DIR=/c", "EMPTY="}; !slices.Equal(got, want) {
		t.Errorf("environment = %q, want %q", got, want)
	}
}
