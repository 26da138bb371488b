package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/agent"
	"takeover/internal/events"
	"takeover/internal/process"
	"takeover/internal/session"
	"takeover/internal/text"
)

// The events that takeover listens to.
const (
	sessionStart      = "SessionStart"
	userPromptSubmit  = "UserPromptSubmit"
	stop              = "Stop"
	stopFailure       = "StopFailure"
	preCompact        = "PreCompact"
	postCompact       = "PostCompact"
	sessionEnd        = "SessionEnd"
	notification      = "Notification"
	permissionRequest = "PermissionRequest"
)

// hookInput is what Claude Code sends a hook. Every field is optional.
type hookInput struct {
	Event            string          `json:"hook_event_name"`
	Session          string          `json:"session_id"`
	PromptID         string          `json:"prompt_id"`
	AgentID          string          `json:"agent_id"`
	Transcript       string          `json:"transcript_path"`
	Cwd              string          `json:"cwd"`
	Source           session.Source  `json:"source"`
	Model            string          `json:"model"`
	Reason           string          `json:"reason"`
	Prompt           string          `json:"prompt"`
	Trigger          string          `json:"trigger"`
	StopHookActive   bool            `json:"stop_hook_active"`
	Reply            string          `json:"last_assistant_message"`
	BackgroundTasks  []struct{}      `json:"background_tasks"`
	Error            string          `json:"error"`
	ErrorDetails     string          `json:"error_details"`
	NotificationType string          `json:"notification_type"`
	Message          string          `json:"message"`
	ToolName         string          `json:"tool_name"`
	ToolInput        json.RawMessage `json:"tool_input"`
	ContextWindow    struct {
		Size int `json:"context_window_size"`
	} `json:"context_window"`

	// Only other clients send these.
	Timestamp     json.RawMessage `json:"timestamp"`
	CursorVersion string          `json:"cursor_version"`
}

// Decode reads a hook's input. With an error, the call still serves to Encode a notice.
func (hooks) Decode(input []byte, how agent.Invocation) (agent.Call, error) {
	var in hookInput
	err := agent.ReadInput(input, &in)
	if how.Start {
		in.Event = cmp.Or(in.Event, sessionStart)
	}
	launch := how.Env("CLAUDE_PROJECT_DIR")
	folder := cmp.Or(launch, in.Cwd, ".")
	if in.isFromAnotherClient(how.Env) || how.Plugin && hooksInSettings(folder, in.Event) {
		return agent.Call{Ignore: true}, nil
	}
	client := clientProcess(how.Env)
	call := agent.Call{
		Session: in.Session, Log: in.Transcript, Launch: launch, Cwd: in.Cwd, Model: in.Model,
		Client: client, Unattended: in.isUnattended(how.Env, client), Subagent: in.AgentID != "",
		Prompt: in.Prompt, Reply: in.Reply, Window: in.ContextWindow.Size, Logged: in.logged(),
	}
	call.Logged.PID = call.Client.PID
	if err == nil && in.Event == "" {
		err = agent.ErrNoEvent
	}
	if err != nil {
		return call, err
	}
	call.Event = in.event()
	if command, name, argument := agent.TypedCommand(in.Prompt, "/"); command != "" && commandIsOurs(folder, name) {
		call.Command, call.Argument = command, argument
	}
	if in.Event == permissionRequest {
		call.Permission = &agent.Permission{Tool: in.ToolName, Input: in.ToolInput}
	}
	if call.Kind == session.Started {
		call.Warning = exposeProgram(how.Env)
	}
	return call, nil
}

func (in hookInput) event() session.Event {
	if in.AgentID != "" && in.Event != permissionRequest && in.Event != notification {
		return session.Event{} // it has its parent's session ID, but only its dialogs are the parent's affair
	}
	switch in.Event {
	case sessionStart:
		return session.Event{Kind: session.Started, Source: cmp.Or(in.Source, session.Startup)}
	case userPromptSubmit:
		return session.Event{Kind: session.Prompted, Turn: in.PromptID, Automatic: isMachineMade(in.Prompt)}
	case stop:
		return session.Event{Kind: session.Replied, Turn: in.PromptID, Continued: in.StopHookActive, Background: len(in.BackgroundTasks) > 0}
	case stopFailure:
		return session.Event{Kind: session.APIFailed, Turn: in.PromptID, Failure: cmp.Or(in.Error, "unknown")}
	case preCompact:
		return session.Event{Kind: session.Compacting, Automatic: in.Trigger == "auto"}
	case sessionEnd:
		if next := session.Source(in.Reason); next == session.Clear || next == session.Resume {
			return session.Event{Kind: session.Exited, Source: next}
		}
		return session.Event{Kind: session.Exited}
	case permissionRequest:
		return session.Event{Kind: session.Asking}
	case notification:
		switch in.NotificationType {
		case "idle_prompt":
			return session.Event{Kind: session.Resting}
		case "", "permission_prompt", "elicitation_dialog", "elicitation_url_dialog", "agent_needs_input":
			return session.Event{Kind: session.Asking}
		}
	}
	return session.Event{}
}

func (in hookInput) logged() events.Event {
	return events.Event{
		Name: in.Event, SessionID: in.Session, Source: string(in.Source), Reason: in.Reason,
		Error: in.Error, ErrorDetails: in.ErrorDetails, NotificationType: in.NotificationType, Message: in.Message,
		Trigger: in.Trigger, ToolName: in.ToolName, Cwd: in.Cwd, TranscriptPath: in.Transcript,
	}
}

// isFromAnotherClient tells the clients that borrow Claude Code's hooks: Cursor, Copilot CLI, Gemini CLI,
// and Codex with the plugin. A variable alone proves nothing, as a Claude Code that they start inherits it.
func (in hookInput) isFromAnotherClient(env agent.Env) bool {
	return in.CursorVersion != "" ||
		in.Timestamp != nil && env("COPILOT_CLI")+env("GEMINI_SESSION_ID") != "" ||
		strings.HasPrefix(filepath.Base(in.Transcript), "rollout-")
}

// isUnattended trusts the client's own sign only at a launch: the left arrow moves a
// conversation to a process that has it, and the person comes back to that one.
func (in hookInput) isUnattended(env agent.Env, client process.Process) bool {
	launching := in.Event == sessionStart && cmp.Or(in.Source, session.Startup) == session.Startup
	return strings.HasPrefix(env("CLAUDE_CODE_ENTRYPOINT"), "sdk-") || launching && env("CLAUDE_CODE_SESSION_ATTENDED") == "0" && !isParkedJob(client.PID) ||
		in.Event == sessionStart && printsOnce(process.Arguments(client.PID))
}

// printsOnce tells `claude -p`, which under an editor's entrypoint can pass for attended, from
// the editor's own client, which may have that flag too but is fed a stream.
func printsOnce(args []string) bool {
	return (slices.Contains(args, "-p") || slices.Contains(args, "--print")) &&
		!slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--input-format") })
}

// isMachineMade knows the tags in which the client wraps what its tasks and other agents say.
func isMachineMade(prompt string) bool {
	return text.HasAnyPrefix(strings.TrimSpace(prompt), "<task-notification", "<teammate-message", "<agent-message", "<cross-session-message")
}
