package slack

import (
	"cmp"
	"fmt"
	"strings"

	api "github.com/slack-go/slack"

	"takeover/internal/agent/claude"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
)

const (
	screenAction = "screen"
	noReply      = "The turn ended without a reply."
)

func screenButton() api.BlockElement { return button(screenAction, "screen", "Show screen") }

// audience is the thread that Claude is answering, or else every listed user.
func (b *Bridge) audience() []place {
	if e := b.currentExchange(); e != nil {
		return []place{e.thread}
	}
	var places []place
	for _, user := range b.settings.Users {
		places = append(places, place{channel: user})
	}
	return places
}

func (b *Bridge) announce(message string, buttons ...api.BlockElement) {
	for _, to := range b.audience() {
		b.say(to, message, buttons...)
	}
}

// Hook posts the notice or the reply that a hook call stands for, if any.
func (b *Bridge) Hook(hook control.Hook, step session.Step) {
	switch hook.Kind {
	case session.Started:
		b.announce(startNotice(hook))
	case session.Prompted:
		b.prompted(hook, step.Before)
	case session.Replied:
		b.reply(hook)
	case session.APIFailed:
		failure := step.After.Failure()
		b.announce(strings.TrimSpace(fmt.Sprintf("Claude stopped: %s (`%s`).\n%s", claude.ExplainFailure(failure), failure, cmp.Or(hook.Reply, hook.Logged.ErrorDetails))))
		b.stopWaiting(b.currentExchange())
	case session.Asking:
		if !claude.IsPermissionReminder(hook.Logged) || !b.relaying() {
			b.announce(strings.TrimSpace("Claude is waiting for input in the terminal. "+hook.Logged.Message), screenButton())
		}
	case session.Resting:
		if e := b.currentExchange(); b.stopWaiting(e) {
			b.say(e.thread, "Claude is idle, and has not replied.", screenButton())
		}
	case session.Exited:
		b.abandonExchange()
		if hook.Source == "" { // otherwise the start that follows says it better
			b.announce(fmt.Sprintf("The session ended (%s).", strings.ReplaceAll(cmp.Or(hook.Logged.Reason, "other"), "_", " ")))
		}
	default:
		if !hook.Subagent {
			b.announce(claude.News(hook.Logged))
		}
	}
}

func startNotice(hook control.Hook) string {
	switch hook.Source {
	case session.Compact:
		return ""
	case session.Clear:
		return "The conversation was cleared."
	case session.Resume, session.Fork:
		return fmt.Sprintf("Claude resumed a conversation in `%s`.", hook.Logged.Cwd)
	}
	return fmt.Sprintf("Claude started in `%s`.", hook.Logged.Cwd)
}

// Relaunching tells of a crash, and of a reply that will now not come.
func (b *Bridge) Relaunching(message string) {
	b.abandonExchange()
	if message != "" {
		b.announce(message + ".")
	}
}

func (b *Bridge) abandonExchange() {
	e := b.currentExchange()
	b.leaveThread()
	if b.stopWaiting(e) {
		b.say(e.thread, noReply)
	}
}

func (b *Bridge) reply(hook control.Hook) {
	e := b.currentExchange()
	if e == nil {
		return
	}
	answer := strings.TrimSpace(hook.Reply)
	if e.command { // the note says whether the handover was saved
		answer = strings.TrimSpace(answer + "\n\n" + hook.Note)
	}
	// The wait ends second, so that the next message's notices follow this answer.
	b.say(e.thread, answer)
	if b.stopWaiting(e) && answer == "" {
		b.say(e.thread, noReply, screenButton())
	}
}
