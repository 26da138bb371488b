package install

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"takeover/internal/config"
	"takeover/internal/testhome"
)

func TestStoredBackupsStillOpen(t *testing.T) {
	testhome.Set(t)
	dir, _ := config.StateDir("backups")
	if err := os.CopyFS(dir, os.DirFS("testdata/backups-v1")); err != nil {
		t.Fatal(err)
	}
	kept, err := openBackups()
	if err != nil {
		t.Fatal(err)
	}
	if got := string(kept.original(Target{Path: "/home/user/.claude/settings.json"})); got != "{\"model\": \"opus\"}\n" {
		t.Errorf("the copy is %q", got)
	}
	if got := kept.projects(); !slices.Equal(got, []string{"/home/user/project"}) {
		t.Errorf("the projects are %q", got)
	}
	if err := writeFile(kept.index(), []byte(`{"version":2}`)); err != nil {
		t.Fatal(err)
	}
	if _, err := Uninstall(Options{}, nil); err == nil || !strings.Contains(err.Error(), "newer takeover") {
		t.Errorf("a later format gave %v", err)
	}
}

func FuzzShellLines(f *testing.F) {
	for _, dir := range []string{"/usr/bin", "/a b", "/it's", "/it’s' x", `C:/Program Files`, "/$HOME;`x`", "/日本語", "/a\nb"} {
		f.Add(dir)
	}
	f.Fuzz(func(t *testing.T, dir string) {
		if !utf8.ValidString(dir) {
			t.Skip("JSON cannot hold this path")
		}
		program := dir + "/takeover"
		for _, line := range []string{ShellLine(program, StartCommand), PowerShellLine(program, EventCommand, AgentFlag, "other")} {
			if got := (Handler{Command: line}).Program(); got != program {
				t.Errorf("%q is read back as %q", line, got)
			}
		}
	})
}

func TestPowerShellCallsAQuotedPath(t *testing.T) {
	for program, want := range map[string]string{
		"C:/bin/takeover.exe":       "C:/bin/takeover.exe hook",
		"C:/Jo O'Hara/takeover.exe": "& 'C:/Jo O''Hara/takeover.exe' hook",
	} {
		if got := PowerShellLine(program, "hook"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOtherPeoplesHooksAreNotOurs(t *testing.T) {
	for _, command := range []string{
		"~/hooks/takeover.sh", "takeover.sh hook", "my-takeover hook", "takeover show", "takeover hook | tee log",
		"true;/bin/takeover hook", "echo takeover hook", "'takeover hook", "& 'takeover' hook; other", "",
	} {
		if program := (Handler{Command: command}).Program(); program != "" {
			t.Errorf("%q was taken for ours, running %q", command, program)
		}
	}
}
