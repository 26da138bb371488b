package control

import (
	"os"

	"takeover/internal/agent"
	"takeover/internal/session"
	"takeover/internal/text"
)

const (
	promptStartUnits = 40
	maxReplyUnits    = 500_000 // more than Slack is ever sent
)

// Relay returns what passes a hook call to that launch, and brings back its answer to a request for permission.
func Relay(launch string) func(agent.Call, agent.Answer) agent.Verdict {
	return func(call agent.Call, answer agent.Answer) agent.Verdict {
		if answer.Refusal != "" && call.Kind == session.Prompted {
			return ""
		}
		hook := Hook{
			Event: call.Logged.Cleaned(), Headless: call.Unattended, Subagent: call.Subagent, Background: call.Background,
			PromptStart: text.Clip(call.Prompt, promptStartUnits), Reply: text.Clip(call.Reply, maxReplyUnits), Note: answer.Notice,
		}
		if hook.Event.PID == 0 { // a client that does not name itself may still be the launch's own child
			hook.Event.PID = os.Getppid()
		}
		if call.Permission != nil {
			hook.ToolInput = call.Permission.Input
		}
		// The tag can outlive its launch, in a tmux server for one. That is no failure.
		decision, _ := SendHook(launch, hook)
		return agent.Verdict(decision)
	}
}
