//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"takeover/e2e/rig"
	"takeover/internal/supervisor/slack/slacktest"
)

func runWorld(t *testing.T) *rig.World {
	t.Helper()
	w := rig.New(t)
	w.Takeover("install")
	return w
}

// runLaunch starts `takeover run` and waits until its client has been heard from.
func runLaunch(w *rig.World, flags []string, args ...string) *rig.Terminal {
	argv := append(append([]string{"run"}, flags...), "--", "--permission-mode", "manual")
	term := w.Terminal(rig.Binary(), append(argv, args...)...)
	term.WaitIdle()
	runAwaitEvent(w, "SessionStart", term.Session().ID)
	return term
}

func runAwaitEvent(w *rig.World, name, sessionID string) {
	w.Eventually(name+" in the event log", func() bool {
		return strings.Contains(w.Takeover("events", "--json"), fmt.Sprintf(`"hook_event_name":%q,"session_id":%q`, name, sessionID))
	})
}

// runSuccessor waits for the client that follows old.
func runSuccessor(w *rig.World, term *rig.Terminal, old rig.Session) rig.Session {
	w.Eventually("the old client to end", func() bool { return !runAlive(old.PID) })
	term.WaitIdle()
	return term.Session()
}

func runAlive(pid int) bool { return syscall.Kill(pid, 0) == nil }

// runProcesses returns the command lines that hold text, by process id.
func runProcesses(text string) map[int]string {
	found := map[int]string{}
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		data, _ := os.ReadFile(file)
		if line := strings.ReplaceAll(string(data), "\x00", " "); strings.Contains(line, text) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			found[pid] = line
		}
	}
	return found
}

func TestRunRestartKeepsFlagsAndDoesNotRepeatThePrompt(t *testing.T) {
	w := runWorld(t)
	w.Setenv("CLAUDE_CODE_CHILD_SESSION", "1") // inherited, it stops transcripts being saved
	term := runLaunch(w, nil, "--model", "claude-sonnet-4-6", "The first prompt.")
	old := term.Session()
	runAwaitEvent(w, "Stop", old.ID)
	term.WaitIdle()

	rig.Contains(t, "the outcome", w.Takeover("restart"), "restarted into conversation "+old.ID)
	runSuccessor(w, term, old)
	request := term.Ask("The second prompt.")
	rig.Contains(t, "the request", request.Body, "claude-sonnet-4-6")
	if n := strings.Count(request.Text, "The first prompt."); n != 1 {
		t.Errorf("the first prompt is in the conversation %d times, want 1", n)
	}
	term.Quit()
}

func TestRunRestartBeforeAnyPrompt(t *testing.T) {
	w := runWorld(t)
	term := runLaunch(w, nil)
	old := term.Session()
	rig.Contains(t, "the outcome", w.Takeover("restart"), "a new conversation")
	runSuccessor(w, term, old)
	term.Ask("Still there?")
	term.Quit()
}

func TestRunRestartAfterClear(t *testing.T) {
	w := runWorld(t)
	term := runLaunch(w, nil)
	term.Ask("Before the clear.")
	term.Clear()
	term.Ask("After the clear.")
	old := term.Session()
	w.Takeover("restart")
	if next := runSuccessor(w, term, old); next.ID != old.ID {
		t.Errorf("conversation = %s, want %s", next.ID, old.ID)
	}
	rig.Contains(t, "the request", term.Ask("Go on.").Text, "After the clear.")
}

func TestRunRestartAfterANestedClient(t *testing.T) {
	w := runWorld(t)
	term := runLaunch(w, nil, "--allowedTools", "Bash")
	w.Model.Queue(rig.Call("Bash", "command", "claude -p 'The nested prompt.' </dev/null"))
	term.Ask("Start another client.")
	w.Model.WaitFor("The nested prompt.")
	if log := w.Takeover("events", "--json"); strings.Count(log, `"SessionStart"`) != 2 || strings.Count(log, "session_tag") != strings.Count(log, "\n") {
		t.Fatalf("want two starts, and the launch tag on every line:\n%s", log)
	}
	old := term.Session()
	w.Takeover("restart")
	if next := runSuccessor(w, term, old); next.ID != old.ID {
		t.Errorf("conversation = %s, want %s", next.ID, old.ID)
	}
}

