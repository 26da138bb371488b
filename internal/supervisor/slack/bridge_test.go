package slack

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/claude"
	"takeover/internal/events"
	"takeover/internal/session"
	"takeover/internal/supervisor"
	"takeover/internal/supervisor/control"
	"takeover/internal/supervisor/slack/slacktest"
	"takeover/internal/testhome"
)

// standIn is a Launch that records what is done to it.
type standIn struct {
	mu       sync.Mutex
	state    supervisor.State
	screen   string
	typed    []string
	restarts []control.Restart
	life     session.State
}

func (s *standIn) with(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *standIn) Status() control.Status { return control.Status{State: string(s.State())} }

func (s *standIn) State() (state supervisor.State) {
	s.with(func() { state = s.state })
	return state
}

func (s *standIn) Conversation() (life session.State) {
	s.with(func() { life = s.life })
	return life
}

func (s *standIn) Screen() (screen string) {
	s.with(func() { screen = s.screen })
	return screen
}

func (s *standIn) Restart(how control.Restart) (string, error) {
	s.with(func() { s.restarts = append(s.restarts, how) })
	return "restarted", nil
}

func (s *standIn) Say(prefix, message string, sending func()) error {
	return s.Command(prefix+message, sending)
}

func (s *standIn) Command(line string, sending func()) error {
	if state := s.State(); state != supervisor.Idle {
		return supervisor.BusyError{State: state}
	}
	sending()
	s.with(func() { s.typed, s.state = append(s.typed, line), supervisor.Working })
	return nil
}

type fixture struct {
	*testing.T
	slack   *slacktest.Server
	session *standIn
	bridge  *Bridge
	close   func()
	now     time.Time
}

func newFixture(t *testing.T) *fixture {
	testhome.Set(t)
	f := &fixture{T: t, slack: slacktest.New(), session: &standIn{state: supervisor.Idle}}
	t.Cleanup(f.slack.Close)
	return f
}

func (f *fixture) open() *fixture {
	f.Helper()
	before := f.slack.Connections()
	bridge, err := Open(f.slack.Settings())
	if err != nil {
		f.Fatal(err)
	}
	bridge.Start(f.session)
	f.bridge, f.close = bridge, sync.OnceFunc(func() { bridge.Close(0, nil) })
	f.Cleanup(f.close)
	f.eventually("connection", func() bool { return f.slack.Connections() > before })
	return f
}

func (f *fixture) eventually(what string, done func() bool) {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("no %s; posted: %+v", what, f.slack.Messages(""))
		}
	}
}

// posted waits for the one message that holds text, and checks its thread.
func (f *fixture) posted(thread, text string) slacktest.Message {
	f.Helper()
	f.eventually(text, func() bool { return len(f.slack.Messages(text)) > 0 })
	found := f.slack.Messages(text)
	if len(found) != 1 || found[0].Thread != thread {
		f.Fatalf("want %q once in thread %q; posted: %+v", text, thread, found)
	}
	return found[0]
}

// count returns how many messages all that has happened so far led to.
func (f *fixture) count() int {
	f.Helper()
	marks := len(f.slack.Messages("`!screen`")) + 1
	f.slack.Say("!help")
	f.eventually("help", func() bool { return len(f.slack.Messages("`!screen`")) == marks })
	return len(f.slack.Messages("")) - marks
}

// ask sends a message and plays the client taking it.
func (f *fixture) ask(message string) (thread string) {
	f.Helper()
	thread = f.slack.Say(message)
	f.takes(promptPrefix + message)
	return thread
}

func (f *fixture) takes(prompt string) {
	f.Helper()
	f.eventually(prompt, func() (typed bool) {
		f.session.with(func() { typed = strings.HasSuffix("\n"+strings.Join(f.session.typed, "\n"), "\n"+prompt) })
		return typed
	})
	f.prompt(prompt)
}

// hook plays a hook call of the client's, as it reaches the bridge.
func (f *fixture) hook(hook control.Hook) {
	f.Helper()
	input, _ := json.Marshal(struct {
		events.Event
		Prompt string `json:"prompt"`
	}{hook.Logged, hook.PromptStart})
	call, err := claude.New().Hooks.Decode(input, agent.Invocation{Env: func(string) string { return "" }})
	if err != nil {
		f.Fatal(err)
	}
	f.now = f.now.Add(time.Second)
	hook.Event, call.At = call.Event, f.now
	step := session.Step{Before: f.session.Conversation()}
	step.After, _ = session.Apply(step.Before, call.Event)
	f.session.with(func() { f.session.life = step.After })
	f.bridge.Hook(hook, step)
}

func (f *fixture) prompt(prompt string) {
	f.hook(control.Hook{Logged: events.Event{Name: "UserPromptSubmit"}, PromptStart: prompt})
}

func (f *fixture) stop(reply string) {
	f.hook(control.Hook{Logged: events.Event{Name: "Stop"}, Reply: reply})
	f.enter(supervisor.Idle)
}

func (f *fixture) enter(state supervisor.State) { f.session.with(func() { f.session.state = state }) }

func (f *fixture) notify(kind string) {
	f.hook(control.Hook{Logged: events.Event{Name: "Notification", NotificationType: kind}})
}

