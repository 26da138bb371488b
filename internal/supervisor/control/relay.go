package control

import (
	"cmp"
	"os"

	"takeover/internal/agent"
	"takeover/internal/agent/claude"
	"takeover/internal/events"
	"takeover/internal/session"
	"takeover/internal/text"
)

const (
	promptStartUnits = 40
	maxReplyUnits    = 500_000 // more than Slack is ever sent
)

// Relay returns what passes a hook call to the launch that it may belong to, and brings back
// the answer to a request for permission. It returns nil if the call can belong to none.
func Relay(from agent.Agent, env agent.Env) func(agent.Call, agent.Answer) agent.Verdict {
	tag, detached := env(events.TagVariable), claude.InBackground(env)
	// Another agent, started from the client's shell, inherits the tag.
	if from.Name != claude.New().Name || tag == "" && !detached {
		return nil
	}
	return func(call agent.Call, answer agent.Answer) agent.Verdict {
		if answer.Refusal != "" && call.Kind == session.Prompted {
			return ""
		}
		hook := Hook{
			Event: call.Event, Logged: call.Logged.Cleaned(), Headless: call.Unattended, Detached: detached, Subagent: call.Subagent,
			PromptStart: text.Clip(call.Prompt, promptStartUnits), Reply: text.Clip(call.Reply, maxReplyUnits), Note: answer.Notice,
		}
		hook.Logged.PID = cmp.Or(hook.Logged.PID, os.Getppid()) // a client that does not name itself may still be the launch's own child
		if call.Permission != nil {
			hook.ToolInput = call.Permission.Input
		}
		launches := []string{tag}
		if detached { // each launch knows whether the job is its own
			launches, _ = launchIDs()
		}
		for _, launch := range launches {
			// The tag can outlive its launch, in a tmux server for one. That is no failure.
			if decision, _ := SendHook(launch, hook); decision != Undecided {
				return agent.Verdict(decision)
			}
		}
		return ""
	}
}
