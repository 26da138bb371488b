package claude

import (
	"strings"
	"testing"
)

func TestRelaunchArgs(t *testing.T) {
	for given, want := range map[string]string{
		"fix the bug":                     "",
		"--model|opus|fix|--verbose":      "--model|opus|--verbose",
		"--verbose|fix":                   "--verbose",
		"-c|fix":                          "",
		"-cd|api":                         "-d|api",
		"-rOLD|-nname|fix":                "-nname",
		"--resume|--model=opus|fix":       "--model=opus",
		"--resume=OLD|--fork-session|fix": "",
		"--session-id|OLD|--from-pr|12|--teleport": "",
		"--add-dir|a|b|--|-fix":                    "--add-dir|a|b",
		"--add-dir=a|fix":                          "--add-dir=a",
		"--append-system-prompt|--continue|fix":    "--append-system-prompt|--continue",
		"--tools||--model":                         "--tools||--model",
		"--newer|value|fix":                        "--newer|value",
		"--newer|fix the bug":                      "--newer",
		"-w":                                       "-w|tree",
		"--worktree|mine|fix":                      "--worktree|mine",
	} {
		if got := strings.Join(RelaunchArgs(strings.Split(given, "|"), "", "tree"), "|"); got != want {
			t.Errorf("%s: kept %s, want %s", given, got, want)
		}
	}
}

func FuzzRelaunchArgs(f *testing.F) {
	f.Add("-cp|--model|opus|--add-dir|a|--|fix")
	f.Add("-c-|-")
	f.Fuzz(func(t *testing.T, given string) {
		kept := RelaunchArgs(strings.Split(given, "|"), "", "")
		if hasFlag(kept, "-c", "--continue", "-r", "--resume") {
			t.Errorf("%q still chooses a session", kept)
		}
	})
}
