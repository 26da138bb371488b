// Package slack bridges one launch of Claude Code to direct messages in Slack:
// notices out, and commands, prompts and permission answers in. Nothing here
// writes to the terminal, or makes it wait for the network.
package slack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	api "github.com/slack-go/slack"

	"takeover/internal/config"
	"takeover/internal/events"
	"takeover/internal/session"
	"takeover/internal/supervisor"
	"takeover/internal/supervisor/control"
)

const (
	// How long Slack may delay the start and the end of a launch.
	greetingWait = 2 * time.Second
	flushWait    = 2 * time.Second
)

// Launch is what a bridge serves. *supervisor.Supervisor is one.
type Launch interface {
	Conversation() session.State
	Status() control.Status
	State() supervisor.State
	Screen() string
	Restart(control.Restart) (outcome string, err error)
	Say(prefix, message string, sending func()) error
	Command(line string, sending func()) error
}

// Bridge is a supervisor.Watcher.
type Bridge struct {
	settings config.Slack
	client   *api.Client
	launch   Launch
	opened   time.Time
	outbox   *outbox
	queue    chan incoming
	unlock   func()
	stop     context.CancelFunc
	workers  sync.WaitGroup

	// Only the listener touches these.
	seen    *seenEvents
	greeted bool

	mu       sync.Mutex
	exchange *exchange
	waiting  int // messages not yet answered
	requests map[string]chan control.Decision
}

// Open checks the set-up and claims the Slack app. If Slack cannot be reached,
// it succeeds, and the bridge connects when it can.
func Open(settings config.Slack) (*Bridge, error) {
	if err := Validate(settings); err != nil {
		return nil, err
	}
	client := newClient(settings, http.DefaultClient)
	ctx, cancel := context.WithTimeout(context.Background(), greetingWait)
	defer cancel()
	if findings, _ := checkBot(ctx, client, settings); len(findings) > 0 {
		return nil, asError(findings)
	}

	dir, err := appDir(settings.AppToken)
	if err != nil {
		return nil, err
	}
	unlock, err := lockApp(dir)
	if err != nil {
		return nil, err
	}
	settings.Users = slices.Compact(slices.Sorted(slices.Values(settings.Users)))
	b := &Bridge{
		settings: settings,
		client:   client,
		opened:   time.Now(),
		queue:    make(chan incoming, maxWaitingMessages),
		unlock:   unlock,
		seen:     loadSeenEvents(dir),
		requests: map[string]chan control.Decision{},
	}
	b.outbox = &outbox{calls: make(chan call, maxQueuedCalls), refused: b.report}
	return b, nil
}

// Start serves launch in the background until Close.
func (b *Bridge) Start(launch Launch) {
	b.launch = launch
	ctx, stop := context.WithCancel(context.Background())
	sending, stopSending := context.WithCancel(context.Background())
	go b.outbox.run(sending)
	go b.listen(ctx)
	b.workers.Go(func() { b.deliverMessages(ctx) })
	b.stop = func() {
		stop()
		b.workers.Wait()
		b.outbox.flush(flushWait)
		stopSending()
	}
}

// Close says how the launch ended, if no hook has, and frees the app.
func (b *Bridge) Close(status int, err error) {
	if err != nil {
		b.announce(fmt.Sprintf("The launch has ended: %v.", err))
	} else if b.launch.Conversation().Phase() != session.Ended {
		b.announce(fmt.Sprintf("Claude Code ended with status %d.", status))
	}
	b.stop()
	b.unlock()
}

// report keeps a fault that needs the person for doctor. An outage is not one.
func (b *Bridge) report(err error) {
	_ = events.LogFailure(events.NewFailure("Slack", errors.New(conceal(b.settings, err.Error()))))
}
