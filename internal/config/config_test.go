package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"takeover/internal/testhome"
)

func load(t *testing.T, file string) (Config, error) {
	t.Helper()
	path, _ := File()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load()
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	testhome.Set(t)
	for _, file := range []string{"nudge: false\nheadless: full\n", "\ufeff# mine\r\nnudge: off\r\nheadless: Full", "Nudge: No\nHEADLESS: full\n", "nudge: \"false\"\nheadless: full"} {
		if c, err := load(t, file); err != nil || c.Nudge || !c.Capture || c.Headless != HeadlessFull {
			t.Errorf("%q gave %+v, %v", file, c, err)
		}
	}
}

func TestEnvironmentOverridesTheFile(t *testing.T) {
	testhome.Set(t)
	t.Setenv("TAKEOVER_NUDGE", "on")
	t.Setenv("TAKEOVER_CAPTURE", "OFF")
	if c, err := load(t, "nudge: false\n"); err != nil || !c.Nudge || c.Capture {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestMistakeIsNamedAndTheRestApplies(t *testing.T) {
	testhome.Set(t)
	for file, want := range map[string]string{"nuge: off\n": "nuge", "nudge: maybe\n": `"maybe"`, "headless: loud\n": `"loud"`} {
		if c, err := load(t, "capture: off\n"+file); err == nil || !strings.Contains(err.Error(), want) || c.Capture || c.Headless != HeadlessPointer {
			t.Errorf("%q gave %+v, %v", file, c, err)
		}
	}
}
