package slack

import (
	"cmp"
	"fmt"
	"strings"

	api "github.com/slack-go/slack"

	"takeover/internal/events"
	"takeover/internal/supervisor/control"
)

const (
	screenAction = "screen"
	noReply      = "The turn ended without a reply."
)

func screenButton() api.BlockElement { return button(screenAction, "screen", "Show screen") }

// audience is the thread that Claude is answering, or else every listed user.
func (b *Bridge) audience() []place {
	if t := b.currentTurn(); t != nil {
		return []place{t.thread}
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
func (b *Bridge) Hook(hook control.Hook) {
	switch e := hook.Event; e.Name {
	case "UserPromptSubmit":
		b.prompted(hook.PromptStart)
	case "Stop":
		b.reply(hook)
	case "StopFailure":
		b.announce(failureNotice(e, hook.Reply))
		b.settle(b.currentTurn())
	case "Notification":
		b.notify(e)
	case "PostCompact":
		if e.Trigger == "auto" {
			b.announce("The conversation was compacted automatically.")
		} else {
			b.announce("The conversation was compacted.")
		}
	case "SessionStart":
		b.setEnded(false)
		switch e.Source {
		case "compact":
		case "clear":
			b.announce("The conversation was cleared.")
		case "resume", "fork":
			b.announce(fmt.Sprintf("Claude resumed a conversation in `%s`.", e.Cwd))
		default:
			b.announce(fmt.Sprintf("Claude started in `%s`.", e.Cwd))
		}
	case "SessionEnd":
		b.abandonTurn()
		if e.EndsClient() { // otherwise the start that follows says it better
			b.setEnded(true)
			b.announce(fmt.Sprintf("The session ended (%s).", strings.ReplaceAll(cmp.Or(e.Reason, "other"), "_", " ")))
		}
	}
}

// Relaunching tells of a crash, and of a reply that will now not come.
func (b *Bridge) Relaunching(message string) {
	b.setEnded(false)
	b.abandonTurn()
	if message != "" {
		b.announce(message + ".")
	}
}

func (b *Bridge) setEnded(ended bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ended = ended
}

func (b *Bridge) abandonTurn() {
	t := b.currentTurn()
	b.leaveThread()
	if b.settle(t) {
		b.say(t.thread, noReply)
	}
}

func (b *Bridge) reply(hook control.Hook) {
	t := b.currentTurn()
	if t == nil {
		return
	}
	answer := strings.TrimSpace(hook.Reply)
	if t.command { // the note says whether the handover was saved
		answer = strings.TrimSpace(answer + "\n\n" + hook.Note)
	}
	// Settling comes second, so that the next letter's notices follow this answer.
	b.say(t.thread, answer)
	if b.settle(t) && answer == "" {
		b.say(t.thread, noReply, screenButton())
	}
}

func (b *Bridge) notify(e events.Event) {
	switch kind := e.NotificationType; {
	case kind == "permission_prompt" && b.relaying():
	case e.AsksForInput():
		b.announce(strings.TrimSpace("Claude is waiting for input in the terminal. "+e.Message), screenButton())
	case kind == "idle_prompt":
		if t := b.currentTurn(); b.settle(t) {
			b.say(t.thread, "Claude is idle, and has not replied.", screenButton())
		}
	case strings.HasPrefix(kind, "quota_auto_resume"):
		b.announce(e.Message)
	}
}

func failureNotice(e events.Event, shown string) string {
	kind := cmp.Or(e.Error, "unknown")
	var meaning string
	switch kind {
	case "rate_limit":
		meaning = "a usage or rate limit was reached"
	case "overloaded":
		meaning = "the API is overloaded"
	case "server_error":
		meaning = "the API had a server error"
	case "authentication_failed", "oauth_org_not_allowed":
		meaning = "authentication failed"
	case "billing_error":
		meaning = "there is a billing problem"
	default:
		meaning = "the request failed"
	}
	return strings.TrimSpace(fmt.Sprintf("Claude stopped: %s (`%s`).\n%s", meaning, kind, cmp.Or(shown, e.ErrorDetails)))
}