func TestNotices(t *testing.T) {
	f := newFixture(t).open()
	posts := 0
	for _, c := range []struct {
		event events.Event
		want  string
	}{
		{events.Event{Name: "SessionStart", Source: "startup", Cwd: "/p"}, "started in `/p`"},
		{events.Event{Name: "SessionStart", Source: "resume"}, "resumed"},
		{events.Event{Name: "SessionEnd", Reason: "clear"}, ""},
		{events.Event{Name: "SessionStart", Source: "clear"}, "cleared"},
		{events.Event{Name: "PreCompact", Trigger: "auto"}, ""},
		{events.Event{Name: "SessionStart", Source: "compact"}, ""},
		{events.Event{Name: "PostCompact", Trigger: "auto"}, "compacted automatically"},
		{events.Event{Name: "PostCompact", Trigger: "manual"}, "compacted."},
		{events.Event{Name: "Stop"}, ""},
		{events.Event{Name: "Notification", NotificationType: "idle_prompt"}, ""},
		{events.Event{Name: "Notification", NotificationType: "elicitation_complete"}, ""},
		{events.Event{Name: "Notification", NotificationType: "permission_prompt", Message: "One"}, "waiting for input in the terminal. One"},
		{events.Event{Name: "Notification", NotificationType: "agent_needs_input", Message: "Two"}, "waiting for input in the terminal. Two"},
		{events.Event{Name: "StopFailure", Error: "rate_limit", ErrorDetails: "resets at 5"}, "limit was reached (`rate_limit`).\nresets at 5"},
		{events.Event{Name: "StopFailure", Error: "authentication_failed"}, "authentication failed"},
		{events.Event{Name: "StopFailure", Error: "newer_kind"}, "`newer_kind`"},
		{events.Event{Name: "SessionEnd", Reason: "logout"}, "ended (logout)"},
	} {
		if f.hook(control.Hook{Logged: c.event}); c.want != "" {
			f.posted("", c.want)
			posts++
		}
		if got := f.count(); got != posts {
			t.Fatalf("after %+v: %d messages, want %d", c.event, got, posts)
		}
	}
	f.session.with(func() {
		if len(f.session.typed)+len(f.session.restarts) > 0 {
			t.Error("a notice acted on the session")
		}
		f.session.screen = "$ echo " + slacktest.AppToken + " <!here> ```"
	})
	waiting := f.posted("", "terminal. One")
	f.slack.Press(slacktest.User, waiting, screenAction)
	f.posted(waiting.TS, "```\n$ echo [REDACTED] &lt;!here&gt; `\u200b`\u200b`\n```")
}

func TestRepliesFollowTheThreadUntilTheTerminalSpeaks(t *testing.T) {
	f := newFixture(t).open()
	first := f.ask("one")
	second := f.slack.Send(slacktest.Event{Text: "two", Thread: "1.000001"})
	f.posted("1.000001", "waits behind 1 earlier message")
	f.stop("answer one")
	f.posted(first, "answer one")

	f.takes(promptPrefix + "two")
	f.stop("started a subagent")
	f.prompt("<task-notification>")
	f.stop("answer two")
	if answer := f.posted("1.000001", "answer two"); answer.Thread == second {
		t.Error("the answer hangs off a reply, not off the thread's parent")
	}

	before := f.count()
	f.prompt(promptPrefix + "two") // from the history, in the terminal
	f.stop("not for Slack")
	f.prompt("typed in the terminal")
	f.stop("not for Slack")
	if f.count() != before {
		t.Error("a reply to the terminal was posted")
	}
}

func TestAnswerSurvivesALateHookOfAClear(t *testing.T) {
	f := newFixture(t).open()
	thread := f.slack.Say("hello")
	f.eventually("typing", func() bool { return f.session.State() == supervisor.Working })
	f.hook(control.Hook{Logged: events.Event{Name: "SessionStart", Source: "clear"}})
	f.takes(promptPrefix + "hello")
	f.stop("the answer")
	f.posted(thread, "the answer")
}

func TestTurnsWithoutAReply(t *testing.T) {
	for name, end := range map[string]func(*fixture){
		"empty reply": func(f *fixture) { f.stop("") },
		"idle notice": func(f *fixture) { f.notify("idle_prompt") },
		"interrupted": func(f *fixture) { f.enter(supervisor.Idle) },
		"crashed":     func(f *fixture) { f.bridge.Relaunching("") },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t).open()
			thread := f.ask("hello")
			end(f)
			f.posted(thread, " repl")
			f.notify("idle_prompt")
			if got := f.count(); got != 1 {
				t.Errorf("%d messages, want 1", got)
			}
		})
	}
}

func TestWaitingMessagesAreNotLostInSilence(t *testing.T) {
	f := newFixture(t).open()
	f.enter(supervisor.InDialog)
	f.posted(f.slack.Say("first"), "showing a dialog, so this waits")
	for range maxWaitingMessages {
		f.slack.Say("another")
	}
	f.count()
	f.close()
	for text, want := range map[string]int{"already waiting": 1, "Not sent: the launch has ended": maxWaitingMessages, "ended with status 0": 1} {
		if got := len(f.slack.Messages(text)); got != want {
			t.Errorf("%q was posted %d times, want %d", text, got, want)
		}
	}
}
