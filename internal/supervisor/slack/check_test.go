package slack

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"takeover/internal/config"
	"takeover/internal/supervisor/slack/slacktest"
)

func TestCheck(t *testing.T) {
	f := newFixture(t)
	if findings := Check(t.Context(), f.slack.Settings()); len(findings) > 0 {
		t.Errorf("a good set-up: %v", findings)
	}
	for want, spoil := range map[string]func(*config.Slack){
		"no Slack user is allowed":    func(s *config.Slack) { s.Users = nil },
		`"@me" is not a Slack member`: func(s *config.Slack) { s.Users = []string{"@me"} },
		"no Slack workspace ID":       func(s *config.Slack) { s.Team = "acme" },
		"no Slack bot token":          func(s *config.Slack) { s.BotToken = s.AppToken },
		"refused the bot token":       func(s *config.Slack) { s.BotToken += "x" },
		"installed in workspace":      func(s *config.Slack) { s.Team = "T0OTHER" },
		"unencrypted":                 func(s *config.Slack) { s.APIURL = strings.Replace(s.APIURL, "http", "ftp", 1) },
	} {
		settings := f.slack.Settings()
		spoil(&settings)
		_, err := Open(settings)
		for _, got := range []string{fmt.Sprint(Check(t.Context(), settings)), fmt.Sprint(err)} {
			if !strings.Contains(got, want) || strings.Contains(got, "loopback-slack") {
				t.Errorf("got %s, want %q and no token", got, want)
			}
		}
	}

	f.slack.Grant("chat:write")
	f.slack.Fail("apps.connections.open", slacktest.Failure{Error: "missing_scope"})
	if got := fmt.Sprint(Check(t.Context(), f.slack.Settings())); !strings.Contains(got, "lacks im:history, reactions:write") || !strings.Contains(got, "connections:write") {
		t.Errorf("missing scopes: %s", got)
	}
	if f.slack.Connections() > 0 {
		t.Error("checking opened a socket")
	}
}

func TestTokensNeedAPrivateFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file modes")
	}
	f := newFixture(t)
	file, _ := config.File()
	content := fmt.Sprintf("slack:\n  team: %s\n  users: [%s]\n  bot_token: %s\n  app_token: %s\n  api_url: %s\n",
		slacktest.Team, slacktest.User, slacktest.BotToken, slacktest.AppToken, f.slack.Settings().APIURL)
	_ = os.MkdirAll(filepath.Dir(file), 0o700)
	_ = os.WriteFile(file, []byte(content), 0o600)
	for mode, want := range map[os.FileMode]int{0o600: 0, 0o644: 1} {
		_ = os.Chmod(file, mode)
		settings, err := config.Load()
		if findings := checkSettings(settings.Slack); err != nil || len(findings) != want {
			t.Errorf("mode %o: %v, %v", mode, findings, err)
		}
	}
}

func TestManifestAsksForTheScopesInUse(t *testing.T) {
	var manifest struct {
		OAuth struct{ Scopes struct{ Bot []string } } `json:"oauth_config"`
	}
	data, _ := os.ReadFile("../../../docs/slack-manifest.json")
	if err := json.Unmarshal(data, &manifest); err != nil || !slices.Equal(manifest.OAuth.Scopes.Bot, botScopes()) {
		t.Errorf("scopes = %v, %v", manifest.OAuth.Scopes.Bot, err)
	}
}
