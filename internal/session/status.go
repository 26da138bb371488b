package session

import (
	"cmp"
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

// Status works out what the session is doing now.
func (r *Record) Status(now time.Time) Status {
	status := Status{SessionID: r.ID, Project: r.Root, Branch: r.Branch, Since: r.Since, PID: r.Process.PID, Launch: r.Tag}
	tail, _ := transcript.ReadTail(r.Transcript) // none exists before the first prompt
	status.Tokens = tail.Fill
	status.Percent = 100 * tail.Fill / max(1, r.CompactThreshold(tail.Model, tail.Fill, r.Root))
	logged := r.Since
	if info, err := os.Stat(r.Transcript); err == nil && info.ModTime().After(logged) {
		logged = info.ModTime()
	}
	switch {
	case r.State == Ended:
		status.State = ActivityEnded
	case r.Dead(now):
		status.State, status.Since = ActivityDead, logged
	case r.State == Failed && r.Failure == RateLimit:
		status.State = ActivityRateLimited
	case r.State == Failed:
		status.State, status.Detail = ActivityFailed, r.Failure
	default:
		state := cmp.Or(Reported(r.Process.PID), r.inferred(tail, logged))
		if status.State = ActivityWaiting; state == Working {
			status.State = ActivityWorking
		} else if state == Waiting {
			status.Detail = "a dialog is open"
		}
		if state == Idle && r.State != Idle {
			status.Since = logged
		}
	}
	return status
}

// inferred corrects the record from the end of the transcript, last written at
// logged, for clients that do not report their state.
func (r *Record) inferred(tail transcript.Tail, logged time.Time) State {
	switch {
	case tail.Interrupted && logged.After(r.Since):
		return Idle
	case r.State == Waiting && logged.Sub(r.Since) > logLag, tail.Answered.Sub(r.Since) > logLag:
		return Working
	}
	return r.State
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
