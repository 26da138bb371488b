package slack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"takeover/internal/events"
	"takeover/internal/supervisor/control"
	"takeover/internal/supervisor/slack/slacktest"
)

func (f *fixture) request(ctx context.Context, input string) <-chan control.Decision {
	decided := make(chan control.Decision, 1)
	go func() {
		decided <- f.bridge.Permission(ctx, control.Hook{Logged: events.Event{ToolName: "Bash"}, ToolInput: []byte(input)})
	}()
	return decided
}

func TestFirstAnswerWins(t *testing.T) {
	f := newFixture(t).open()
	decided := f.request(t.Context(), `{"command": "ls\u202e > x\u001b[2K", "timeout": 5}`)
	request := f.posted("", "command: ls\\u{202E} &gt; x\\u{1B}[2K\ntimeout: 5")
	f.notify("permission_prompt")
	f.slack.Press("U0STRANGER", request, "allow")
	if got := f.count(); got != 1 || len(decided) > 0 {
		t.Fatalf("%d messages and %d decisions, want the request alone", got, len(decided))
	}

	f.slack.Press(slacktest.User, request, "deny")
	f.slack.Press(slacktest.User, request, "allow")
	if decision := <-decided; decision != control.Deny {
		t.Errorf("decision = %q", decision)
	}
	f.posted(request.TS, "the button did nothing")
	if closed := f.posted("", "Denied from Slack"); len(closed.Buttons) > 0 {
		t.Error("the buttons remain")
	}
}

func TestSilenceDecidesNothing(t *testing.T) {
	f := newFixture(t).open()
	ctx, withdraw := context.WithCancelCause(t.Context())
	decided := f.request(ctx, `{"command": "first"}`)
	stale := f.posted("", "command: first")
	withdraw(errors.New("answered in the terminal"))
	if decision := <-decided; decision != control.Undecided {
		t.Errorf("decision = %q", decision)
	}
	f.posted("", "was answered in the terminal")

	next := f.request(t.Context(), `{"command": "second"}`)
	f.posted("", "command: second")
	f.slack.Press(slacktest.User, stale, "allow")
	if f.posted(stale.TS, "the button did nothing"); len(next) > 0 {
		t.Error("an old button answered a new request")
	}
}

func TestOnlyWhatWasShownCanBeAllowed(t *testing.T) {
	f := newFixture(t).open()
	input := func(words int) string {
		return fmt.Sprintf(`{"command": "%s; the end"}`, strings.Repeat("word ", words))
	}
	f.request(t.Context(), input(2000))
	if f.posted("", "the end").Buttons["allow"] == "" {
		t.Error("a request shown in several parts has no Allow button")
	}
	f.request(t.Context(), input(20_000))
	if buttons := f.posted("", "too long").Buttons; buttons["allow"] != "" || buttons["deny"] == "" {
		t.Errorf("buttons = %v, want Deny without Allow", buttons)
	}
	f.request(t.Context(), `{"command": "echo `+slacktest.BotToken+`"}`)
	f.posted("", "echo [REDACTED]\n```\nPart of this looks like a secret")
	f.request(t.Context(), "{\"command\": \"export DB_PASSWORD=\\\"x9Kq`touch x`2z\\\"\"}")
	if buttons := f.posted("", "could be a command").Buttons; buttons["allow"] != "" {
		t.Error("a command that redaction hid can be allowed")
	}
}

func TestRequestInJapaneseLosesItsButtons(t *testing.T) {
	f := newFixture(t).open()
	f.request(t.Context(), `{"content": "`+strings.Repeat("あ", 2000)+`"}`)
	f.slack.Press(slacktest.User, f.posted("", "あ"), "allow")
	f.posted("", "Allowed from Slack")
}

func TestSubagentsRequestGoesBackToTheTerminalWhileSlackIsDown(t *testing.T) {
	f := newFixture(t).open()
	f.slack.Fail("chat.postMessage", slacktest.Failure{Status: http.StatusTooManyRequests, RetryAfter: "3600"})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if decision := f.bridge.Permission(ctx, control.Hook{Subagent: true}); decision != control.Undecided || ctx.Err() != nil {
		t.Errorf("decision = %q, after %v", decision, ctx.Err())
	}
}
