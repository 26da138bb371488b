package doctor

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"takeover/internal/install"
	"takeover/internal/supervisor/slack/slacktest"
	"takeover/internal/testhome"
)

func scratchHome(t *testing.T) string {
	home := testhome.Set(t)
	t.Setenv("PATH", home) // no claude
	return home
}

func wantFinding(t *testing.T, home, check string, status install.Status, detail string) {
	t.Helper()
	findings := Run(home, "takeover", nil, time.Now()).Findings
	for _, finding := range findings {
		if finding.Check == check && finding.Status == status && strings.Contains(finding.Detail, detail) {
			return
		}
	}
	t.Errorf("no %s about %s with %q in %+v", status, check, detail, findings)
}

func TestSlackIsAsked(t *testing.T) {
	home := scratchHome(t)
	server := slacktest.New()
	defer server.Close()
	for _, pair := range server.Env() {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	wantFinding(t, home, "Slack", install.OK, slacktest.Team)
	server.Fail("auth.test", slacktest.Failure{Error: "token_revoked"})
	wantFinding(t, home, "Slack", install.Problem, "token_revoked")
}

func TestReadOnlyFolderInsideTheStateFolder(t *testing.T) {
	if os.Getuid() == 0 || runtime.GOOS == "windows" {
		t.Skip("modes do not stop this user")
	}
	home := scratchHome(t)
	sessions := filepath.Join(os.Getenv("TAKEOVER_HOME"), "sessions")
	if err := os.MkdirAll(sessions, 0o700); err != nil {
		t.Fatal(err)
	}
	wantFinding(t, home, "State folder", install.OK, "")
	if err := os.Chmod(sessions, 0o500); err != nil {
		t.Fatal(err)
	}
	wantFinding(t, home, "State folder", install.Problem, sessions)
}
