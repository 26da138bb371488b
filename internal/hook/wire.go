package hook

import (
	"encoding/json"
	"io"
	"strings"

	"takeover/internal/brief"
	"takeover/internal/events"
	"takeover/internal/text"
)

// The events that takeover acts on.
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

// Input is what Claude Code sends a hook. Every field is optional.
type Input struct {
	Event                string          `json:"hook_event_name"`
	SessionID            string          `json:"session_id"`
	PromptID             string          `json:"prompt_id"`
	AgentID              string          `json:"agent_id"`
	TranscriptPath       string          `json:"transcript_path"`
	Cwd                  string          `json:"cwd"`
	Source               string          `json:"source"`
	Model                string          `json:"model"`
	Reason               string          `json:"reason"`
	Prompt               string          `json:"prompt"`
	Trigger              string          `json:"trigger"`
	StopHookActive       bool            `json:"stop_hook_active"`
	LastAssistantMessage string          `json:"last_assistant_message"`
	BackgroundTasks      json.RawMessage `json:"background_tasks"`
	Error                string          `json:"error"`
	ErrorDetails         string          `json:"error_details"`
	NotificationType     string          `json:"notification_type"`
	Message              string          `json:"message"`
	ToolName             string          `json:"tool_name"`
	ToolInput            json.RawMessage `json:"tool_input"`

	PID      int  `json:"-"` // of the client
	Headless bool `json:"-"` // the client has no terminal
}

// event is what the log keeps of the input.
func (in Input) event() events.Event {
	return events.Event{
		Name: in.Event, SessionID: in.SessionID, Source: in.Source, Reason: in.Reason,
		Error: in.Error, ErrorDetails: in.ErrorDetails, NotificationType: in.NotificationType, Message: in.Message,
		Trigger: in.Trigger, ToolName: in.ToolName, Cwd: in.Cwd, TranscriptPath: in.TranscriptPath, PID: in.PID,
	}
}

// Output is a hook's answer.
type Output struct {
	SystemMessage string   `json:"systemMessage,omitempty"` // for the person
	Decision      string   `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
	Specific      Specific `json:"hookSpecificOutput,omitzero"`

	plain string // printed in place of JSON
}

// Specific is the part of an answer that depends on the event.
type Specific struct {
	Event             string      `json:"hookEventName"`
	AdditionalContext string      `json:"additionalContext,omitempty"` // for the model
	Permission        *Permission `json:"decision,omitempty"`
}

// Permission answers a PermissionRequest.
type Permission struct {
	Behavior     string          `json:"behavior"`
	Message      string          `json:"message,omitempty"`
	UpdatedInput json.RawMessage `json:"updatedInput,omitempty"`
}

// tell adds a line for the person. Outside text in it must already be printable.
func (o *Output) tell(message string) {
	if message != "" {
		o.SystemMessage = strings.TrimPrefix(o.SystemMessage+"\n"+message, "\n")
	}
}

func (o *Output) write(w io.Writer, event string) error {
	if o.plain != "" {
		_, err := io.WriteString(w, o.plain+"\n")
		return err
	}
	if o.Specific != (Specific{}) {
		o.Specific.Event = event
	}
	if *o == (Output{}) {
		return nil
	}
	o.SystemMessage = text.Clip(o.SystemMessage, brief.Budget)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(o)
}
