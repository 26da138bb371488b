//go:build e2e && linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"takeover/e2e/rig"
	"takeover/internal/supervisor/slack/slacktest"
)

// slackWorld is the real client under `takeover run --slack`, with a Slack on loopback.
type slackWorld struct {
	*rig.World
	slack *slacktest.Server
	term  *rig.Terminal
}

func newSlackWorld(t *testing.T) *slackWorld {
	t.Helper()
	w := &slackWorld{World: runWorld(t), slack: slacktest.New()}
	t.Cleanup(func() {
		if t.Failed() {
			for _, m := range w.slack.Messages("") {
				t.Logf("posted to %s %s: %s", m.Channel, m.Thread, m.Text)
			}
		}
		w.slack.Close()
	})
	for _, pair := range w.slack.Env() {
		name, value, _ := strings.Cut(pair, "=")
		w.Setenv(name, value)
	}
	return w
}

func (w *slackWorld) launch(args ...string) *slackWorld {
	before := w.slack.Connections()
	w.term = runLaunch(w.World, []string{"--slack"}, args...)
	w.Eventually("a connection to Slack", func() bool { return w.slack.Connections() > before })
	return w
}

// posted waits for a message that holds text, in thread unless that is empty.
func (w *slackWorld) posted(thread, text string) (found slacktest.Message) {
	w.Eventually(fmt.Sprintf("%q in Slack", text), func() bool {
		for _, found = range w.slack.Messages(text) {
			if thread == "" || found.Thread == thread {
				return true
			}
		}
		return false
	})
	return found
}

func TestSlackMessageAndAnswer(t *testing.T) {
	w := newSlackWorld(t)
	w.Unsetenv("CLAUDE_CODE_DISABLE_TERMINAL_TITLE")
	w.launch()
	w.posted("", "Claude started in")
	w.Model.Queue(rig.Reply{Text: "Four, <!channel> & all."}, rig.Reply{Text: "六です。"})
	first, second := w.slack.Say("What is 2 + 2?"), w.slack.Say("3 + 3 は？")
	w.posted(first, "Four, &lt;!channel> & all.")
	w.posted(second, "六です。")
	w.Model.WaitFor("[Slack] What is 2 + 2?")
	w.posted(w.slack.Say("!status"), "Context:")
	w.term.WaitFor("六です。") // Stop posts the answer before the client has drawn it
	w.posted(w.slack.Say("!screen"), "六です。")

	environment := w.ReadFile(fmt.Sprintf("/proc/%d/environ", w.term.Session().PID))
	rig.Lacks(t, "the client's environment", environment, slacktest.BotToken, slacktest.AppToken)
}

