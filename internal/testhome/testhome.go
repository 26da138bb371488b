// Package testhome keeps tests away from the home folder of whoever runs them.
package testhome

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Env returns the variables that confine takeover, git and Claude Code to home.
func Env(home string) []string {
	return []string{
		"HOME=" + home,
		"USERPROFILE=" + home,
		"CLAUDE_CONFIG_DIR=" + filepath.Join(home, ".claude"),
		"TAKEOVER_HOME=" + filepath.Join(home, "state"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Set moves this process into a scratch home for the rest of the test, and returns it.
func Set(t testing.TB) string {
	t.Helper()
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		for _, prefix := range []string{"CLAUDE", "ANTHROPIC_", "CODEX_", "COPILOT_", "TAKEOVER_", "HANDOFF_", "SLACK_", "XDG_", "GIT_"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "") // registers the restore
				_ = os.Unsetenv(name)
			}
		}
	}
	home := t.TempDir()
	for _, pair := range Env(home) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	return home
}

// Samples returns the outside sample files matching pattern. They are not part
// of the project, so the test is skipped where they are absent.
func Samples(t testing.TB, pattern string) []string {
	t.Helper()
	_, self, _, _ := runtime.Caller(0)
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(self), "..", "..", "..", "shared", "data", pattern))
	if len(files) == 0 {
		t.Skipf("no outside samples match %s", pattern)
	}
	return files
}
