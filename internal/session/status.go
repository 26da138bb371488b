package session

import (
	"os"
	"time"

	"takeover/internal/transcript"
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

// logLag is how long after a hook the transcript can still receive what came before it.
const logLag = 2 * time.Second

// Status is a session as `takeover status` shows it.
type Status struct {
	SessionID string    `json:"session_id"`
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

// Status works out what the session is doing now. No hook reports an Esc or an
// answered dialog, so the end of the transcript corrects the record.
func (r *Record) Status(now time.Time) Status {
	status := Status{SessionID: r.ID, Project: r.Root, Branch: r.Branch, Since: r.Since, PID: r.Process.PID, Launch: r.Tag}
	tail, _ := transcript.ReadTail(r.Transcript) // none exists before the first prompt
	status.Tokens = tail.Fill
	status.Percent = 100 * tail.Fill / max(1, r.CompactThreshold(tail.Model, tail.Fill, r.Root))
	logged := r.Since
	if info, err := os.Stat(r.Transcript); err == nil && info.ModTime().After(logged) {
		logged = info.ModTime()
	}
	switch busy := r.State == Working || r.State == Waiting; {
	case r.State == Ended:
		status.State = ActivityEnded
	case r.Dead(now):
		status.State, status.Since = ActivityDead, logged
	case r.State == Failed && r.Failure == RateLimit:
		status.State = ActivityRateLimited
	case r.State == Failed:
		status.State, status.Detail = ActivityFailed, r.Failure
	case busy && tail.Interrupted && logged.After(r.Since):
		status.State, status.Detail, status.Since = ActivityWaiting, "interrupted", logged
	case r.State == Waiting && logged.Sub(r.Since) < logLag:
		status.State, status.Detail = ActivityWaiting, "a dialog is open"
	case busy, tail.Answered.Sub(r.Since) > logLag: // a prompt typed ahead starts its turn with no hook
		status.State = ActivityWorking
	default:
		status.State = ActivityWaiting
	}
	return status
}

// Statuses returns the sessions that are open, and those that stopped in the
// last day. The open ones come first.
func Statuses(now time.Time) ([]Status, error) {
	const shownStopped = 10
	records, err := ChangedSince(now.Add(-UnfinishedFor))
	var open, stopped []Status
	for _, record := range records {
		switch {
		case record.State != Ended && !record.Dead(now):
			open = append(open, record.Status(now))
		case now.Sub(record.Since) < finishedFor && len(stopped) < shownStopped:
			stopped = append(stopped, record.Status(now))
		}
	}
	return append(open, stopped...), err
}
