package slack

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/events"
	"takeover/internal/supervisor/control"
	"takeover/internal/supervisor/slack/slacktest"
)

func TestOnlyListedUsersAreHeard(t *testing.T) {
	f := newFixture(t).open()
	for _, e := range []slacktest.Event{
		{User: "U0STRANGER"}, {Team: "T0OTHER"}, {UserTeam: "T0OTHER"}, {BotID: "B0BOT"},
		{Subtype: "message_changed"}, {ChannelType: "channel"}, {ChannelType: "mpim"},
	} {
		e.Text = "!status"
		f.slack.Send(e)
	}
	f.slack.Envelope("events_api", 0, `{"type": "event_callback", "event": {"type": "of_a_newer_kind"}}`)
	f.slack.Envelope("of_a_newer_kind", 0, `{}`)
	if got := f.count(); got != 0 {
		t.Errorf("%d answers, want none: %+v", got, f.slack.Messages(""))
	}
	f.eventually("acknowledgement of every envelope", func() bool { return f.slack.Unacknowledged() == 0 })
}

func TestRestartCommand(t *testing.T) {
	f := newFixture(t).open()
	f.posted(f.slack.Say("!restart forse"), "Nothing was done")
	f.posted(f.slack.Say(" !Restart  --force fresh"), "Claude restarted")
	f.session.with(func() {
		if want := []control.Restart{{Force: true, Fresh: true}}; !slices.Equal(f.session.restarts, want) {
			t.Errorf("restarts = %+v", f.session.restarts)
		}
	})
	f.ask("!help me with this")
}

func TestRetriesAreDroppedEvenByTheNextLaunch(t *testing.T) {
	f := newFixture(t).open()
	event := slacktest.Event{Text: "!status", ID: "Ev1"}
	thread := f.slack.Send(event)
	event.Retry = 1
	f.slack.Send(event)
	f.count()
	f.close()

	f.open().slack.Send(event)
	missed := f.slack.Send(slacktest.Event{Text: "!status", Retry: 3, Sent: time.Now().Add(-5 * time.Minute)})
	f.posted(missed, "before the current launch")
	f.posted(thread, "Claude is idle")
}

func TestPostsSurviveRateLimitsAndOutagesInOrder(t *testing.T) {
	f := newFixture(t).open()
	f.slack.Fail("chat.postMessage",
		slacktest.Failure{Error: "channel_not_found"},
		slacktest.Failure{Status: http.StatusServiceUnavailable},
		slacktest.Failure{Status: http.StatusTooManyRequests, RetryAfter: "3"})
	for _, notice := range []string{"refused", "one", "two"} {
		f.bridge.announce(notice)
	}
	f.posted("", "two")
	if all := f.slack.Messages(""); len(all) != 2 || all[0].Text != "one" {
		t.Errorf("posted %+v", all)
	}
	if calls := f.slack.Calls("chat.postMessage"); calls[3].Sub(calls[2]) < 3*time.Second {
		t.Errorf("retried %v after Retry-After: 3", calls[3].Sub(calls[2]))
	}
	if shown := events.TakeUnshownFailures(); len(shown) != 1 || !strings.Contains(shown[0].Message, "channel_not_found") {
		t.Errorf("the person is told of %+v, want the refusal and not the outage", shown)
	}
}

func TestStartsWhileSlackIsDownAndReconnectsWithBackOff(t *testing.T) {
	f := newFixture(t)
	down := slacktest.Failure{Status: http.StatusBadGateway}
	f.slack.Fail("auth.test", slacktest.Failure{Status: http.StatusProxyAuthRequired})
	f.slack.Fail("apps.connections.open", down)
	f.open().slack.Drop()
	f.eventually("second connection", func() bool { return f.slack.Connections() == 2 })
	f.posted(f.slack.Say("!status"), "Claude is idle")
	if calls := f.slack.Calls("apps.connections.open"); len(calls) != 3 || calls[2].Sub(calls[0]) < 2*time.Second {
		t.Errorf("connections were asked for at %v", calls)
	}
}

func TestOutboxIsBounded(t *testing.T) {
	b := &Bridge{outbox: &outbox{calls: make(chan call, maxQueuedCalls)}}
	for range 3 * maxQueuedCalls {
		b.say(place{}, "while Slack is down")
	}
	if got := len(b.outbox.calls); got != maxQueuedCalls {
		t.Errorf("%d calls are queued", got)
	}
}

func TestOneBridgeForEachApp(t *testing.T) {
	f := newFixture(t).open()
	sameApp := f.slack.Settings()
	sameApp.AppToken += "-second"
	if _, err := Open(sameApp); err == nil || !strings.Contains(err.Error(), "in use by another takeover run (process ") {
		t.Errorf("a second bridge: %v", err)
	}
	time.AfterFunc(100*time.Millisecond, f.close) // the next one starts while this one is still closing
	f.open().posted(f.slack.Say("!status"), "Claude is idle")
}
