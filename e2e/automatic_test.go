//go:build e2e && linux

package e2e

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"takeover/e2e/rig"
)

const (
	taskRequest = "Add a retry queue, and never touch the billing tables."
	taskFile    = "src/retry_queue.sh"
	taskError   = "queue test: expected 3 retries"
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
	waitForTranscript(w, term, `"is_error":true`)
}

// waitForFailure waits for what the client does not: its StopFailure hook, and its transcript.
func waitForFailure(w *rig.World, term *rig.Terminal) {
	w.Eventually("the failure to be logged", func() bool { return strings.Contains(w.Takeover("events"), "StopFailure") })
	waitForTranscript(w, term, `"isApiErrorMessage":true`)
}

func TestKilledMidTask(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGHUP, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			w := withTakeover(t)
			term := claudeAtWork(w)
			startTask(w, term)
			term.Signal(signal)
			term.Wait()

			term = w.Claude()
			rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), taskRequest, taskFile, "🔴", taskError)
			term.WaitFor("retry queue")
			rig.Lacks(t, "git's status", w.Git("status", "--porcelain", "--ignored"), handoverFile)
			wantNothingDelivered(t, w.Claude().Ask("Something else."))
		})
	}
}

func TestTerminalClosedDuringACommand(t *testing.T) {
	w := withTakeover(t)
	w.WriteFile("deploy.sh", "touch started; sleep 600\n")
	term := claudeAtWork(w, "--allowedTools", "Bash(sh deploy.sh)")
	w.Model.Queue(editFile(w, taskFile), rig.Call("Bash", "command", "sh deploy.sh"))
	term.Submit(taskRequest)
	w.Eventually("the command to start", func() bool { return slices.Contains(filesUnder(t, w.Project), w.Path("started")) })
	term.Signal(syscall.SIGHUP)
	term.Wait()
	rig.Contains(t, "the brief", briefIn(t, w.Claude().Ask("Continue.")), taskRequest, taskFile, "sh deploy.sh")
}

func TestWorkFinishedAfterAFailureIsFinished(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	w.Model.Queue(rig.Reply{Status: http.StatusTooManyRequests}, editFile(w, taskFile), rig.Reply{Text: "The queue is in place."})
	term.Ask(taskRequest)
	waitForFailure(w, term)
	term.Ask("Try again.")
	term.Clear()
	id := pointerIn(t, term.Ask("Now something else."))
	rig.Contains(t, "the entry", w.Takeover("show", id), taskRequest, taskFile, "The queue is in place.")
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
		waitForTranscript(w, term, `"toolUseResult"`)
	}
	term.Kill()
	rig.Contains(t, "the brief", briefIn(t, w.Claude().Ask("continue")), taskRequest, "third.sh")
}

func TestUsageLimitWithTheTerminalStillOpen(t *testing.T) {
	w := withTakeover(t)
	limited := claudeAtWork(w)
	w.Model.Queue(editFile(w, taskFile), rig.Reply{Status: http.StatusTooManyRequests})
	limited.Ask(taskRequest)
	waitForFailure(w, limited)

	rig.Contains(t, "the brief", briefIn(t, w.Claude().Ask("Continue.")), taskRequest, taskFile, "limit")
}

func TestUsageLimitOnTheFirstPromptThenClear(t *testing.T) {
	w := withTakeover(t)
	term := w.Claude()
	w.Model.Queue(rig.Reply{Status: http.StatusTooManyRequests})
	term.Ask(taskRequest)
	waitForFailure(w, term)
	term.Clear()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), taskRequest, "limit")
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

func TestClearAfterFinishedWorkCostsAPointer(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	w.Model.Queue(editFile(w, taskFile), rig.Reply{Text: "The queue is in place."})
	term.Ask(taskRequest)
	term.Clear()
	id := pointerIn(t, term.Ask("Now something else."))
	rig.Contains(t, "the entry", w.Takeover("show", id), taskRequest, taskFile, "The queue is in place.")
}

// The client clears before it has written the last reply to the transcript.
func TestClearTypedAheadKeepsTheLastReply(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	slow := make(chan struct{})
	w.Model.Queue(editFile(w, taskFile), rig.Reply{Text: "The queue is in place.", Hold: slow})
	term.Submit(taskRequest)
	w.Model.WaitFor(taskFile)
	term.TypeAhead("/clear")
	close(slow)
	term.WaitFor("SessionStart:clear")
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
	pointerIn(t, w.Claude().Ask("Translate the manual."))

	w.Dir = w.Project
	w.Git("switch", "--create", "hotfix")
	term = w.Claude()
	wantNothingDelivered(t, term.Ask("Fix the typo."))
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
