package slack

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	api "github.com/slack-go/slack"
	"github.com/tidwall/gjson"

	"takeover/internal/supervisor/control"
	"takeover/internal/text"
)

const (
	// Nobody should allow what they have not been shown, so a longer request has no Allow button.
	maxRequestUnits = 15_000
	// The terminal does not show a subagent's request while it waits here, so
	// it goes back there if Slack has not taken it by then.
	postingWait = 5 * time.Second
)

var errNotPosted = errors.New("moved to the terminal, since Slack was slow to answer")

// Permission posts a request with buttons, and waits for one or for ctx to end.
func (b *Bridge) Permission(ctx context.Context, request control.Hook) control.Decision {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	id, answer := rand.Text(), make(chan control.Decision, 1)
	b.mu.Lock()
	b.requests[id] = answer
	b.mu.Unlock()

	message, whole := b.describe(request)
	buttons := []api.BlockElement{button(string(control.Deny), id, "Deny").WithStyle(api.StyleDanger), screenButton()}
	if whole {
		buttons = append([]api.BlockElement{button(string(control.Allow), id, "Allow").WithStyle(api.StylePrimary)}, buttons...)
	}
	var closers []func(outcome string)
	parts := b.prepare(message)
	for _, to := range b.audience() {
		closers = append(closers, b.ask(ctx, to, parts, buttons))
	}
	if request.Subagent {
		timer := time.AfterFunc(postingWait, func() { giveUp(errNotPosted) })
		defer timer.Stop()
		b.outbox.add(func(context.Context) error {
			timer.Stop()
			return nil
		})
	}

	decision, outcome := control.Undecided, ""
	select {
	case decision = <-answer:
		outcome = "Denied from Slack."
		if decision == control.Allow {
			outcome = "Allowed from Slack."
		}
	case <-ctx.Done():
		outcome = "This request is no longer open here."
		if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
			outcome = fmt.Sprintf("This request was %v.", cause)
		}
	}
	b.mu.Lock()
	delete(b.requests, id)
	b.mu.Unlock()
	for _, closer := range closers {
		closer(outcome)
	}
	return decision
}

// ask posts parts with buttons under the last, unless open ends first or a
// part is lost. The function it returns puts an outcome in the buttons' place.
func (b *Bridge) ask(open context.Context, to place, parts []string, buttons []api.BlockElement) func(outcome string) {
	var posted []place // only the outbox touches it
	last := len(parts) - 1
	for i, part := range parts {
		b.outbox.add(func(ctx context.Context) error {
			if open.Err() != nil || len(posted) != i {
				return nil
			}
			var under []api.BlockElement
			if i == last {
				under = buttons
			}
			at, err := b.post(ctx, to, part, under)
			if err == nil {
				posted = append(posted, at)
			}
			return err
		})
	}
	return func(outcome string) {
		b.outbox.add(func(ctx context.Context) error {
			if len(posted) <= last {
				return nil
			}
			// An edit's plain text may have only 4,000 bytes, which a part can exceed.
			_, _, _, err := b.client.UpdateMessageContext(ctx, posted[last].channel, posted[last].ts,
				api.MsgOptionText(outcome, false), content(rendered(parts[last]+"\n"+outcome), nil))
			return err
		})
	}
}

// describe shows every field of the tool's input, strings as they will be used.
func (b *Bridge) describe(request control.Hook) (message string, whole bool) {
	var fields []string
	gjson.ParseBytes(request.ToolInput).ForEach(func(key, value gjson.Result) bool {
		fields = append(fields, key.String()+": "+value.String())
		return true
	})
	input := strings.Join(fields, "\n")
	clean := conceal(b.settings, input)
	shown := visible(clean)

	who := "Claude"
	if request.Subagent {
		who = "A subagent"
	}
	message = fmt.Sprintf("%s asks to use **%s** in `%s`:\n%s", who, request.Logged.ToolName, request.Logged.Cwd, codeBlock(text.Clip(shown, maxRequestUnits)))
	switch {
	case text.Units(shown) > maxRequestUnits:
		return message + "\nThis is too long to show in full, so it can be allowed only in the terminal.", false
	case shellSyntax(clean) != shellSyntax(input):
		return message + "\nPart of this is hidden as a secret but could be a command, so it can be allowed only in the terminal.", false
	case clean != input:
		message += "\nPart of this looks like a secret and is hidden here. It would run unchanged."
	}
	return message, true
}

// shellSyntax keeps the characters with which a shell begins another command or a redirection.
func shellSyntax(s string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("`();|&<>\n", r) {
			return r
		}
		return -1
	}, s)
}

// decide gives a button's answer to the request id, if that is still open.
func (b *Bridge) decide(id, action string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	answer, open := b.requests[id]
	decision := control.Decision(action)
	if !open || decision != control.Allow && decision != control.Deny {
		return false
	}
	delete(b.requests, id)
	answer <- decision
	return true
}

func (b *Bridge) relaying() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.requests) > 0
}
