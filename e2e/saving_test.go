//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"takeover/e2e/rig"
)

func TestCorrectedHandoverReplacesTheWrongOne(t *testing.T) {
	w := withTakeover(t)
	term := w.Claude()
	handOver(w, term)
	w.Model.Queue(rig.Reply{Text: strings.Replace(sampleHandover, sampleCritical, "Keep the jobs table", 1) + "\nIs there anything else?"})
	term.Ask("No, keep the table. Fix the handover.")
	w.Eventually("both saves to be confirmed", func() bool { return strings.Count(term.Screen(), "Handover saved") == 2 })
	term.Clear()
	brief := briefIn(t, term.Ask("Continue."))
	rig.Contains(t, "the brief", brief, "Keep the jobs table")
	rig.Lacks(t, "the brief", brief, sampleCritical, "anything else")
}

func TestCorrectionSurvivesAKillBeforeTheTurnEnds(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	handOver(w, term)
	correction := runFailingTest()
	correction.Text = strings.Replace(sampleHandover, sampleCritical, "Keep the jobs table", 1)
	w.Model.Queue(correction, rig.Reply{Hold: make(chan struct{})})
	term.Submit("No, keep the table. Fix the handover.")
	waitForTranscript(w, term, `"is_error":true`)
	term.Kill()
	brief := briefIn(t, w.Claude().Ask("Continue."))
	rig.Contains(t, "the brief", brief, "🔴 Keep the jobs table")
	rig.Lacks(t, "the brief", brief, sampleCritical)
}

func TestHandoverThatTheModelWritesItselfIsSaved(t *testing.T) {
	w := withTakeover(t)
	term := w.Claude("--permission-mode", "acceptEdits")
	w.Model.Queue(rig.Call("Write", "file_path", w.Path(handoverFile), "content", sampleHandover), rig.Reply{Text: "I wrote the file."})
	term.Ask("/handover")
	term.WaitFor("Handover saved")
	term.Clear()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), sampleDecision)
}

func TestLoopOnTheEarlierClient(t *testing.T) {
	w := rig.New(t)
	w.UseEarlierClaude()
	w.Takeover("install")
	term := w.Claude()
	handOver(w, term)
	term.Clear()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), sampleDecision)
}

func TestUnattendedSessionsLeaveTheHandover(t *testing.T) {
	for name, open := range map[string]func(*rig.World){
		"claude -p inside an IDE": func(w *rig.World) {
			w.Setenv("CLAUDE_CODE_ENTRYPOINT", "claude-vscode")
			w.Headless("Lint the project.")
			w.Unsetenv("CLAUDE_CODE_ENTRYPOINT")
		},
		"claude agents": func(w *rig.World) { w.Terminal(rig.Client(), "agents") },
		"claude --bg":   func(w *rig.World) { w.Terminal(rig.Client(), "--bg", "Lint the project.") },
	} {
		t.Run(name, func(t *testing.T) {
			w := withTakeover(t)
			writeEntry(w, sampleHandover)
			open(w)
			w.Eventually("its start hook", func() bool { return strings.Contains(w.Takeover("events"), "SessionStart") })
			rig.Contains(t, handoverFile, w.ReadFile(handoverFile), unreadFlag)
		})
	}
}

// The left arrow moves even a conversation with no prompt to a job, whose start looks unattended.
func TestLeftArrowBeforeTheFirstPromptKeepsTheHandover(t *testing.T) {
	w := withTakeover(t)
	writeEntry(w, sampleHandover)
	term := w.Claude(append(jobSettings(w), "--permission-mode", "manual")...)
	term.WaitFor(sampleCritical)
	term.Type(leftArrow)
	w.Eventually("the start hooks of the job and of the list", func() bool { return strings.Count(w.Takeover("events"), "SessionStart") == 3 })
	term.WaitFor("moved to the background")
	returnToJob(w, term)
	term.Submit("continue")
	w.Model.WaitFor(sampleDecision)
}
