// Package installtest is a scratch machine for testing an agent's set-up. Its programs are shell scripts.
package installtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"takeover/internal/agent"
	"takeover/internal/install"
	"takeover/internal/testhome"
)

// World is a home folder with a project, and a takeover that prints its arguments.
type World struct {
	*testing.T
	Home, Project, Program string

	agent agent.Agent
}

// New makes a world that has only what the test puts on its PATH.
func New(t *testing.T, a agent.Agent) *World {
	home, err := filepath.EvalSymlinks(testhome.Set(t))
	if err != nil {
		t.Fatal(err)
	}
	w := &World{T: t, Home: home, Project: home + "/project", agent: a}
	t.Setenv(a.Setup.HomeVariable(), home+"/."+a.Name)
	t.Setenv("PATH", home+"/path")
	w.Write(w.Project+"/.git/HEAD", "ref: refs/heads/main\n")
	w.MoveProgram("bin")
	return w
}

// SetClient puts a stand-in for the agent on PATH.
func (w *World) SetClient(script string) {
	w.Write(w.Home+"/path/"+w.agent.Name, "#!/bin/sh\n"+script+"\n")
}

// TryInstall installs the world's program.
func (w *World) TryInstall(o install.Options) (install.Report, error) {
	o.Program = w.Program
	return install.Install(o, w.agent.Setup.Install)
}

// Install must succeed.
func (w *World) Install(o install.Options) (notes string) {
	w.Helper()
	report, err := w.TryInstall(o)
	w.Must(err)
	return strings.Join(report.Notes, "\n")
}

// Uninstall must succeed.
func (w *World) Uninstall(o install.Options) (notes string) {
	w.Helper()
	report, err := install.Uninstall(o, w.agent.Setup.Uninstall)
	w.Must(err)
	return strings.Join(report.Notes, "\n")
}

// Findings returns a line for each, as "status check: detail".
func (w *World) Findings() (lines string) {
	for _, f := range w.agent.Setup.Inspect(w.Project, w.Program).Findings {
		lines += fmt.Sprintf("%s %s: %s\n", f.Status, f.Check, f.Detail)
	}
	return lines
}

// MoveProgram moves takeover to another folder of the home.
func (w *World) MoveProgram(folder string) {
	_ = os.Remove(w.Program)
	w.Program = filepath.Join(w.Home, folder, "takeover")
	w.Write(w.Program, "#!/bin/sh\necho ran \"$@\"\n")
}

// Write makes a file that can be run.
func (w *World) Write(path, content string) {
	w.Helper()
	w.Must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.Must(os.WriteFile(path, []byte(content), 0o750))
}

// Must stops the test at an error.
func (w *World) Must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// Read returns a file's text.
func (w *World) Read(path string) string {
	w.Helper()
	data, err := os.ReadFile(path)
	w.Must(err)
	return string(data)
}

// Replace changes the first old in a file.
func (w *World) Replace(path, old, new string) {
	w.Helper()
	w.Contains(w.Read(path), old)
	w.Write(path, strings.Replace(w.Read(path), old, new, 1))
}

// Contains checks for a part of got.
func (w *World) Contains(got, want string) {
	w.Helper()
	if !strings.Contains(got, want) {
		w.Errorf("%q is missing from:\n%s", want, got)
	}
}

// Equal checks a value.
func (w *World) Equal(got, want any) {
	w.Helper()
	if got != want {
		w.Errorf("got %v, want %v", got, want)
	}
}