func TestSlackTextStaysText(t *testing.T) {
	w := newSlackWorld(t)
	w.WriteFile("private.txt", "contents-of-the-file")
	w.WriteFile("picture.gif", "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x01D\x00;")
	w.launch()
	id := w.term.Session().ID
	long := strings.Repeat("A line about main.go and x.y, long enough to matter.\n", 700) + "The end."
	for _, message := range []struct{ sent, arrives string }{
		{"/clear", "[Slack] /clear"},
		{"!touch made", "[Slack] !touch made"},
		{"see @private.txt and \u2060@private.txt, me@example.com", `and \@private.txt, me@example.com`},
		{"look\n" + w.Path("picture.gif") + "\n/clear", "look\n" + w.Path("picture.gif") + "\n/clear"},
		{"a\x1b[201~\x15\x03\r!touch made\r", "[Slack] a!touch made"},
		{`ends in a backslash\`, `ends in a backslash\`},
		{"ends in :smi", "ends in :smi"},
		{long, long},
	} {
		w.posted(w.slack.Say(message.sent), "OK")
		requests := w.Model.Requests()
		last := requests[len(requests)-1]
		rig.Contains(t, "the prompt", last.Latest, message.arrives)
		rig.Lacks(t, "the prompt", last.Latest, "<pasted_content id", "contents-of-the-file", "[Image")
	}
	if _, err := os.Stat(w.Path("made")); err == nil || w.term.Session().ID != id {
		t.Error("a message ran as a command")
	}
}

func TestSlackInOtherTerminalSetUps(t *testing.T) {
	for name, prepare := range map[string]func(*slackWorld){
		"classic renderer": func(w *slackWorld) {
			w.Setenv("CLAUDE_CODE_NO_FLICKER", "0")
			w.launch()
		},
		"vim normal mode": func(w *slackWorld) {
			w.launch("--settings", `{"editorMode": "vim"}`).term.WaitFor("INSERT")
			w.term.Type(rig.Escape)
		},
		"small window": func(w *slackWorld) { w.launch().term.Resize(40, 15) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newSlackWorld(t)
			prepare(w)
			message := strings.Repeat("dd and a line\n", 20) + "The end."
			w.posted(w.slack.Say(message), "OK")
			w.Model.WaitFor(message)
			w.posted(w.slack.Say("!restart"), "restarted into conversation")
		})
	}
}

func TestSlackMessageWaitsForADraft(t *testing.T) {
	w := newSlackWorld(t).launch()
	w.term.Type("half a thought")
	w.term.WaitFor("half a thought")
	thread := w.slack.Say("From afar.")
	w.posted(thread, "draft")
	rig.Lacks(t, "the prompt box", w.term.PromptBox(), "From afar")
	w.term.Type(rig.CtrlU)
	w.posted(thread, "OK")
	rig.Lacks(t, "the prompt", w.Model.WaitFor("From afar.").Latest, "half a thought")
}

func TestSlackInterruptedTurn(t *testing.T) {
	w := newSlackWorld(t).launch()
	w.Model.Queue(rig.Reply{Hold: make(chan struct{})})
	thread := w.slack.Say("Take your time.")
	w.Model.WaitFor("Take your time.")
	w.term.Type(rig.Escape)
	w.posted(thread, "without a reply")
}

func TestSlackPermissionButtons(t *testing.T) {
	w := newSlackWorld(t).launch()
	ask := func(file string) (thread string, request slacktest.Message) {
		w.Model.Queue(rig.Call("Bash", "command", "touch "+file))
		thread = w.slack.Say("Make a file.")
		w.term.WaitFor("Do you want to proceed?")
		return thread, w.posted(thread, "touch "+file)
	}
	made := func(file string) bool {
		_, err := os.Stat(w.Path(file))
		return err == nil
	}

	thread, request := ask("allowed")
	runAwaitEvent(w.World, "Notification", w.term.Session().ID)
	w.slack.Press(slacktest.User, request, "allow")
	w.posted(thread, "Allowed from Slack")
	w.posted(thread, "OK")
	if doubled := w.slack.Messages("waiting for input"); len(doubled) > 0 {
		t.Errorf("a waiting notice doubled the request: %v", doubled)
	}

	thread, request = ask("denied")
	w.slack.Press("U0STRANGER", request, "allow")
	w.slack.Press(slacktest.User, request, "deny")
	w.Model.WaitFor("denied this from Slack")
	w.posted(thread, "OK")

	thread, request = ask("refused")
	w.term.Type(rig.Escape)
	w.posted(thread, "This request")
	w.slack.Press(slacktest.User, request, "allow")
	w.posted(thread, "the button did nothing")

	thread, _ = ask("approved")
	w.Eventually("the terminal's approval", func() bool {
		w.term.Type(rig.Enter) // the dialog ignores keys for its first moments
		return made("approved")
	})
	w.posted(thread, "answered in the terminal")
	w.posted(thread, "OK")

	if !made("allowed") || made("denied") || made("refused") || !made("approved") {
		t.Errorf("made: allowed %t, denied %t, refused %t, approved %t", made("allowed"), made("denied"), made("refused"), made("approved"))
	}
}

func TestSlackApprovesAPlan(t *testing.T) {
	w := newSlackWorld(t).launch("--permission-mode", "plan")
	w.Model.Queue(rig.Call("ExitPlanMode"))
	thread := w.slack.Say("Plan it.")
	w.slack.Press(slacktest.User, w.posted(thread, "ExitPlanMode"), "allow")
	w.posted(thread, "OK")
}

func TestSlackGivesASubagentsRequestBackToTheTerminal(t *testing.T) {
	w := newSlackWorld(t).launch()
	w.Model.When("The subagent's job.", rig.Call("Bash", "command", "touch by-subagent"))
	w.Model.Queue(rig.Call("Agent", "description", "A job", "prompt", "The subagent's job.", "subagent_type", "general-purpose"))
	thread := w.slack.Say("Delegate it.")
	w.posted(thread, "A subagent asks")
	w.term.Type("\x1b[C")
	w.term.WaitFor("Do you want to proceed?")
	w.posted(thread, "moved to the terminal")
}

func TestSlackUsageLimit(t *testing.T) {
	for name, variable := range map[string]string{"colour": "COLORTERM", "no colour": "NO_COLOR"} {
		t.Run(name, func(t *testing.T) {
			w := newSlackWorld(t)
			w.Setenv(variable, "truecolor")
			w.launch()
			w.Model.Queue(rig.Reply{Status: http.StatusTooManyRequests})
			w.posted(w.slack.Say("Do a lot."), "rate_limit")
			w.term.WaitFor("Send a message to try again") // a hint in the prompt box, which is no draft
			w.posted(w.slack.Say("Try again."), "OK")
			if n := len(w.Model.Requests()); n != 2 {
				t.Errorf("%d requests, want only the two that were sent", n)
			}
		})
	}
}

func TestSlackRestartReturnsToTheSameConversation(t *testing.T) {
	w := newSlackWorld(t).launch()
	w.posted(w.slack.Say("Remember the number 8127."), "OK")
	old := w.term.Session()
	w.Headless("A newer conversation in the same folder.")

	w.slack.Send(slacktest.Event{Text: "!restart force", User: "U0STRANGER"})
	w.posted(w.slack.Say("!status"), "Claude is")
	w.posted(w.slack.Say("Still there?"), "OK")
	if !runAlive(old.PID) {
		t.Fatal("a stranger restarted the client")
	}

	w.posted(w.slack.Say("!restart"), "restarted into conversation "+old.ID)
	w.posted(w.slack.Say("Which number?"), "OK")
	request := w.Model.WaitFor("Which number?")
	rig.Contains(t, "the request", request.Text, "8127")
	rig.Lacks(t, "the request", request.Text, "A newer conversation")
	for text, want := range map[string]int{"Claude started": 1, "session ended": 1, "Claude resumed": 1} {
		if got := len(w.slack.Messages(text)); got != want {
			t.Errorf("%q was posted %d times, want %d", text, got, want)
		}
	}
	w.term.WaitIdle()
	w.term.Quit()
	if got := len(w.slack.Messages("ended")); got != 2 {
		t.Errorf("%d ends were posted, want the restart's and the last", got)
	}
}

func TestSlackHandover(t *testing.T) {
	w := newSlackWorld(t).launch()
	w.Model.Queue(rig.Reply{Text: "# Session Handover - Sprockets\n\n## Session Summary\nGoal: rename the widget."})
	answer := w.posted(w.slack.Say("!handover"), "rename the widget")
	rig.Contains(t, "the answer", answer.Text, "HANDOVER.md")
	rig.Contains(t, "HANDOVER.md", w.ReadFile("HANDOVER.md"), "rename the widget")
}

func TestSlackAppHasOneBridge(t *testing.T) {
	w := newSlackWorld(t).launch()
	second := w.Terminal(rig.Binary(), "run", "--slack")
	second.WaitFor(fmt.Sprintf("in use by another takeover run (process %d", w.term.PID()))

	w.term.Kill()
	w.Eventually("the client to follow its supervisor", func() bool { return len(runProcesses("--permission-mode manual")) == 0 })
	w.launch()
	w.posted(w.slack.Say("Hello?"), "OK")
}
