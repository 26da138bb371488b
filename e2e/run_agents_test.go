//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"takeover/e2e/rig"
	"takeover/internal/supervisor/slack/slacktest"
)

const leftArrow = "\x1b[D"

// jobSettings are arguments for a client whose conversation will move to a background job, which takes its endpoint from settings alone.
func jobSettings(w *rig.World) []string {
	return []string{"--settings", fmt.Sprintf(`{"env": {"ANTHROPIC_BASE_URL": %q}}`, w.Model.URL)}
}

// moveToJob presses the left arrow, and waits for the job to take the conversation over.
func moveToJob(w *rig.World, term *rig.Terminal) {
	forks := func() int { return strings.Count(w.Takeover("events", "--json"), `"source":"fork"`) }
	before := forks()
	term.Type(leftArrow)
	term.WaitFor("moved to the background")
	w.Eventually("the job to start", func() bool { return forks() > before })
}

func returnToJob(w *rig.World, term *rig.Terminal) {
	term.Type(rig.Enter)
	w.Eventually("the conversation to be shown", func() bool { return term.Shows("manual mode on") && term.PromptBox() != "" })
}

func TestRunRestartFollowsTheLeftArrow(t *testing.T) {
	for name, restart := range map[string][]string{"gently": {"restart"}, "by force": {"restart", "--force"}} {
		t.Run(name, func(t *testing.T) {
			w := runWorld(t)
			term := runLaunch(w, nil, jobSettings(w)...)
			term.Ask("Before the arrow.")
			moveToJob(w, term)
			returnToJob(w, term)
			w.Model.Queue(rig.Reply{Text: "Heard in the job."})
			term.Submit("After the arrow.")
			term.WaitFor("Heard in the job.")
			w.Eventually("the turn to end", func() bool {
				return strings.Count(w.Takeover("events", "--json"), `"Stop"`) == 2 && !term.Shows("to interrupt")
			})

			id, resumed := strings.CutPrefix(w.Takeover(restart...), "restarted into conversation ")
			if !resumed {
				t.Fatalf("outcome = %q", id)
			}
			runAwaitEvent(w, "SessionEnd", strings.TrimSpace(id))
			term.WaitIdle()
			rig.Contains(t, "the request", term.Ask("Go on.").Text, "Before the arrow.", "After the arrow.", "Heard in the job.")
		})
	}
}

func TestSlackWaitsAtTheListOfAgentsAndRestartsFromIt(t *testing.T) {
	w := newSlackWorld(t)
	w.launch(jobSettings(w.World)...)
	w.term.Ask("Before the arrow.")
	moveToJob(w.World, w.term)
	thread := w.slack.Say("From afar.") // typed there, it would begin another conversation
	w.posted(thread, "list of agents")
	w.posted(w.slack.Say("!restart"), "restarted into conversation")
	w.posted(thread, "OK")
	rig.Contains(t, "the request", w.Model.WaitFor("From afar.").Text, "Before the arrow.")
}

// The jobs of all terminals have the environment of the first, and so its launch tag.
func TestSlackFollowsTheLeftArrowUnderAnotherLaunchsDaemon(t *testing.T) {
	w := newSlackWorld(t)
	other := runLaunch(w.World, nil, jobSettings(w.World)...)
	other.Ask("The other terminal's work.")
	otherID := other.Session().ID
	w.launch(jobSettings(w.World)...)
	w.term.Ask("Before the arrow.")
	moveToJob(w.World, other)
	moveToJob(w.World, w.term)
	returnToJob(w.World, w.term)

	w.Model.Queue(rig.Call("Bash", "command", "touch by-the-job"), rig.Reply{Text: "Made by the job."})
	thread := w.slack.Say("Make a file.")
	w.slack.Press(slacktest.User, w.posted(thread, "touch by-the-job"), "allow")
	w.posted(thread, "Made by the job.")

	_, rest, _ := strings.Cut(w.Takeover("events", "--json"), otherID)
	_, tag, _ := strings.Cut(rest, `"session_tag":"`)
	rig.Contains(t, "the outcome", w.Takeover("restart", "--force", tag[:8]), "restarted into conversation")
	other.WaitIdle()
	request := other.Ask("Go on there.")
	rig.Contains(t, "the other conversation", request.Text, "The other terminal's work.")
	rig.Lacks(t, "the other conversation", request.Text, "Make a file.")
	w.posted(w.slack.Say("Still there?"), "OK")
	if n := strings.Count(w.Takeover("events", "--json"), `"source":"resume"`); n != 1 {
		t.Errorf("%d conversations were resumed, want only the one that was restarted", n)
	}
}

func TestSlackAnswerSurvivesTheLeftArrowInItsTurn(t *testing.T) {
	w := newSlackWorld(t)
	w.launch(jobSettings(w.World)...)
	w.term.Ask("Before the arrow.")
	hold := make(chan struct{})
	w.Model.When("Take your time.", rig.Reply{Hold: hold, Text: "At long last."})
	thread := w.slack.Say("Take your time.")
	w.Model.WaitFor("Take your time.")
	moveToJob(w.World, w.term)
	close(hold)
	w.posted(thread, "At long last.")
}

func TestRunForceStopsTheCommandOfAJobThatBeganEmpty(t *testing.T) {
	w := runWorld(t)
	term := runLaunch(w, nil, append(jobSettings(w), "--allowedTools", "Bash")...)
	term.Type(leftArrow)
	term.WaitFor("moved to the background")
	returnToJob(w, term)
	w.Model.Queue(rig.Call("Bash", "command", "sleep 7301"))
	term.Submit("Run for ever.")
	w.Eventually("the command", func() bool { return len(runProcesses("sleep 7301")) > 0 })

	rig.Contains(t, "the outcome", w.Takeover("restart", "--force"), "restarted into conversation")
	w.Eventually("the command to end", func() bool { return len(runProcesses("sleep 7301")) == 0 })
	term.WaitIdle()
	rig.Contains(t, "the request", term.Ask("Go on.").Text, "Run for ever.")
}
