//go:build e2e && linux

package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"takeover/e2e/rig"
)

const (
	taskRequest = "Add a retry queue, and never touch the billing tables."
	taskFile    = "src/retry_queue.sh"
	taskError   = "queue test: expected 3 retries"

	// With a window of 200,000 tokens, the client compacts at 167,000.
	nearlyFull = 150_000
	overFull   = 170_000
)

// claudeAtWork starts a client that may edit files and run the project's test, which fails.
func claudeAtWork(w *rig.World, args ...string) *rig.Terminal {
	w.WriteFile("test.sh", "echo '"+taskError+"' >&2; exit 1\n")
	w.WriteFile(".claude/settings.json", `{"autoCompactWindow": 200000}`)
	w.Commit("Add a test")
	return w.Claude(append([]string{"--permission-mode", "acceptEdits", "--allowedTools", "Bash(sh test.sh)"}, args...)...)
}

func editFile(w *rig.World, name string) rig.Reply {
	return rig.Call("Write", "file_path", w.Path(name), "content", "echo retry\n")
}

func runFailingTest() rig.Reply { return rig.Call("Bash", "command", "sh test.sh") }

// startTask leaves the client waiting for the model in the middle of a task, with the work so far on disk.
func startTask(w *rig.World, term *rig.Terminal) {
	w.Model.Queue(editFile(w, taskFile), runFailingTest(), rig.Reply{Hold: make(chan struct{})})
	term.Submit(taskRequest)
	w.Model.WaitFor(taskError)
	w.Eventually("the transcript to catch up", func() bool { return strings.Contains(term.Transcript(), `"is_error":true`) })
}

func TestKilledMidTask(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	startTask(w, term)
	term.Kill()

	term = w.Claude()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), taskRequest, taskFile, "🔴", taskError)
	term.WaitFor("retry queue")
	rig.Lacks(t, "git's status", w.Git("status", "--porcelain", "--ignored"), handoverFile)
	wantNothingDelivered(t, w.Claude().Ask("Something else."))
}

func TestGoalSurvivesAChainOfCrashes(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	startTask(w, term)
	for _, file := range []string{"second.sh", "third.sh"} {
		term.Kill()
		term = claudeAtWork(w)
		w.Model.Queue(editFile(w, file), rig.Reply{Hold: make(chan struct{})})
		term.Submit("continue")
		w.Model.WaitFor(file)
		w.Eventually("the transcript to catch up", func() bool { return strings.Contains(term.Transcript(), `"toolUseResult"`) })
	}
	term.Kill()
	rig.Contains(t, "the brief", briefIn(t, w.Claude().Ask("continue")), taskRequest, "third.sh")
}

func TestUsageLimitWithTheTerminalStillOpen(t *testing.T) {
	w := withTakeover(t)
	limited := claudeAtWork(w)
	w.Model.Queue(editFile(w, taskFile), rig.Reply{Status: http.StatusTooManyRequests})
	limited.Ask(taskRequest)
	w.Eventually("an automatic entry", func() bool { return strings.Contains(w.Takeover("list"), "retry queue") })

	rig.Contains(t, "the brief", briefIn(t, w.Claude().Ask("Continue.")), taskRequest, taskFile, "limit")
}

func TestOpenTasksMakeASessionUnfinished(t *testing.T) {
	w := withTakeover(t)
	w.Setenv("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1")
	term := claudeAtWork(w)
	w.Model.Queue(
		rig.Call("ToolSearch", "query", "select:TaskCreate"),
		rig.Call("TaskCreate", "subject", "Add jitter to the delay", "description", "Spread the retries."),
	)
	term.Ask(taskRequest)
	term.Quit()
	rig.Contains(t, "the brief", briefIn(t, w.Claude().Ask("Continue.")), taskRequest, "## Current Tasks", "Add jitter to the delay")
}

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

func TestNudgeFiresOnce(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	w.Model.When("# Session Handover", rig.Reply{Text: sampleHandover, Tokens: nearlyFull})
	w.Model.When("Fill the window", rig.Reply{Text: "Filled.", Tokens: nearlyFull})
	w.Model.Queue(editFile(w, taskFile))
	term.Ask(taskRequest)
	if count := nudges(w); count != 0 {
		t.Fatalf("%d nudges with the window nearly empty", count)
	}
	for range 3 {
		term.Ask("Fill the window.")
	}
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

func TestNudgeIgnoredIsNotRepeatedUntilTheNextWindow(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	w.Model.When("# Session Handover", rig.Reply{Text: "No.", Tokens: nearlyFull})
	w.Model.When("Fill the window", rig.Reply{Text: "Filled.", Tokens: nearlyFull})
	for window := 1; window <= 2; window++ {
		for range 3 {
			term.Ask("Fill the window.")
		}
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

func TestClearAfterFinishedWorkCostsAPointer(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	w.Model.Queue(editFile(w, taskFile), rig.Reply{Text: "The queue is in place."})
	term.Ask(taskRequest)
	term.Clear()
	id := pointerIn(t, term.Ask("Now something else."))
	rig.Contains(t, "the entry", w.Takeover("show", id), taskRequest, taskFile, "The queue is in place.")
}

func TestEscapeThenClearIsAChoice(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	startTask(w, term)
	term.Type(rig.Escape)
	term.WaitIdle()
	term.Clear()
	pointerIn(t, term.Ask("Now something else."))
}

func TestTwoTerminalsKeepTheirOwnWork(t *testing.T) {
	w := withTakeover(t)
	first := claudeAtWork(w)
	w.Model.Queue(editFile(w, taskFile))
	first.Ask(taskRequest)

	second := w.Claude()
	wantNothingDelivered(t, second.Ask("Translate the manual."))

	handOver(w, first)
	second.Clear()
	rig.Lacks(t, "the second terminal's request", second.Ask("Translate the changelog.").Text, sampleDecision, taskFile)
	rig.Contains(t, handoverFile, w.ReadFile(handoverFile), unreadFlag)

	// A third terminal claims the entry, and the one that wrote it still gets it.
	w.Claude().WaitFor(sampleCritical)
	first.Clear()
	brief := briefIn(t, first.Ask("Continue."))
	rig.Contains(t, "the brief", brief, sampleDecision, taskFile)
	rig.Lacks(t, "the brief", brief, "Translate")
}

func TestWorktreesAndBranchesKeepTheirOwnWork(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	startTask(w, term)
	term.Kill()

	worktree := filepath.Join(w.Project, "..", "worktree")
	w.Git("worktree", "add", "--quiet", worktree)
	w.Dir = worktree
	wantNothingDelivered(t, w.Claude().Ask("Translate the manual."))

	w.Dir = w.Project
	w.Git("switch", "--create", "hotfix")
	term = w.Claude()
	pointerIn(t, term.Ask("Fix the typo."))
	term.Quit()

	w.Git("switch", "main")
	rig.Contains(t, "the brief", briefIn(t, w.Claude().Ask("Continue.")), taskRequest, taskFile)
}

func TestCaptureOff(t *testing.T) {
	w := withTakeover(t)
	w.WriteFile(filepath.Join(w.StateDir, "config.yaml"), "capture: false\n")
	term := claudeAtWork(w)
	startTask(w, term)
	term.Kill()

	term = w.Claude()
	wantNothingDelivered(t, term.Ask("Continue."))
	handOver(w, term)
	term.Clear()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), sampleDecision)
}
