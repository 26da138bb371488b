package slack

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	api "github.com/slack-go/slack"

	"takeover/internal/text"
)

const (
	// While Slack is down, the oldest calls beyond this many are dropped.
	maxQueuedCalls = 500
	callWait       = 15 * time.Second
	minBackoff     = time.Second
	maxBackoff     = time.Minute
)

// call is one request to Slack's Web API.
type call func(context.Context) error

// outbox makes calls one at a time, so that messages keep their order, and
// repeats each until Slack has answered it.
type outbox struct {
	calls   chan call
	failing atomic.Bool
	refused func(error)
}

// add never blocks.
func (o *outbox) add(c call) {
	for {
		select {
		case o.calls <- c:
			return
		default:
		}
		select {
		case <-o.calls:
		default:
		}
	}
}

func (o *outbox) run(ctx context.Context) {
	for {
		select {
		case c := <-o.calls:
			o.deliver(ctx, c)
		case <-ctx.Done():
			return
		}
	}
}

func (o *outbox) deliver(ctx context.Context, c call) {
	defer o.failing.Store(false)
	for backoff := minBackoff; ; backoff = min(2*backoff, maxBackoff) {
		attempt, cancel := context.WithTimeout(ctx, callWait)
		err := c(attempt)
		cancel()
		if err == nil {
			return
		}
		if isRefusal(err) {
			o.refused(err)
			return
		}
		o.failing.Store(true)
		wait := backoff
		if limited, ok := errors.AsType[*api.RateLimitedError](err); ok {
			wait = max(limited.RetryAfter, minBackoff)
		}
		if !sleep(ctx, wait) {
			return
		}
	}
}

// flush waits for the queue to empty, unless Slack is down anyway.
func (o *outbox) flush(limit time.Duration) {
	if o.failing.Load() {
		return
	}
	reached := make(chan struct{})
	o.add(func(context.Context) error {
		close(reached)
		return nil
	})
	select {
	case <-reached:
	case <-time.After(limit):
	}
}

func sleep(ctx context.Context, d time.Duration) (completed bool) {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// place is a thread, or with no timestamp a whole conversation.
type place struct{ channel, ts string }

// say posts a message, with any buttons under its last part.
func (b *Bridge) say(to place, message string, buttons ...api.BlockElement) {
	parts := b.prepare(message)
	for i, part := range parts {
		var under []api.BlockElement
		if i == len(parts)-1 {
			under = buttons
		}
		b.outbox.add(func(ctx context.Context) error {
			_, err := b.post(ctx, to, part, under)
			return err
		})
	}
}

// prepare is the one way by which text reaches Slack.
func (b *Bridge) prepare(message string) (parts []string) {
	return split(conceal(b.settings, text.Printable(message)))
}

func (b *Bridge) post(ctx context.Context, to place, part string, buttons []api.BlockElement) (posted place, err error) {
	options := []api.MsgOption{api.MsgOptionText(escape(part), false), api.MsgOptionDisableLinkUnfurl(), api.MsgOptionDisableMediaUnfurl()}
	if to.ts != "" {
		options = append(options, api.MsgOptionTS(to.ts))
	}
	posted.channel, posted.ts, err = b.client.PostMessageContext(ctx, to.channel, append(options, content(rendered(part), buttons))...)
	// Slack turns Markdown into blocks and then applies their limits, which cannot be told beforehand.
	if refusal, ok := errors.AsType[api.SlackErrorResponse](err); ok && strings.Contains(refusal.Err, "blocks") {
		posted.channel, posted.ts, err = b.client.PostMessageContext(ctx, to.channel, append(options, content(literal(part), buttons))...)
	}
	if err != nil {
		return posted, fmt.Errorf("cannot post to %s: %w", to.channel, err)
	}
	return posted, nil
}

func content(blocks []api.Block, buttons []api.BlockElement) api.MsgOption {
	if len(buttons) > 0 {
		blocks = append(blocks, api.NewActionBlock("", buttons...))
	}
	return api.MsgOptionBlocks(blocks...)
}

func button(action, value, label string) *api.ButtonBlockElement {
	return api.NewButtonBlockElement(action, value, &api.TextBlockObject{Type: api.PlainTextType, Text: label})
}
