package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"takeover/internal/testhome"
	"takeover/internal/text"
)

// world is one case's scratch home and git project. Its methods end the case
// on any error, so that cases read as plain steps.
type world struct {
	*lab
	name     string
	dir      string
	home     string
	project  string
	env      []string
	sessions int
}

func (w *world) create() {
	w.home, w.project = filepath.Join(w.dir, "home"), filepath.Join(w.dir, "project")
	// Stand-ins answer for the agents, whose own start would swamp install and doctor.
	standIn := w.standIn("claude", "echo '2.1.358 (Claude Code)'")
	w.standIn("codex", "echo 'codex-cli 0.177.4'")
	w.standIn("copilot", "echo 'GitHub Copilot CLI 1.0.102.'")
	w.must(os.MkdirAll(w.home, 0o700))
	path := []string{filepath.Dir(standIn), filepath.Dir(w.binary), os.Getenv("PATH")}
	w.env = append(testhome.Env(w.home), "PATH="+strings.Join(path, string(filepath.ListSeparator)), "TMPDIR="+w.dir)
	for i := range 20 {
		w.writeFile(filepath.Join(w.project, "internal", "part"+strconv.Itoa(i)+".go"), "package internal\n")
	}
	w.git("init", "--initial-branch=main")
	w.git("add", ".")
	w.git("commit", "--message=Start")
}

// standIn puts a shell script on the world's PATH, and returns its path.
func (w *world) standIn(name, script string) string {
	path := filepath.Join(w.dir, "bin", name)
	w.writeFile(path, "#!/bin/sh\n"+script+"\n")
	w.must(os.Chmod(path, 0o700))
	return path
}

func (w *world) stateDir() string { return filepath.Join(w.home, "state") }

func (w *world) fail(format string, args ...any) { panic(abort{fmt.Errorf(format, args...)}) }

func (w *world) must(err error) {
	if err != nil {
		w.fail("%w", err)
	}
}

// expect ends the case unless output holds every part.
func (w *world) expect(output string, parts ...string) {
	for _, part := range parts {
		if !strings.Contains(output, part) {
			w.fail("wanted %q in %q", part, text.Clip(output, 400))
		}
	}
}

// program returns any command, to be run in the project with the world's environment alone.
func (w *world) program(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.ctx, name, args...)
	cmd.Dir, cmd.Env = w.project, append([]string(nil), w.env...)
	return cmd
}

// command returns a takeover command.
func (w *world) command(args ...string) *exec.Cmd { return w.program(w.binary, args...) }

func withInput(cmd *exec.Cmd, input string) *exec.Cmd {
	cmd.Stdin = strings.NewReader(input)
	return cmd
}

// output runs cmd, which must succeed, and returns its standard output and then its standard error.
func (w *world) output(cmd *exec.Cmd) string {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		w.fail("%s: %w: %s", strings.Join(cmd.Args, " "), err, text.Clip(stderr.String()+stdout.String(), 400))
	}
	return stdout.String() + stderr.String()
}

func (w *world) takeover(args ...string) string { return w.output(w.command(args...)) }

func (w *world) git(args ...string) string { return w.output(w.program("git", args...)) }

func (w *world) writeFile(path, content string) {
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o600))
}

func (w *world) readFile(path string) string {
	content, err := os.ReadFile(path)
	w.must(err)
	return string(content)
}
