//go:build e2e && linux

package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The client's default mode has the API approve tools, which a script cannot do. A later flag overrides this one.
var manualMode = []string{"--permission-mode", "manual"}

// Headless runs `claude -p`, which must succeed, and returns the last request that it made.
func (w *World) Headless(prompt string, args ...string) Request {
	w.t.Helper()
	return w.lastRequestOf(w.Command(w.client, append(append([]string{"-p", prompt}, manualMode...), args...)...))
}

func (w *World) lastRequestOf(cmd *exec.Cmd) Request {
	w.t.Helper()
	before := len(w.Model.Requests())
	output := w.Output(cmd)
	requests := w.Model.Requests()
	if len(requests) == before {
		w.t.Fatalf("%s sent no request; it printed:\n%s", cmd, output)
	}
	return requests[len(requests)-1]
}

// Claude starts the client in a new terminal and waits for its prompt.
func (w *World) Claude(args ...string) *Terminal {
	w.t.Helper()
	term := w.Terminal(w.client, append(manualMode, args...)...)
	term.WaitIdle()
	return term
}

// Session is what the client publishes about itself for `claude agents`.
type Session struct {
	PID    int    `json:"pid"`
	ID     string `json:"sessionId"`
	Status string `json:"status"` // idle, busy, or waiting at a dialog
	Since  int64  `json:"statusUpdatedAt"`
}

// Session waits for a client to run in this terminal, directly or under another program, and describes it.
func (term *Terminal) Session() Session {
	term.w.t.Helper()
	return term.waitForSession("a client to start", func(Session) bool { return true })
}

func (term *Terminal) waitForSession(what string, done func(Session) bool) Session {
	term.w.t.Helper()
	var session Session
	term.w.Eventually(what, func() bool {
		if term.Exited() {
			term.w.t.Fatalf("the program ended (%s) while waiting for %s", term.cmd.ProcessState, what)
		}
		files, _ := filepath.Glob(filepath.Join(term.w.ClaudeDir, "sessions", "*.json"))
		for _, file := range files {
			session = Session{}
			data, _ := os.ReadFile(file)
			if json.Unmarshal(data, &session) == nil && descends(session.PID, term.PID()) {
				return done(session)
			}
		}
		return false
	})
	return session
}

func descends(pid, ancestor int) bool {
	for pid > 1 && pid != ancestor {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
		parent, _, _ := strings.Cut(rest, "\n")
		pid, _ = strconv.Atoi(parent)
	}
	return pid == ancestor
}

// WaitIdle waits until the client wants a prompt. By then Stop hooks have
// finished, but SessionStart and StopFailure hooks may still be running.
func (term *Terminal) WaitIdle() {
	term.w.t.Helper()
	term.waitForSession("the client to be idle", func(s Session) bool { return s.Status == "idle" && term.PromptBox() != "" })
}

// PromptBox returns the text between the two rules that frame the client's input, "❯" included.
func (term *Terminal) PromptBox() string {
	var parts []string
	for line := range strings.Lines(term.Screen()) {
		if strings.HasPrefix(line, "────") {
			parts = append(parts, "")
		} else if len(parts) > 0 {
			parts[len(parts)-1] += line
		}
	}
	if len(parts) < 2 || !strings.HasPrefix(parts[len(parts)-2], "❯") {
		return ""
	}
	return parts[len(parts)-2]
}

// Submit types one line into the prompt box and presses Enter. It does not wait for what follows.
func (term *Terminal) Submit(line string) {
	term.w.t.Helper()
	term.Type(line)
	// An Enter that arrives together with the text is taken for part of a paste.
	term.w.Eventually(fmt.Sprintf("%q in the prompt box", line), func() bool {
		return strings.Contains(unspaced(term.PromptBox()), unspaced(line))
	})
	term.Type(Enter)
}

// TypeAhead submits a line during a turn, and waits until the client has queued it.
func (term *Terminal) TypeAhead(line string) {
	term.w.t.Helper()
	const record = `"operation":"enqueue"`
	before := strings.Count(term.Transcript(), record)
	term.Submit(line)
	term.w.Eventually("the line to be queued", func() bool { return strings.Count(term.Transcript(), record) > before })
}

// unreportedTurn is how long Ask waits when a turn was too short for the client ever to report itself busy.
const unreportedTurn = 2 * time.Second

// Ask submits a prompt, or a command that calls the model, and waits for the
// turn to end. It returns the turn's first request.
func (term *Terminal) Ask(line string) Request {
	term.w.t.Helper()
	term.WaitIdle()
	idleSince, before := term.Session().Since, len(term.w.Model.Requests())
	term.Submit(line)
	lastBusy := time.Now()
	term.waitForSession(fmt.Sprintf("the turn %q to end", line), func(s Session) bool {
		if s.Status != "idle" || len(term.w.Model.Requests()) == before || term.Shows("esc to interrupt") {
			lastBusy = time.Now()
			return false
		}
		return s.Since != idleSince || time.Since(lastBusy) > unreportedTurn
	})
	return term.w.Model.Requests()[before]
}

// Clear types /clear and waits for the new session. Its first prompt waits for the SessionStart hooks.
func (term *Terminal) Clear() {
	term.w.t.Helper()
	old := term.Session().ID
	term.Submit("/clear")
	term.waitForSession("a new session", func(s Session) bool {
		return s.ID != old && !strings.Contains(term.PromptBox(), "/clear")
	})
}

// Quit types /exit and waits for the program to succeed.
func (term *Terminal) Quit() {
	term.w.t.Helper()
	term.Submit("/exit")
	if status := term.Wait(); status != 0 {
		term.w.t.Fatalf("exit status %d after /exit", status)
	}
}

// EmptyPromptBox removes a one-line prompt that the client put back after an interruption.
func (term *Terminal) EmptyPromptBox() {
	term.w.t.Helper()
	term.w.Eventually("an empty prompt box", func() bool {
		term.Type(CtrlU)
		return strings.TrimSpace(term.PromptBox()) == "❯"
	})
}

// Transcript returns what the client has so far written of its current session. It trails the screen a little.
func (term *Terminal) Transcript() string {
	term.w.t.Helper()
	files, _ := filepath.Glob(filepath.Join(term.w.ClaudeDir, "projects", "*", term.Session().ID+".jsonl"))
	if len(files) == 0 {
		return ""
	}
	return term.w.ReadFile(files[0])
}