func TestRunRestartChangesNothingWhenBusy(t *testing.T) {
	w := runWorld(t)
	term := runLaunch(w, nil, "--allowedTools", "Bash(sleep:*)")
	old := term.Session()
	refused := func(reason string) {
		t.Helper()
		result := rig.Run(w.Command(rig.Binary(), "restart"))
		rig.Contains(t, "the refusal", result.Stderr, reason, "nothing was changed")
	}

	w.Model.Queue(rig.Reply{Hold: make(chan struct{})})
	term.Submit("Take your time.")
	w.Model.WaitFor("Take your time.")
	refused("working")
	term.Resize(30, 120) // too narrow for the footer's hint
	refused("working")
	term.Resize(140, 120)

	term.Type(rig.Escape) // which puts the prompt back into the box
	term.WaitIdle()
	refused("draft")
	rig.Contains(t, "the prompt box", term.PromptBox(), "Take your time.")
	term.Type(rig.CtrlU)

	w.Model.Queue(rig.Call("Bash", "command", "touch made"))
	term.Submit("Make a file.")
	term.WaitFor("Do you want to proceed?")
	refused("dialog")
	term.Type(rig.Escape)
	term.WaitIdle()

	if next := term.Session(); next.PID != old.PID {
		t.Errorf("the client was replaced")
	}
	term.Quit() // and no refused restart brings it back
}

func TestRunRestartWaitsForAMenu(t *testing.T) {
	w := runWorld(t)
	term := runLaunch(w, nil)
	term.Submit("/model")
	w.Eventually("the menu", func() bool { return term.Session().Status == "waiting" })
	rig.Contains(t, "the refusal", rig.Run(w.Command(rig.Binary(), "restart")).Stderr, "dialog", "nothing was changed")
}

func TestRunRestartWithAScreenReader(t *testing.T) {
	w := runWorld(t)
	term := w.Terminal(rig.Binary(), "run", "--", "--ax-screen-reader", "--permission-mode", "manual", "The first prompt.")
	old := term.Session()
	runAwaitEvent(w, "Stop", old.ID)
	rig.Contains(t, "the outcome", w.Takeover("restart"), "restarted into conversation "+old.ID)
	runAwaitEvent(w, "SessionEnd", old.ID)
}

func TestRunRestartLeavesBackgroundWorkAlone(t *testing.T) {
	w := runWorld(t)
	term := runLaunch(w, nil, "--allowedTools", "Bash")
	input := json.RawMessage(`{"command": "sleep 7001", "run_in_background": true}`)
	w.Model.Queue(rig.Reply{Tools: []rig.Tool{{Name: "Bash", Input: input}}})
	term.Submit("Start the server.")
	runAwaitEvent(w, "Stop", term.Session().ID)
	rig.Contains(t, "the refusal", rig.Run(w.Command(rig.Binary(), "restart")).Stderr, "background work")
	w.Eventually("the dialog to close", func() bool { return term.PromptBox() != "" })
	if len(runProcesses("sleep 7001")) == 0 {
		t.Error("the background command was stopped")
	}
}

func TestRunForceLeavesNoOrphan(t *testing.T) {
	w := runWorld(t)
	bystander := w.Command("sleep", "7100")
	if err := bystander.Start(); err != nil {
		t.Fatal(err)
	}
	// This server outlives the end of its input, and ignores a hang-up.
	server, _ := json.Marshal(fmt.Sprintf("trap '' HUP TERM; %s mcp; sleep 7203", rig.Binary()))
	servers := fmt.Sprintf(`{"mcpServers": {"lingering": {"command": "sh", "args": ["-c", %s]}}}`, server)
	w.WriteFile("servers.json", servers)
	term := runLaunch(w, nil, "--mcp-config", "servers.json", "--allowedTools", "Bash")
	w.Model.Queue(rig.Call("Bash", "command", "(setsid nohup sleep 7201 >/dev/null 2>&1 &); sleep 7202"))
	term.Submit("Run for ever.")
	w.Eventually("both commands", func() bool {
		all := "\n" + strings.Join(slices.Collect(maps.Values(runProcesses("sleep 720"))), "\n")
		return strings.Contains(all, "\nsleep 7201") && strings.Contains(all, "\nsleep 7202")
	})
	old := term.Session()
	doomed := runProcesses("sleep 720")
	rig.Contains(t, "the processes", strings.Join(slices.Collect(maps.Values(doomed)), "\n"), "mcp; sleep 7203")

	rig.Contains(t, "the outcome", w.Takeover("restart", "--force"), old.ID)
	for pid, line := range doomed {
		if runAlive(pid) {
			t.Errorf("an orphan: %s", line)
		}
	}
	if len(runProcesses("sleep 7100")) != 1 {
		t.Error("an unrelated process was stopped")
	}
	runSuccessor(w, term, old)
	rig.Contains(t, "the request", term.Ask("Go on.").Text, "Run for ever.")
}

