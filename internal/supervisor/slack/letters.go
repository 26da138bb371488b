package slack

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	api "github.com/slack-go/slack"

	"takeover/internal/supervisor"
	"takeover/internal/text"
)

const (
	// promptPrefix tells Claude who is speaking, and keeps a leading ! or / plain text.
	promptPrefix = "[Slack] "

	maxWaitingLetters = 20
	maxLetterUnits    = 40_000 // Slack's own limit
	retryInterval     = 200 * time.Millisecond
	// The sender is not told of a wait shorter than this.
	patience = time.Second
	// Idle for this long with no Stop hook means that the turn was interrupted.
	silenceLimit = 3 * time.Second
)

// letter is a message for Claude.
type letter struct {
	text         string
	command      bool // text is a slash command of ours
	self, thread place
	told         bool // the sender knows that it waits
}

// turn ties Claude's replies to a thread. It outlasts the first reply, since a
// background task may bring the real answer, and ends with a prompt from the terminal.
type turn struct {
	letter
	answered chan struct{}
	awaited  bool
	prompted bool // its own prompt has been seen
	last     bool // someone has since typed in the terminal
}

func (b *Bridge) enqueue(l letter) {
	if strings.TrimSpace(text.Printable(l.text)) == "" {
		return
	}
	if text.Units(l.text) > maxLetterUnits {
		b.say(l.thread, fmt.Sprintf("Not sent: a message can have at most %d characters.", maxLetterUnits))
		return
	}
	b.mu.Lock()
	ahead := b.waiting
	if ahead < maxWaitingLetters {
		b.waiting++
	}
	b.mu.Unlock()
	if ahead >= maxWaitingLetters {
		b.say(l.thread, fmt.Sprintf("Not sent: %d messages are already waiting.", ahead))
		return
	}
	if l.told = ahead > 0; l.told {
		b.say(l.thread, fmt.Sprintf("This waits behind %s.", text.Count(ahead, "earlier message", "earlier messages")))
	}
	b.letters <- l
}

// deliverLetters sends one letter at a time, so that each answer has one thread.
func (b *Bridge) deliverLetters(ctx context.Context) {
	for {
		select {
		case l := <-b.letters:
			b.deliver(ctx, l)
		case <-ctx.Done():
			if len(b.letters) == 0 {
				return
			}
		}
	}
}

func (b *Bridge) deliver(ctx context.Context, l letter) {
	t := &turn{letter: l, answered: make(chan struct{}), awaited: true}
	if err := b.submit(ctx, t); err != nil {
		b.settle(t)
		b.say(l.thread, fmt.Sprintf("Not sent: %v.", err), screenButton())
		return
	}
	b.outbox.add(func(ctx context.Context) error {
		_ = b.client.AddReactionContext(ctx, "eyes", api.NewRefToMessage(l.self.channel, l.self.ts)) // a courtesy, not worth a retry
		return nil
	})
	for active := time.Now(); time.Since(active) < silenceLimit; {
		select {
		case <-t.answered:
			return
		case <-ctx.Done():
			return
		case <-time.After(retryInterval):
		}
		if state := b.session.State(); state != supervisor.Idle && state != supervisor.Drafting {
			active = time.Now()
		}
	}
	if b.settle(t) {
		b.say(l.thread, noReply, screenButton())
	}
}

func (b *Bridge) submit(ctx context.Context, t *turn) error {
	sending := func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.turn = t
	}
	for began, told := time.Now(), t.told; ctx.Err() == nil; sleep(ctx, retryInterval) {
		var err error
		if t.command {
			err = b.session.Command(t.text, sending)
		} else {
			err = b.session.Say(promptPrefix, t.text, sending)
		}
		if _, busy := errors.AsType[supervisor.BusyError](err); !busy {
			return err
		}
		if !told && time.Since(began) > patience {
			told = true
			b.say(t.thread, fmt.Sprintf("%v, so this waits until the prompt box is free.", err), screenButton())
		}
	}
	return errors.New("the launch has ended")
}

// settle stops waiting for t's answer, and reports whether it was still awaited.
func (b *Bridge) settle(t *turn) (wasAwaited bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t == nil || !t.awaited {
		return false
	}
	t.awaited = false
	close(t.answered)
	b.waiting--
	if t.last && b.turn == t {
		b.turn = nil
	}
	return true
}

func (b *Bridge) currentTurn() *turn {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.turn
}

// leaveThread sends later replies nowhere. A reply that is awaited still goes to its thread.
func (b *Bridge) leaveThread() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.turn != nil && b.turn.awaited {
		b.turn.last = true
	} else {
		b.turn = nil
	}
}

// prompted notes a prompt, which is ours, the client's own, or typed in the terminal.
func (b *Bridge) prompted(start string) {
	t := b.currentTurn()
	if t == nil || strings.HasPrefix(start, "<task-notification>") {
		return
	}
	b.mu.Lock()
	own := !t.prompted && (t.command || strings.HasPrefix(start, promptPrefix))
	t.prompted = true
	b.mu.Unlock()
	if !own {
		b.leaveThread()
	}
}
