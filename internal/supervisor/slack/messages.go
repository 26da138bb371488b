package slack

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	api "github.com/slack-go/slack"

	"takeover/internal/session"
	"takeover/internal/supervisor"
	"takeover/internal/supervisor/control"
	"takeover/internal/text"
)

const (
	// promptPrefix tells Claude who is speaking, and keeps a leading ! or / plain text.
	promptPrefix = "[Slack] "

	maxWaitingMessages = 20
	maxMessageUnits    = 40_000 // Slack's own limit
	retryInterval      = 200 * time.Millisecond
	// The sender is not told of a wait shorter than this.
	unmentionedWait = time.Second
	// Idle for this long with no Stop hook means that the turn was interrupted.
	silenceLimit = 3 * time.Second
)

// incoming is a message from Slack.
type incoming struct {
	text         string
	command      bool // text is a slash command of ours
	self, thread place
	told         bool // the sender knows that it waits
}

// exchange ties Claude's replies to a thread. It outlasts the first reply, since a
// background task may bring the real answer, and ends with a prompt from the terminal.
type exchange struct {
	incoming
	answered chan struct{}
	awaited  bool
	follows  time.Time // when the turn before it began
	last     bool      // someone has since typed in the terminal
}

func (b *Bridge) enqueue(m incoming) {
	if strings.TrimSpace(text.Printable(m.text)) == "" {
		return
	}
	if text.Units(m.text) > maxMessageUnits {
		b.say(m.thread, fmt.Sprintf("Not sent: a message can have at most %d characters.", maxMessageUnits))
		return
	}
	b.mu.Lock()
	ahead := b.waiting
	if ahead < maxWaitingMessages {
		b.waiting++
	}
	b.mu.Unlock()
	if ahead >= maxWaitingMessages {
		b.say(m.thread, fmt.Sprintf("Not sent: %d messages are already waiting.", ahead))
		return
	}
	if m.told = ahead > 0; m.told {
		b.say(m.thread, fmt.Sprintf("This waits behind %s.", text.Count(ahead, "earlier message", "earlier messages")))
	}
	b.queue <- m
}

// deliverMessages sends one message at a time, so that each answer has one thread.
func (b *Bridge) deliverMessages(ctx context.Context) {
	for {
		select {
		case m := <-b.queue:
			b.deliver(ctx, m)
		case <-ctx.Done():
			if len(b.queue) == 0 {
				return
			}
		}
	}
}

func (b *Bridge) deliver(ctx context.Context, m incoming) {
	e := &exchange{incoming: m, answered: make(chan struct{}), awaited: true}
	if err := b.submit(ctx, e); err != nil {
		b.stopWaiting(e)
		b.say(m.thread, fmt.Sprintf("Not sent: %v.", err), screenButton())
		return
	}
	b.outbox.add(func(ctx context.Context) error {
		_ = b.client.AddReactionContext(ctx, "eyes", api.NewRefToMessage(m.self.channel, m.self.ts)) // a courtesy, not worth a retry
		return nil
	})
	for active := time.Now(); time.Since(active) < silenceLimit; {
		select {
		case <-e.answered:
			return
		case <-ctx.Done():
			return
		case <-time.After(retryInterval):
		}
		if state := b.launch.State(); state != supervisor.Idle && state != supervisor.Drafting {
			active = time.Now()
		}
	}
	if b.stopWaiting(e) {
		b.say(m.thread, noReply, screenButton())
	}
}

func (b *Bridge) submit(ctx context.Context, e *exchange) error {
	sending := func() {
		e.follows = b.launch.Conversation().Turn().Began
		b.mu.Lock()
		defer b.mu.Unlock()
		b.exchange = e
	}
	for began, told := time.Now(), e.told; ctx.Err() == nil; sleep(ctx, retryInterval) {
		var err error
		if e.command {
			err = b.launch.Command(e.text, sending)
		} else {
			err = b.launch.Say(promptPrefix, e.text, sending)
		}
		if _, busy := errors.AsType[supervisor.BusyError](err); !busy {
			return err
		}
		if !told && time.Since(began) > unmentionedWait {
			told = true
			b.say(e.thread, fmt.Sprintf("%v, so this waits until the prompt box is free.", err), screenButton())
		}
	}
	return errors.New("the launch has ended")
}

// stopWaiting stops waiting for e's answer, and reports whether it was still awaited.
func (b *Bridge) stopWaiting(e *exchange) (wasAwaited bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e == nil || !e.awaited {
		return false
	}
	e.awaited = false
	close(e.answered)
	b.waiting--
	if e.last && b.exchange == e {
		b.exchange = nil
	}
	return true
}

func (b *Bridge) currentExchange() *exchange {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.exchange
}

// leaveThread sends later replies nowhere. A reply that is awaited still goes to its thread.
func (b *Bridge) leaveThread() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.exchange != nil && b.exchange.awaited {
		b.exchange.last = true
	} else {
		b.exchange = nil
	}
}

// prompted leaves the thread for a prompt that is neither ours nor the client's own.
func (b *Bridge) prompted(hook control.Hook, before session.State) {
	e := b.currentExchange()
	if e == nil || hook.Automatic {
		return
	}
	first := !before.Turn().Began.After(e.follows)
	if ours := first && (e.command || strings.HasPrefix(hook.PromptStart, promptPrefix)); !ours {
		b.leaveThread()
	}
}
