package supervisor

import (
	"slices"
	"strings"

	"takeover/internal/agent/claude"
	"takeover/internal/events"
)

// childEnvironment is env without our secrets, under whatever name, and without the marks of a launch or a session above us.
func childEnvironment(env, secrets []string) []string {
	return slices.DeleteFunc(claude.OwnEnvironment(env), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return name == events.TagVariable || name == "TAKEOVER_SLACK_BOT_TOKEN" || name == "TAKEOVER_SLACK_APP_TOKEN" ||
			slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(value, secret) })
	})
}
