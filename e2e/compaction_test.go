//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"takeover/e2e/rig"
)

// With the window of 200,000 tokens that claudeAtWork sets, the client compacts at 167,000.
const (
	nearlyFull = 150_000
	overFull   = 170_000
)

func TestCompactionGivesBackTheFacts(t *testing.T) {
	compactions := map[string]func(*rig.World, *rig.Terminal){
		"automatic": func(w *rig.World, term *rig.Terminal) {
			filling := runFailingTest()
			filling.Tokens = overFull
			w.Model.Queue(editFile(w, taskFile), filling)
			term.Ask(taskRequest)
		},
		"manual": func(w *rig.World, term *rig.Terminal) {
			w.Model.Queue(editFile(w, taskFile), runFailingTest())
			term.Ask(taskRequest)
			term.Ask("/compact")
			term.Ask("Continue.")
		},
	}
	for name, compact := range compactions {
		t.Run(name, func(t *testing.T) {
			w := withTakeover(t)
			writeEntry(w, sampleHandover)
			compact(w, claudeAtWork(w))

			if nudges(w) > 0 {
				t.Fatal("a handover was asked for although the window had just been emptied")
			}
			requests := w.Model.Requests()
			summarising, after := requests[len(requests)-2], requests[len(requests)-1]
			if !summarising.Compaction {
				t.Fatal("the client did not compact")
			}
			rig.Contains(t, "the request for a summary", summarising.Latest, "Additional Instructions")
			rig.Contains(t, "the request", after.Text, rig.Summary)
			rig.Contains(t, "the brief", briefIn(t, after), taskRequest, taskFile, taskError, sampleCritical)
		})
	}
}

func TestCompactionWaitsForAHandover(t *testing.T) {
	w := withTakeover(t)
	w.Setenv("TAKEOVER_NUDGE", "off")
	term := claudeAtWork(w)
	term.Ask("Hello.")
	w.Model.Queue(rig.Reply{Text: "Done.", Tokens: overFull}, rig.Reply{Text: sampleHandover, Tokens: overFull})
	term.Ask(taskRequest)

	if request := term.Ask("/handover"); request.Compaction {
		t.Error("the conversation was compacted before the handover was written")
	}
	rig.Contains(t, handoverFile, w.ReadFile(handoverFile), sampleHandover)
	if request := term.Ask("Go on."); !request.Compaction {
		t.Error("compaction was held back a second time")
	}
}

func nudges(w *rig.World) (count int) {
	for _, request := range w.Model.Requests() {
		if !request.Compaction && strings.Contains(request.Latest, "Stop hook") && strings.Contains(request.Latest, "# Session Handover") {
			count++
		}
	}
	return count
}

// fillWindow takes three turns with the window nearly full. A hook learns that
// from the transcript, which trails a scripted model's instant replies.
func fillWindow(w *rig.World, term *rig.Terminal) {
	for range 3 {
		reply := fmt.Sprintf("Filled at request %d.", len(w.Model.Requests()))
		w.Model.Queue(rig.Reply{Text: reply, Tokens: nearlyFull})
		term.Ask("Fill the window.")
		waitForTranscript(w, term, reply)
	}
}

func TestNudgeFiresOnce(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	w.Model.When("# Session Handover", rig.Reply{Text: sampleHandover, Tokens: nearlyFull})
	w.Model.Queue(editFile(w, taskFile))
	term.Ask(taskRequest)
	if count := nudges(w); count != 0 {
		t.Fatalf("%d nudges with the window nearly empty", count)
	}
	fillWindow(w, term)
	if count := nudges(w); count != 1 {
		t.Fatalf("%d nudges, want 1", count)
	}
	rig.Lacks(t, "the screen", term.Screen(), "reported a problem")
	if saved := w.ReadFile(handoverFile); saved != "" {
		t.Errorf("a handover that nobody asked for went into the project:\n%s", saved)
	}

	term.Clear()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), sampleDecision, taskFile, "Fill the window.")
}

func TestPromptTypedDuringTheNudge(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	slow := make(chan struct{})
	w.Model.When("# Session Handover", rig.Reply{Text: sampleHandover, Tokens: nearlyFull, Hold: slow})
	filling, last := editFile(w, taskFile), make(chan struct{})
	filling.Tokens = nearlyFull
	w.Model.Queue(filling, rig.Reply{Text: "Filled.", Tokens: nearlyFull, Hold: last})
	term.Submit(taskRequest)
	waitForTranscript(w, term, `"toolUseResult"`)
	close(last)
	w.Model.WaitFor("# Session Handover")
	term.TypeAhead("Now add jitter.")
	close(slow)
	w.Model.WaitFor("Now add jitter.")
	term.WaitIdle()
	term.Clear()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), sampleDecision)
}

func TestNudgeIgnoredIsNotRepeatedUntilTheNextWindow(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	w.Model.When("# Session Handover", rig.Reply{Text: "No.", Tokens: nearlyFull})
	for window := 1; window <= 2; window++ {
		fillWindow(w, term)
		if count := nudges(w); count != window {
			t.Fatalf("%d nudges in %d windows", count, window)
		}
		term.Ask("/compact")
	}
}

func TestNudgeStaysQuietHeadless(t *testing.T) {
	w := withTakeover(t)
	w.Setenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "200000")
	filling := editFile(w, taskFile)
	filling.Tokens = nearlyFull
	w.Model.Queue(filling, rig.Reply{Text: "Filled.", Tokens: nearlyFull})
	w.Headless(taskRequest, "--permission-mode", "acceptEdits")
	if count := len(w.Model.Requests()); count != 2 {
		t.Errorf("%d requests, want 2", count)
	}
}
