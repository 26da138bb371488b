//go:build e2e && linux

package seam

import (
	"net/http"
	"strings"
	"testing"

	"takeover/e2e/rig"
	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/process"
	"takeover/internal/session"
	"takeover/templates"
)

// terminal is what the tests need of any client.
type terminal interface {
	Ask(line string) rig.Request
	Submit(line string)
	WaitFor(text string)
}

type client struct {
	start    func() terminal
	headless func(prompt string, args ...string) rig.Request
}

func forEachAgent(t *testing.T, test func(*testing.T, *rig.World, agent.Agent, client)) {
	for _, a := range agents.All() {
		t.Run(a.Name, func(t *testing.T) {
			w := rig.New(t)
			c := client{func() terminal { return w.Claude() }, w.Headless}
			if prepare := map[string]func() *rig.Other{"codex": w.Codex, "copilot": w.Copilot}[a.Name]; prepare != nil {
				other := prepare()
				c = client{func() terminal { return other.Start() }, other.Headless}
			}
			test(t, w, a, c)
		})
	}
}

// japanese returns 9,500 characters that begin at first and do not repeat within 2,000.
func japanese(first rune) string {
	var text strings.Builder
	for i := range rune(9500) {
		text.WriteRune(first + i%2000)
	}
	return text.String()
}

func TestAnswersReachTheModelAndThePerson(t *testing.T) {
	forEachAgent(t, func(t *testing.T, w *rig.World, a agent.Agent, c client) {
		hooks := w.StandIn(a.Name)
		first, second := japanese('一'), japanese('愛')
		hooks.Answer(map[session.Kind]agent.Answer{
			session.Started:  {Context: first, Notice: "Notice at the start"},
			session.Prompted: {Context: second, Notice: "Notice at a prompt"},
			session.Replied:  {Notice: "Notice after a reply"},
		})
		term := c.start()
		w.Model.Queue(rig.Reply{Text: "The first reply."})
		if request := term.Ask("Carry on."); !strings.Contains(request.Text, first) || !strings.Contains(request.Text, second) {
			t.Error("9,500 characters did not arrive whole, at the start and again at the prompt")
		}
		term.WaitFor("Notice at the start")
		term.WaitFor("Notice at a prompt")
		term.WaitFor("Notice after a reply")
		start := hooks.WaitFor(session.Started, 1)
		if underDaemon := a.Name == "codex"; start.Unattended || start.Source != session.Startup || (start.Client.Liveness() == process.Alive) == underDaemon {
			t.Errorf("the start is %+v", start)
		}
		if reply := hooks.WaitFor(session.Replied, 1).Reply; reply != "The first reply." {
			t.Errorf("the reply is %q", reply)
		}

		hooks.Answer(nil)
		sigil := a.Hooks.Traits().Commands
		rig.Contains(t, "the request", term.Ask(sigil+"takeover ab12 please").Latest, "take over earlier work", "ab12")
		if call := hooks.WaitFor(session.Prompted, 2); call.Command != session.TakeoverCommand || call.Argument != "ab12" {
			t.Errorf("the command is %+v", call)
		}
		rig.Contains(t, "the request", term.Ask(sigil+"handover ").Latest, "Write a handover")
		if call := hooks.WaitFor(session.Prompted, 3); call.Command != session.HandoverCommand || call.Argument != "" {
			t.Errorf("the command is %+v", call)
		}
		hooks.WaitFor(session.Replied, 3)

		hooks.Answer(map[session.Kind]agent.Answer{session.Replied: {Nudge: strings.TrimSpace(templates.Nudge)}})
		w.Model.When("nearly full", rig.Reply{Text: "# Session Handover - Nudged"})
		term.Ask("Go on.")
		if call := hooks.WaitFor(session.Replied, 5); !call.Continued || !strings.HasSuffix(call.Reply, "# Session Handover - Nudged") || len(hooks.Calls(session.Prompted)) != 4 {
			t.Errorf("after %d prompts, the answer to the nudge is %+v", len(hooks.Calls(session.Prompted)), call)
		}

		hooks.Answer(map[session.Kind]agent.Answer{session.Prompted: {Refusal: "Refused by the hook"}})
		before := len(w.Model.Requests())
		term.Submit("Keep this from the model.")
		term.WaitFor("Refused by the hook")
		if len(w.Model.Requests()) != before {
			t.Error("a refused prompt reached the model")
		}
	})
}

