package hook

import (
	"os"

	"github.com/tidwall/gjson"

	"takeover/internal/events"
	"takeover/internal/supervisor/control"
	"takeover/internal/text"
)

const (
	promptStartUnits = 40
	maxReplyUnits    = 500_000 // more than Slack is ever sent
)

// relay passes an event to the `takeover run` above this process, if there is one.
func relay(in Input, out *Output) error {
	launch := os.Getenv(events.TagVariable)
	if launch == "" || out.Decision == "block" && in.Event == userPromptSubmit {
		return nil
	}
	call := control.Hook{
		Event:       in.event().Cleaned(),
		Headless:    in.Headless,
		Subagent:    in.AgentID != "",
		Background:  gjson.GetBytes(in.BackgroundTasks, "#").Int() > 0,
		PromptStart: text.Clip(in.Prompt, promptStartUnits),
		Reply:       text.Clip(in.LastAssistantMessage, maxReplyUnits),
		Note:        out.SystemMessage,
	}
	if in.PID == 0 { // a client that does not name itself may still be the launch's own child
		call.Event.PID = os.Getppid()
	}
	if in.Event == permissionRequest {
		call.ToolInput = in.ToolInput
	}
	// The tag can outlive its launch, in a tmux server for one. That is no failure.
	switch decision, _ := control.SendHook(launch, call); decision {
	case control.Allow:
		out.Specific.Permission = &Permission{Behavior: "allow"}
		if in.ToolName == "ExitPlanMode" { // the client ignores a bare "allow" for it
			out.Specific.Permission.UpdatedInput = in.ToolInput
		}
	case control.Deny:
		out.Specific.Permission = &Permission{Behavior: "deny", Message: "The user denied this from Slack."}
	}
	return nil
}
