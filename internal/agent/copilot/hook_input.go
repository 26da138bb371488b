package copilot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"takeover/internal/agent"
	"takeover/internal/events"
	"takeover/internal/process"
	"takeover/internal/session"
	"takeover/internal/text"
	"takeover/templates"
)

// The events that takeover listens to. Spelled so, their payloads have the names in hookInput.
const (
	sessionStart     = "SessionStart"
	userPromptSubmit = "UserPromptSubmit"
	stop             = "Stop"
	errorOccurred    = "ErrorOccurred"
	preCompact       = "PreCompact"
	sessionEnd       = "SessionEnd"
)

// hookInput is what Copilot CLI sends a hook. Every field is optional.
type hookInput struct {
	Event          string `json:"hook_event_name"`
	Session        string `json:"session_id"`
	AgentID        string `json:"agent_id"`
	Timestamp      string `json:"timestamp"`
	Log            string `json:"transcript_path"`
	Cwd            string `json:"cwd"`
	Source         string `json:"source"`
	Reason         string `json:"reason"`
	Prompt         string `json:"prompt"`
	Trigger        string `json:"trigger"`
	StopHookActive bool   `json:"stop_hook_active"`
	ErrorContext   string `json:"error_context"`
	Error          struct {
		Message string `json:"message"`
	} `json:"error"`
}

// Decode reads a hook's input. With an error, the call still serves to Encode a notice.
func (hooks) Decode(input []byte, how agent.Invocation) (agent.Call, error) {
	var in hookInput
	err := agent.ReadInput(input, &in)
	if how.Start {
		in.Event = cmp.Or(in.Event, sessionStart)
	}
	client := agent.Caller("copilot", "MainThread", "node")
	call := agent.Call{
		Session: in.Session, Log: cmp.Or(in.Log, expectedLog(in.Session)), Launch: in.Cwd, Cwd: in.Cwd, Client: client,
		Unattended: slices.ContainsFunc(process.Arguments(client.PID), isPromptFlag), Subagent: in.AgentID != "", Prompt: in.Prompt,
	}
	call.Logged = events.Event{
		Name: in.Event, SessionID: in.Session, Source: in.Source, Reason: in.Reason, ErrorDetails: in.Error.Message,
		Trigger: in.Trigger, Cwd: in.Cwd, TranscriptPath: in.Log, PID: client.PID,
	}
	if err == nil && in.Event == "" {
		err = agent.ErrNoEvent
	}
	if err != nil || call.Subagent {
		return call, err
	}
	call.Event = in.event()
	if typed := typedCommand(in.Prompt); typed != "" {
		call.Prompt = typed
		call.Command, _, call.Argument = agent.TypedCommand(typed, "/")
	}
	if call.Kind == session.Replied {
		if at, err := time.Parse(time.RFC3339, in.Timestamp); err == nil && client.Known() {
			awaitLog(call.Log, at)
		}
		call.Reply, _ = logs{}.LastReply(call.Log) // the payload has none
	}
	return call, nil
}

func (in hookInput) event() session.Event {
	switch in.Event {
	case sessionStart:
		if in.Source == "resume" {
			return session.Event{Kind: session.Started, Source: session.Resume}
		}
		return session.Event{Kind: session.Started, Source: session.Startup}
	case userPromptSubmit:
		if strings.TrimSpace(in.Prompt) != strings.TrimSpace(templates.Nudge) { // which comes back as a prompt
			return session.Event{Kind: session.Prompted}
		}
	case stop:
		return session.Event{Kind: session.Replied, Continued: in.StopHookActive}
	case errorOccurred:
		// Every try is reported alike. Only a limit is likely to outlast them, and the log shows whatever else does.
		if in.ErrorContext == "model_call" && namesLimit(in.Error.Message) {
			return session.Event{Kind: session.APIFailed, Failure: session.RateLimit}
		}
	case preCompact:
		return session.Event{Kind: session.Compacting, Automatic: in.Trigger == "auto"}
	case sessionEnd:
		return session.Event{Kind: session.Exited}
	}
	return session.Event{}
}

func isPromptFlag(arg string) bool {
	flag, _, _ := strings.Cut(arg, "=")
	return flag == "-p" || flag == "-sp" || flag == "--prompt"
}

func namesLimit(message string) bool {
	message = strings.ReplaceAll(strings.ToLower(message), "_", " ")
	return text.ContainsAny(message, "quota", "rate limit", "usage limit", "too many requests")
}

// typedCommand returns what the person typed, if Copilot has put the text of one of our skills in its place.
func typedCommand(prompt string) string {
	_, skill, _ := strings.Cut(prompt, `<skill-context name="`)
	name, body, _ := strings.Cut(skill, `">`)
	for _, command := range templates.Commands() {
		if name == command.Name && strings.Contains(body, templates.Marker) {
			_, arguments, _ := strings.Cut(body, "\n"+command.ArgumentLabel())
			arguments, _, _ = strings.Cut(arguments, "</skill-context>")
			return strings.TrimSpace("/" + name + strings.ReplaceAll(arguments, templates.Arguments, ""))
		}
	}
	return ""
}