func TestAHeadlessRunIsUnattended(t *testing.T) {
	forEachAgent(t, func(t *testing.T, w *rig.World, a agent.Agent, c client) {
		hooks := w.StandIn(a.Name)
		w.Setenv("CLAUDE_CODE_ENTRYPOINT", "claude-vscode") // as when an agent in an editor runs it
		for _, inherited := range []string{"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "COPILOT_CLI"} {
			w.Setenv(inherited, "1")
		}
		c.headless("Hello.")
		if start := hooks.WaitFor(session.Started, 1); !start.Unattended || !start.Client.Known() || start.Log == "" {
			t.Errorf("the start is %+v", start)
		}
		hooks.WaitFor(session.Exited, 1)
	})
}

func TestCopilotReportsALimitAndShowsTheNotice(t *testing.T) {
	w := rig.New(t)
	copilot, hooks := w.Copilot(), w.StandIn("copilot")
	hooks.Answer(map[session.Kind]agent.Answer{session.APIFailed: {Notice: "Notice at the limit"}})
	w.Model.When("Work.", rig.Reply{Status: http.StatusTooManyRequests})
	term := copilot.Start()
	term.Submit("Work.")
	term.WaitFor("Notice at the limit")
	if call := hooks.WaitFor(session.APIFailed, 1); call.Failure != session.RateLimit {
		t.Errorf("the failure is %+v", call)
	}
}

func TestClaudeReportsALimitAndNotifiesTheTerminal(t *testing.T) {
	w := rig.New(t)
	hooks := w.StandIn("claude")
	hooks.Answer(map[session.Kind]agent.Answer{session.APIFailed: {Notice: "Notice at the limit"}})
	w.Model.When("Work.", rig.Reply{Status: http.StatusTooManyRequests})
	term := w.Claude()
	term.Submit("Work.")
	if call := hooks.WaitFor(session.APIFailed, 1); call.Failure != session.RateLimit {
		t.Errorf("the failure is %+v", call)
	}
	w.Eventually("a notification", func() bool { return strings.Contains(term.Output(), "\x1b]9; Notice at the limit") })
}

func TestCopilotRunningAProjectsClaudeHooksIsIgnored(t *testing.T) {
	w := rig.New(t)
	copilot, hooks := w.Copilot(), w.StandIn("copilot")
	w.WriteFile(".claude/settings.json", `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "\"$HOME/stand in/takeover\" session-start"}]}]}}`)
	copilot.Start().Ask("Hello.")
	if borrowed := hooks.WaitFor("", 1); !borrowed.Ignore || len(hooks.Calls(session.Started)) != 1 {
		t.Errorf("there were %d starts, beside %+v", len(hooks.Calls(session.Started)), borrowed)
	}
}

// The client must not compact a little below the expected fill, and must a little above it.
func TestClaudeCompactsWhereExpected(t *testing.T) {
	const margin = 10_000
	for _, c := range []struct {
		earlier bool
		model   string
	}{
		{false, "claude-opus-5-6"}, {false, "claude-opus-5-5[1m]"}, {false, "claude-opus-4-7"}, {false, "claude-sonnet-4-6"},
		{true, "claude-opus-5-5"}, {true, "claude-opus-4-7"},
	} {
		t.Run(c.model, func(t *testing.T) {
			w := rig.New(t)
			if c.earlier {
				w.UseEarlierClaude()
			}
			t.Setenv("CLAUDE_CONFIG_DIR", w.ClaudeDir)
			hooks, term := w.StandIn("claude"), w.Claude("--model", c.model)
			term.Ask("Begin.")
			of := agent.Context{Tail: agent.Tail{Model: c.model, Window: hooks.WaitFor(session.Replied, 1).Window}, Launch: w.Project}
			expected := agents.Default().Hooks.CompactsAt(of, w.Getenv)
			w.Model.Queue(rig.Reply{Text: "Below.", Tokens: expected - margin}, rig.Reply{Text: "Above.", Tokens: expected + margin})
			term.Ask("Fill.")
			if term.Ask("Fill more.").Compaction {
				t.Fatalf("it compacted below %d", expected)
			}
			if !term.Ask("Go on.").Compaction {
				t.Errorf("it did not compact above %d", expected)
			}
		})
	}
}

func TestCodexCompactsWhereExpected(t *testing.T) {
	const window, margin = 258_400, 3_000 // as its rollout gives it for the default model
	w := rig.New(t)
	codex, _ := agents.Named("codex")
	expected := codex.Hooks.CompactsAt(agent.Context{Tail: agent.Tail{Window: window}}, w.Getenv)
	step := func(tokens int) rig.Reply {
		reply := rig.Call("exec_command", "cmd", "true")
		reply.Tokens = tokens
		return reply
	}
	w.Model.Queue(step(expected-margin), step(expected+margin))
	w.Codex().Headless("Fill.")
	if requests := w.Model.Requests(); len(requests) != 4 || !requests[2].Compaction {
		t.Errorf("in %d requests, it did not compact just after passing %d", len(requests), expected)
	}
}
