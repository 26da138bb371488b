//go:build e2e && linux

package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"takeover/internal/testhome"
)

const (
	// Patience bounds every wait. It is long because a passing test never spends it.
	Patience = 90 * time.Second

	pollInterval = 25 * time.Millisecond
	dummyKey     = "dummy-key-for-the-scripted-api-0000"
	systemPath   = "/usr/local/bin:/usr/bin:/bin"
)

// World is one user's machine. Programs started in it inherit nothing from the
// tests' environment. PATH has `claude`, but not takeover.
type World struct {
	Home      string
	ClaudeDir string // CLAUDE_CONFIG_DIR
	StateDir  string // TAKEOVER_HOME
	BinDir    string // first on PATH
	Project   string // a git repository on main, with one commit
	Dir       string // where programs start and relative paths begin; at first, Project
	Model     *Model

	client string // Claude Code
	t      testing.TB
	env    []string
}

// New makes a world that lasts until the test ends. takeover is not yet installed in it.
func New(t testing.TB) *World {
	t.Helper()
	root, err := os.MkdirTemp("", "w") // t.TempDir is too long to hold a Unix socket
	must(t, err)
	home := filepath.Join(root, "home")
	w := &World{Home: home, BinDir: filepath.Join(root, "bin"), Project: filepath.Join(root, "project"), t: t}
	w.Dir, w.Model = w.Project, newModel(t)
	w.env = append(testhome.Env(home),
		"E2E_WORLD="+root, "PATH="+w.BinDir+":"+systemPath, "TMPDIR="+filepath.Join(root, "tmp"),
		"SHELL=/bin/bash", "TERM=xterm-256color", "LANG=C.UTF-8",
		"ANTHROPIC_API_KEY="+dummyKey, "ANTHROPIC_BASE_URL="+w.Model.URL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_MAX_RETRIES=0",
		"CLAUDE_CODE_DISABLE_TERMINAL_TITLE=1", // the emulator ends a title at byte 0x9C, inside the client's "✳", and prints the rest
	)
	w.ClaudeDir, w.StateDir = w.Getenv("CLAUDE_CONFIG_DIR"), w.Getenv("TAKEOVER_HOME")
	t.Cleanup(func() {
		killAllWith("E2E_WORLD=" + root)
		_ = os.RemoveAll(root)
	})

	for _, dir := range []string{w.ClaudeDir, w.BinDir, w.Project, w.Getenv("TMPDIR")} {
		must(t, os.MkdirAll(dir, 0o755))
	}
	w.useClaude(Client())
	w.skipOnboarding(root)
	w.WriteFile("README.md", "# Sample project\n")
	w.Git("init", "--quiet", "--initial-branch", "main")
	w.Commit("Start the project")
	return w
}

// UseEarlierClaude makes the world's Claude Code the oldest that is tested.
func (w *World) UseEarlierClaude() { w.useClaude(earlierClient) }

func (w *World) useClaude(client string) {
	w.client = client
	w.link("claude", client)
}

// link puts a program on PATH.
func (w *World) link(name, program string) {
	_ = os.Remove(filepath.Join(w.BinDir, name))
	must(w.t, os.Symlink(program, filepath.Join(w.BinDir, name)))
}

// skipOnboarding answers the client's first-run dialogs.
func (w *World) skipOnboarding(root string) {
	const state = `{"hasCompletedOnboarding": true, "theme": "dark",
		"customApiKeyResponses": {"approved": [%q], "rejected": []},
		"projects": {%q: {"hasTrustDialogAccepted": true}, %q: {"hasTrustDialogAccepted": true}}}`
	w.WriteFile(filepath.Join(w.ClaudeDir, ".claude.json"), fmt.Sprintf(state, dummyKey[len(dummyKey)-20:], root, w.Project))
}

// Getenv returns a variable of the world's environment.
func (w *World) Getenv(name string) string {
	for _, pair := range w.env {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// Setenv sets a variable for programs started from now on.
func (w *World) Setenv(name, value string) {
	w.Unsetenv(name)
	w.env = append(w.env, name+"="+value)
}

// Unsetenv removes a variable for programs started from now on.
func (w *World) Unsetenv(name string) {
	w.env = slices.DeleteFunc(w.env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
}

// Path resolves name against Dir.
func (w *World) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Dir, name)
}

// WriteFile creates or replaces a file, and the folders above it.
func (w *World) WriteFile(name, content string) {
	w.t.Helper()
	must(w.t, os.MkdirAll(filepath.Dir(w.Path(name)), 0o755))
	must(w.t, os.WriteFile(w.Path(name), []byte(content), 0o644))
}

// ReadFile returns a file's content, or nothing if it does not exist.
func (w *World) ReadFile(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.Path(name))
	if !os.IsNotExist(err) {
		must(w.t, err)
	}
	return string(data)
}

// Command prepares a program to run in the world. Give its full path, such as Binary(), unless it is a system tool.
func (w *World) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = w.Dir, slices.Clone(w.env)
	return cmd
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Status         int // -1 after a signal
}

// Run runs cmd to its end, and kills it if that takes longer than Patience. Any goroutine may call it.
func Run(cmd *exec.Cmd) Result {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, Patience
	if err := cmd.Start(); err != nil {
		return Result{Stderr: err.Error(), Status: -1}
	}
	defer time.AfterFunc(Patience, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait() // the status says it all
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Output runs cmd, which must succeed, and returns its standard output.
func (w *World) Output(cmd *exec.Cmd) string {
	w.t.Helper()
	result := Run(cmd)
	if result.Status != 0 {
		w.t.Fatalf("%s: exit status %d\n%s%s", cmd, result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Takeover runs a takeover command that must succeed, and returns its standard output.
func (w *World) Takeover(args ...string) string {
	w.t.Helper()
	return w.Output(w.Command(Binary(), args...))
}

// Git runs a git command that must succeed, and returns its trimmed output.
func (w *World) Git(args ...string) string {
	w.t.Helper()
	return strings.TrimSpace(w.Output(w.Command("git", args...)))
}

// Commit commits every change.
func (w *World) Commit(subject string) {
	w.t.Helper()
	w.Git("add", "--all")
	w.Git("commit", "--quiet", "--allow-empty", "--message", subject)
}

// Eventually waits until done returns true, and fails the test if Patience runs out first.
func (w *World) Eventually(what string, done func() bool) {
	w.t.Helper()
	eventually(w.t, what, done)
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	if !within(Patience, done) {
		t.Fatalf("waited %s for %s", Patience, what)
	}
}

func within(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// killAllWith ends a world's processes, detached ones too, by the variable they inherited.
func killAllWith(variable string) {
	within(Patience, func() bool {
		none := true
		files, _ := filepath.Glob("/proc/[0-9]*/environ")
		for _, file := range files {
			environment, _ := os.ReadFile(file)
			if slices.Contains(strings.Split(string(environment), "\x00"), variable) {
				pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
				_ = syscall.Kill(pid, syscall.SIGKILL)
				none = false
			}
		}
		return none
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // only a mistake in a test can cause it
	}
	return string(data)
}
