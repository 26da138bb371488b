package config

import (
	"os"
	"strings"
)

// Slack says who may steer a session from Slack.
type Slack struct {
	Team  string   `yaml:"team"`
	Users []string `yaml:"users"`
}

func (s *Slack) override() {
	if team := os.Getenv("TAKEOVER_SLACK_TEAM"); team != "" {
		s.Team = team
	}
	if users := os.Getenv("TAKEOVER_SLACK_USERS"); users != "" {
		s.Users = strings.Fields(strings.ReplaceAll(users, ",", " "))
	}
}