func TestRunFreshRestartGetsTheHandover(t *testing.T) {
	w := runWorld(t)
	term := runLaunch(w, nil)
	term.Ask("Rename the widget to sprocket everywhere.")
	old := term.Session()
	rig.Contains(t, "the outcome", w.Takeover("restart", "--fresh"), "a new conversation")
	if next := runSuccessor(w, term, old); next.ID == old.ID {
		t.Error("the conversation is the same")
	}
	rig.Contains(t, "the request", term.Ask("Go on.").Text, "Rename the widget to sprocket everywhere.")
}

func TestRunRelaunchesAfterACrash(t *testing.T) {
	w := runWorld(t)
	term := runLaunch(w, nil)
	term.Ask("Remember the number 8127.")
	old := term.Session()
	waitForTranscript(w, term, `"type":"assistant"`)
	if err := syscall.Kill(old.PID, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if next := runSuccessor(w, term, old); next.ID != old.ID {
		t.Errorf("conversation = %s, want %s", next.ID, old.ID)
	}
	rig.Contains(t, "the request", term.Ask("Go on.").Text, "8127")
}

func TestRunRestartStaysInItsWorktree(t *testing.T) {
	w := runWorld(t)
	w.Commit("Begin")
	term := runLaunch(w, nil, "--worktree", "--allowedTools", "Bash")
	w.Model.Queue(rig.Call("Bash", "command", "echo unsaved-work > draft.txt"))
	term.Ask("Write a draft.")
	old := term.Session()
	w.Takeover("restart", "--force")
	runSuccessor(w, term, old)
	w.Model.Queue(rig.Call("Bash", "command", "rev draft.txt"))
	term.Ask("Read it back.")
	w.Model.WaitFor("krow-devasnu")
}

func TestRunSuspendsLikeAnyJob(t *testing.T) {
	w := runWorld(t)
	w.Setenv("PS1", "shell> ")
	term := w.Terminal("bash", "--norc", "-i")
	term.WaitFor("shell>")
	term.Type(rig.Binary() + " run -- --permission-mode manual\n")
	term.WaitIdle()
	term.Type("\x1a")
	term.WaitFor("Stopped")
	rig.Contains(t, "the refusal", rig.Run(w.Command(rig.Binary(), "restart")).Stderr, "suspended")
	term.Type("echo $((6 * 7))th; fg\n")
	w.Eventually("the prompt box", func() bool { return term.PromptBox() != "" })
	term.Ask("Back again.")
	term.Submit("/exit")
	term.WaitFor("42th")
}

func TestRunRestartListsTheChoices(t *testing.T) {
	w := runWorld(t)
	term := runLaunch(w, nil)
	chosen, other := term.Session(), runLaunch(w, nil).Session()
	w.Eventually("a refusal that names both", func() bool { // a hook logs its call before it tells the launch
		refusal := rig.Run(w.Command(rig.Binary(), "restart")).Stderr
		return strings.Contains(refusal, "several") && strings.Contains(refusal, chosen.ID[:8]) && strings.Contains(refusal, other.ID[:8])
	})
	w.Takeover("restart", chosen.ID[:8])
	if runSuccessor(w, term, chosen); !runAlive(other.PID) {
		t.Error("the other launch was restarted too")
	}
}

func TestRunWithoutHooksSaysSo(t *testing.T) {
	w := rig.New(t)
	slack := slacktest.New()
	defer slack.Close()
	w.Terminal("env", append(slack.Env(), rig.Binary(), "run", "--slack")...).WaitFor("run takeover install")
	term := w.Terminal(rig.Binary(), "run", "--", "--permission-mode", "manual")
	term.WaitIdle()
	old := term.Session()
	rig.Contains(t, "the outcome", w.Takeover("restart"), "no hook reported")
	runSuccessor(w, term, old)
	term.Quit()
	term.WaitFor("run takeover install")
}
