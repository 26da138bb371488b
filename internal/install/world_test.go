//go:build unix

package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"takeover/internal/testhome"
)

// world is a home folder with a project, a stand-in for claude, and a takeover that prints its arguments.
type world struct {
	*testing.T
	home, project, program, settings, state string
}

func newWorld(t *testing.T) *world {
	home, err := filepath.EvalSymlinks(testhome.Set(t))
	if err != nil {
		t.Fatal(err)
	}
	w := &world{T: t, home: home, project: home + "/project", settings: home + "/.claude/settings.json", state: home + "/.claude/.claude.json"}
	t.Setenv("CLAUDE_CONFIG_DIR", home+"/.claude")
	t.Setenv("PATH", home+"/path")
	w.write(w.project+"/.git/HEAD", "ref: refs/heads/main\n")
	w.setClient("echo '2.1.328 (Claude Code)'")
	w.moveProgram("bin")
	return w
}

func (w *world) setClient(script string) { w.write(w.home+"/path/claude", "#!/bin/sh\n"+script+"\n") }

func (w *world) moveProgram(folder string) {
	_ = os.Remove(w.program)
	w.program = filepath.Join(w.home, folder, "takeover")
	w.write(w.program, "#!/bin/sh\necho ran \"$@\"\n")
}

func (w *world) write(path, content string) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o750))
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) read(path string) string {
	w.Helper()
	data, err := os.ReadFile(path)
	w.must(err)
	return string(data)
}

func (w *world) replace(path, old, new string) {
	w.Helper()
	w.contains(w.read(path), old)
	w.write(path, strings.Replace(w.read(path), old, new, 1))
}

func (w *world) install(o Options) (notes string) {
	w.Helper()
	o.Program = w.program
	report, err := Install(o)
	w.must(err)
	return strings.Join(report.Notes, "\n")
}

func (w *world) uninstall(o Options) (notes string) {
	w.Helper()
	report, err := Uninstall(o)
	w.must(err)
	return strings.Join(report.Notes, "\n")
}

func (w *world) contains(got, want string) {
	w.Helper()
	if !strings.Contains(got, want) {
		w.Errorf("%q is missing from:\n%s", want, got)
	}
}

func (w *world) equal(got, want any) {
	w.Helper()
	if got != want {
		w.Errorf("got %v, want %v", got, want)
	}
}
