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

func TestDefaults(t *testing.T) {
	testhome.Set(t)
	for _, file := range []string{"", "# nothing yet\n", "---\n", "capture:\nslack:\n"} {
		if c, err := load(t, file); err != nil || !c.Capture || !c.Notes || !c.Nudge || c.KeepDays != 90 {
			t.Errorf("%q gave %+v, %v", file, c, err)
		}
	}
}

func TestNotesAndKeepDays(t *testing.T) {
	testhome.Set(t)
	if c, err := load(t, "Notes: off\nkeep_days: 7\n"); err != nil || c.Notes || c.KeepDays != 7 {
		t.Errorf("the file gave %+v, %v", c, err)
	}
	t.Setenv("TAKEOVER_NOTES", "on")
	t.Setenv("TAKEOVER_KEEP_DAYS", "365")
	if c, err := Load(); err != nil || !c.Notes || c.KeepDays != 365 {
		t.Errorf("the variables gave %+v, %v", c, err)
	}
}

func TestUnreadableSettingNeverTurnsCaptureOn(t *testing.T) {
	testhome.Set(t)
	for _, file := range []string{
		"capture: off\nnudge: [\n", "capture: off\n\tnudge: off\n", "capture: of\n", "capture:off\n", "capture = off\n", "captrue: off\n",
		"auto_capture: off\n", "takeover:\n  capture: off\n", "slack:\n  capture: off\n", "- capture: off\n", "capture: [off]\n",
		"capture: off\nCapture: on\n", "capture: off\ncapture: on\ncapture: on\n", "capture： off\n", "# caf\xe9\ncapture: off\n",
	} {
		if c, err := load(t, file); c.Capture || err == nil || !strings.Contains(err.Error(), "capture is off") {
			t.Errorf("%q gave %+v, %v", file, c, err)
		}
	}
	for _, file := range []string{"Capture: OFF", "nudge: on\n---\ncapture: off\n", "\xff\xfec\x00a\x00p\x00t\x00u\x00r\x00e\x00:\x00 \x000\x00"} {
		if c, err := load(t, file); c.Capture || err != nil {
			t.Errorf("%q gave %+v, %v", file, c, err)
		}
	}
}

func TestFileThatCannotBeOpenedStopsCollectionAndExpiry(t *testing.T) {
	testhome.Set(t)
	path, _ := File()
	if err := os.MkdirAll(path, 0o700); err != nil {
		t.Fatal(err)
	}
	if c, err := Load(); err == nil || c.Capture || c.Notes || c.KeepDays != maxKeepDays {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestTypoInAnotherSettingLeavesCaptureOn(t *testing.T) {
	testhome.Set(t)
	for _, file := range []string{"nuge: off\n", "nudge: maybe\n", "note: off\n", "keep_days: 0\n", "slack:\n  user: [U1]\n", "capture: on\ntheme: dark\n"} {
		if c, err := load(t, file); !c.Capture || err == nil {
			t.Errorf("%q gave %+v, %v", file, c, err)
		}
	}
}

func TestCommentWithAColonLeavesValuesAlone(t *testing.T) {
	testhome.Set(t)
	c, err := load(t, "Slack:\n  Team: T01\n  users:\n    - U0123456789  # lead: Alice\n")
	if err != nil || c.Slack.Team != "T01" || len(c.Slack.Users) != 1 || c.Slack.Users[0] != "U0123456789" {
		t.Errorf("got %+v, %v", c.Slack, err)
	}
}
