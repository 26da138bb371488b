package hook

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/claude"
)

// Claude Code's side of the wire, written out here so that these tests do not share the product's idea of it.

const (
	sessionStart      = "SessionStart"
	userPromptSubmit  = "UserPromptSubmit"
	stop              = "Stop"
	stopFailure       = "StopFailure"
	preCompact        = "PreCompact"
	sessionEnd        = "SessionEnd"
	notification      = "Notification"
	permissionRequest = "PermissionRequest"
)

type Input struct {
	Event                string `json:"hook_event_name"`
	SessionID            string `json:"session_id"`
	PromptID             string `json:"prompt_id,omitempty"`
	AgentID              string `json:"agent_id,omitempty"`
	TranscriptPath       string `json:"transcript_path"`
	Cwd                  string `json:"cwd"`
	Source               string `json:"source,omitempty"`
	Reason               string `json:"reason,omitempty"`
	Prompt               string `json:"prompt,omitempty"`
	Trigger              string `json:"trigger,omitempty"`
	StopHookActive       bool   `json:"stop_hook_active,omitempty"`
	LastAssistantMessage string `json:"last_assistant_message,omitempty"`
	Error                string `json:"error,omitempty"`
	NotificationType     string `json:"notification_type,omitempty"`
}

type Output struct {
	SystemMessage string `json:"systemMessage"`
	Decision      string `json:"decision"`
	Reason        string `json:"reason"`
	Specific      struct {
		AdditionalContext string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`

	plain string // printed in place of JSON
}

func runAs(a agent.Agent, input []byte, start bool, now time.Time) (*bytes.Buffer, error) {
	var stdout bytes.Buffer
	return &stdout, Run(bytes.NewReader(input), &stdout, Options{Invocation: agent.Invocation{Env: os.Getenv, Start: start}, Agent: a, Now: now})
}

func runClaude(input string, start bool) (*bytes.Buffer, error) {
	return runAs(claude.New(), []byte(input), start, time.Now())
}

const standInVariable = "TEST_AS_CLIENT"

// standIn returns a process that lives until it is killed, or the tests end.
func standIn() (*exec.Cmd, error) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), standInVariable+"=1")
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return cmd, cmd.Start()
}

func TestMain(m *testing.M) {
	if os.Getenv(standInVariable) != "" {
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	os.Args[0], _ = os.Executable() // tests change folder
	m.Run()
}
