package claude

import (
	"encoding/json"

	"takeover/internal/agent"
	"takeover/internal/session"
	"takeover/internal/text"
)

// maxOutputUnits is the client's cap on each string. Past it, only the first 2,000 arrive.
const maxOutputUnits = 10_000

type hookOutput struct {
	Notice   string      `json:"systemMessage,omitempty"`
	Sequence string      `json:"terminalSequence,omitempty"`
	Decision string      `json:"decision,omitempty"`
	Reason   string      `json:"reason,omitempty"`
	Specific eventOutput `json:"hookSpecificOutput,omitzero"`
}

// eventOutput is the part of an answer that depends on the event.
type eventOutput struct {
	Event      string             `json:"hookEventName"`
	Context    string             `json:"additionalContext,omitempty"`
	Permission permissionDecision `json:"decision,omitzero"`
}

type permissionDecision struct {
	Behavior     agent.Verdict   `json:"behavior"`
	Message      string          `json:"message,omitempty"`
	UpdatedInput json.RawMessage `json:"updatedInput,omitempty"`
}

// Encode returns what the hook prints.
func (hooks) Encode(call agent.Call, answer agent.Answer) []byte {
	out := hookOutput{Notice: text.Clip(answer.Notice, maxOutputUnits)}
	forModel := func(context string) {
		if context != "" {
			out.Specific = eventOutput{Event: call.Logged.Name, Context: text.Clip(context, maxOutputUnits)}
		}
	}
	switch {
	case answer.Refusal != "" && (call.Kind == session.Prompted || call.Kind == session.Compacting):
		out.Decision, out.Reason = "block", text.Clip(answer.Refusal, maxOutputUnits)
	case call.Kind == session.Compacting && answer.Advice != "":
		return []byte(answer.Advice + "\n") // only plain text is added to the summary's prompt
	case call.Kind == session.APIFailed && answer.Notice != "":
		// The client drops a message here, but lets the terminal raise a notification. A digit first would be a command.
		out = hookOutput{Sequence: "\x1b]9; " + text.OneLine(text.Printable(out.Notice)) + "\a"}
	case call.Kind == session.Started, call.Kind == session.Prompted:
		forModel(answer.Context)
	case call.Kind == session.Replied:
		forModel(answer.Nudge) // unlike a block, it is not shown as a problem
	case call.Permission != nil && answer.Verdict != "":
		out.Specific = eventOutput{Event: permissionRequest, Permission: decide(*call.Permission, answer.Verdict)}
	}
	return agent.OutputLine(out)
}

func decide(request agent.Permission, verdict agent.Verdict) permissionDecision {
	decision := permissionDecision{Behavior: verdict}
	if verdict == agent.Deny {
		decision.Message = "The user denied this from Slack."
	} else if request.Tool == "ExitPlanMode" { // the client ignores a bare "allow" for it
		decision.UpdatedInput = request.Input
	}
	return decision
}
