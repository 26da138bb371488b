package workspace

import (
	"cmp"
	"os"
	"time"

	"takeover/internal/agent"
	"takeover/internal/session"
	"takeover/internal/thread"
)

// Activity is what a session is doing, in words for the person.
type Activity string

// The activities.
const (
	ActivityWorking     Activity = "working"
	ActivityWaiting     Activity = "waiting for input"
	ActivityRateLimited Activity = "rate-limited"
	ActivityFailed      Activity = "failed"
	ActivityEnded       Activity = "ended"
	ActivityDead        Activity = "dead"
)

// Status is a session as `takeover status` shows it.
type Status struct {
	SessionID string    `json:"session_id"`
	Agent     string    `json:"agent"`
	Project   string    `json:"project"`
	Branch    string    `json:"branch,omitempty"`
	State     Activity  `json:"state"`
	Detail    string    `json:"detail,omitempty"`
	Since     time.Time `json:"since"`
	Tokens    int       `json:"context_tokens"`
	Percent   int       `json:"context_percent"` // of the fill at which it compacts
	PID       int       `json:"pid,omitempty"`
	Launch    string    `json:"launch,omitempty"`
}

// Status works out what a session is doing now.
func (h *Home) Status(state session.State) Status {
	state = h.Observe(state)
	place, a := state.Place(), agentOf(state)
	status := Status{SessionID: state.ID(), Agent: a.Name, Project: place.Root, Branch: place.Branch, Since: state.Since(), PID: place.Client.PID, Launch: place.Tag}
	tail, _ := a.Logs.Tail(place.Log) // none exists before the first prompt
	if status.Tokens = tail.Fill; tail.Fill > 0 {
		status.Percent = h.percentFull(place, tail)
	}
	logged := state.Since()
	if info, err := os.Stat(place.Log); err == nil {
		logged = latest(logged, info.ModTime())
	}
	switch {
	case state.Phase() == session.Ended:
		status.State = ActivityEnded
	case h.isDead(state):
		status.State, status.Since = ActivityDead, logged
	case state.Phase() == session.Failed && state.Failure() == session.RateLimit:
		status.State = ActivityRateLimited
	case state.Phase() == session.Failed:
		status.State, status.Detail = ActivityFailed, state.Failure()
	default:
		phase := cmp.Or(a.Hooks.Reported(place.Client), inferred(state, tail, logged))
		if status.State = ActivityWaiting; phase == session.Working {
			status.State = ActivityWorking
		} else if phase == session.Waiting {
			status.Detail = "a dialog is open"
		}
		if phase == session.Idle && state.Phase() != session.Idle {
			status.Since = logged
		}
	}
	return status
}

// inferred corrects a session's phase from the end of its log, last written at
// logged, for clients that do not report their own.
func inferred(state session.State, tail agent.Tail, logged time.Time) session.Phase {
	const late = 2 * time.Second // the log can still receive what came before a hook
	switch {
	case tail.Interrupted && logged.After(state.Since()):
		return session.Idle
	case state.Phase() == session.Waiting && logged.Sub(state.Since()) > late, tail.Answered.Sub(state.Since()) > late:
		return session.Working
	}
	return state.Phase()
}

// Statuses returns the sessions that are open, then those that stopped in the last day.
func (h *Home) Statuses() ([]Status, error) {
	const shownStopped = 10
	states, err := h.Sessions.ChangedSince(h.Now.Add(-thread.UnfinishedFor))
	var open, stopped []Status
	for _, state := range states {
		switch {
		case state.Phase() != session.Ended && !h.isDead(state):
			open = append(open, h.Status(state))
		case h.Now.Sub(state.Since()) < day && len(stopped) < shownStopped:
			stopped = append(stopped, h.Status(state))
		}
	}
	return append(open, stopped...), err
}
