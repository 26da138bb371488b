package claude

import (
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/events"
	"takeover/internal/session"
)

// ExitCommand ends the client when it is typed.
const ExitCommand = "/exit"

// SaveTime is how long a message may take to reach the log. The client writes every 100 ms, and later on a busy machine.
const SaveTime = 500 * time.Millisecond

// ReadFooter reads the hints under the prompt box, some of which are offered only while it is empty.
func ReadFooter(footer string) (emptyBox, working bool) {
	footer = strings.ToLower(footer)
	return strings.Contains(footer, "? for shortcuts") || strings.Contains(footer, "← for agents"), strings.Contains(footer, " to interrupt")
}

// Worktree returns the name of the worktree that the client made at dir, if it is one.
func Worktree(dir string) string {
	if filepath.Base(filepath.Dir(dir)) != "worktrees" {
		return ""
	}
	return filepath.Base(dir)
}

// IsQuestion reports whether a tool that asks for permission really needs an answer.
func IsQuestion(tool string) bool { return tool == "AskUserQuestion" }

// IsPermissionReminder reports whether e only repeats that a request for permission is open.
func IsPermissionReminder(e events.Event) bool { return e.NotificationType == "permission_prompt" }

// News returns what a person should hear of a hook call that is no step in a session's life.
func News(e events.Event) string {
	switch {
	case e.Name == postCompact && e.Trigger == "auto":
		return "The conversation was compacted automatically."
	case e.Name == postCompact:
		return "The conversation was compacted."
	case strings.HasPrefix(e.NotificationType, "quota_auto_resume"):
		return e.Message
	}
	return ""
}

// ExplainFailure puts the client's word for a failed request into a clause.
func ExplainFailure(failure string) string {
	switch failure {
	case session.RateLimit:
		return "a usage or rate limit was reached"
	case "overloaded":
		return "the API is overloaded"
	case "server_error":
		return "the API had a server error"
	case "authentication_failed", "oauth_org_not_allowed":
		return "authentication failed"
	case "billing_error":
		return "there is a billing problem"
	}
	return "the request failed"
}
