package config

import (
	"os"
	"slices"
	"strings"
)

// Slack names the Slack app, and says who may steer a session through it.
type Slack struct {
	Team     string
	Users    []string
	BotToken string
	AppToken string
	APIURL   string // empty for slack.com

	// TokenInFile means that config.yaml holds a token, and so must be private.
	TokenInFile bool
}

// Tokens returns the secrets. A placeholder such as "none" is left out, since
// whatever holds one of these is withheld.
func (s Slack) Tokens() []string {
	const shortest = 8
	return slices.DeleteFunc([]string{s.BotToken, s.AppToken}, func(token string) bool { return len(token) < shortest })
}

func (s *Slack) override() {
	s.TokenInFile = s.BotToken != "" || s.AppToken != ""
	for _, setting := range []struct {
		variable string
		value    *string
	}{
		{"TAKEOVER_SLACK_TEAM", &s.Team},
		{"TAKEOVER_SLACK_BOT_TOKEN", &s.BotToken},
		{"TAKEOVER_SLACK_APP_TOKEN", &s.AppToken},
		{"TAKEOVER_SLACK_API_URL", &s.APIURL},
	} {
		if value := os.Getenv(setting.variable); value != "" {
			*setting.value = value
		}
		*setting.value = strings.TrimSpace(*setting.value)
	}
	if users := os.Getenv("TAKEOVER_SLACK_USERS"); users != "" {
		s.Users = strings.Fields(strings.ReplaceAll(users, ",", " "))
	}
}
