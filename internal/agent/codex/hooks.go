package codex

import (
	"cmp"
	"slices"

	"takeover/internal/agent"
	"takeover/internal/events"
	"takeover/internal/process"
	"takeover/internal/session"
)

// The events that takeover listens to.
const (
	sessionStart     = "SessionStart"
	userPromptSubmit = "UserPromptSubmit"
	stop             = "Stop"
	interrupt        = "Interrupt"
	preCompact       = "PreCompact"
	sessionEnd       = "SessionEnd"
)

// hooks is Codex's side of a hook call.
type hooks struct{}

// hookInput is what Codex sends a hook. Every field is optional.
type hookInput struct {
	Event          string         `json:"hook_event_name"`
	Session        string         `json:"session_id"`
	Turn           string         `json:"turn_id"`
	AgentID        string         `json:"agent_id"`
	Rollout        string         `json:"transcript_path"`
	Cwd            string         `json:"cwd"`
	Model          string         `json:"model"`
	Source         session.Source `json:"source"`
	Reason         string         `json:"reason"`
	Prompt         string         `json:"prompt"`
	Trigger        string         `json:"trigger"`
	StopHookActive bool           `json:"stop_hook_active"`
	Reply          string         `json:"last_assistant_message"`
}

// Traits says how the client behaves.
func (hooks) Traits() agent.Traits {
	return agent.Traits{Commands: "$", SilentFailures: true, Colour: true}
}

// Current returns the ID of the conversation whose shell runs us.
func (hooks) Current(env agent.Env) (id string, running bool) {
	id = env("CODEX_THREAD_ID")
	return id, id != ""
}

// Reported returns nothing: Codex publishes no state.
func (hooks) Reported(process.Process) session.Phase { return "" }

// CompactsAt goes by the window in the rollout, which is 95% of the model's. Codex compacts at 90% of that one.
func (hooks) CompactsAt(of agent.Context, _ agent.Env) int {
	usual := of.Window * 90 / 95
	return of.Corrected(usual, usual)
}

// Decode reads a hook's input. With an error, the call still serves to Encode a notice.
func (hooks) Decode(input []byte, how agent.Invocation) (agent.Call, error) {
	var in hookInput
	err := agent.ReadInput(input, &in)
	if how.Start {
		in.Event = cmp.Or(in.Event, sessionStart)
	}
	call := agent.Call{
		Session: in.Session, Log: in.Rollout, Launch: in.Cwd, Cwd: in.Cwd, Model: in.Model,
		Subagent: in.AgentID != "", Prompt: in.Prompt, Reply: in.Reply,
	}
	client := agent.Caller("codex")
	if args := process.Arguments(client.PID); len(args) > 0 {
		call.Client, call.Unattended = judgeClient(client, args)
	} else if in.Event == sessionStart && in.Source == session.Startup {
		tail, _ := logs{}.Tail(in.Rollout) // it says how the conversation began, and not how it was resumed
		call.Unattended = tail.Unattended
	}
	call.Logged = events.Event{
		Name: in.Event, SessionID: in.Session, Source: string(in.Source), Reason: in.Reason,
		Trigger: in.Trigger, Cwd: in.Cwd, TranscriptPath: in.Rollout, PID: call.Client.PID,
	}
	if err == nil && in.Event == "" {
		err = agent.ErrNoEvent
	}
	if err != nil || call.Subagent {
		return call, err
	}
	call.Event = in.event()
	if command, name, argument := agent.TypedCommand(in.Prompt, "$"); command != "" && skillIsOurs(name) {
		call.Command, call.Argument = command, argument
	}
	return call, nil
}

func (in hookInput) event() session.Event {
	switch in.Event {
	case sessionStart:
		return session.Event{Kind: session.Started, Source: cmp.Or(in.Source, session.Startup)}
	case userPromptSubmit:
		return session.Event{Kind: session.Prompted, Turn: in.Turn}
	case stop:
		return session.Event{Kind: session.Replied, Turn: in.Turn, Continued: in.StopHookActive}
	case interrupt:
		return session.Event{Kind: session.Interrupted, Turn: in.Turn}
	case preCompact:
		return session.Event{Kind: session.Compacting, Automatic: in.Trigger == "auto"}
	case sessionEnd:
		return session.Event{Kind: session.Exited}
	}
	return session.Event{}
}

// judgeClient tells from its command line how Codex runs, which no payload says.
// A server has many conversations and outlives them, so it stands for none.
func judgeClient(client process.Process, args []string) (_ process.Process, unattended bool) {
	has := func(subcommands ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(subcommands, arg) })
	}
	if has("app-server") {
		return process.Process{}, false
	}
	return client, has("exec", "e", "review", "mcp-server")
}

// hookOutput has only keys that Codex knows: any other would discard the whole answer.
type hookOutput struct {
	Notice   string `json:"systemMessage,omitempty"`
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput,omitzero"`
}

// Encode returns what the hook prints. Codex takes no advice for its summariser, and cannot put a compaction off.
func (hooks) Encode(call agent.Call, answer agent.Answer) []byte {
	out := hookOutput{Notice: answer.Notice}
	switch {
	case call.Kind == session.Exited:
		return nil
	case call.Kind == session.Prompted && answer.Refusal != "":
		out.Decision, out.Reason = "block", answer.Refusal
	case call.Kind == session.Replied && answer.Nudge != "":
		out.Decision, out.Reason = "block", answer.Nudge
	case answer.Context != "" && (call.Kind == session.Started || call.Kind == session.Prompted):
		out.Specific.Event, out.Specific.Context = call.Logged.Name, answer.Context
	}
	return agent.OutputLine(out)
}
