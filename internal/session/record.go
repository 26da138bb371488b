// Package session knows which conversations are running, what each has
// claimed, and what a starting one should get.
package session

import "time"

// State is what a session was doing at its last hook.
type State string

// The states.
const (
	Idle    State = "idle"
	Working State = "working"
	Waiting State = "waiting" // a dialog needs the person
	Failed  State = "failed"  // the API refused; the client stays open
	Ended   State = "ended"
)

// RateLimit is the Failure of a usage or rate limit.
const RateLimit = "rate_limit"

// Request is a handover that the model has been asked for and has not yet given.
type Request string

// Who asked.
const (
	ByCommand Request = "command"
	ByNudge   Request = "nudge"
)

// presumedDead is how long a session whose process is unknown may stay silent.
const presumedDead = 24 * time.Hour

// rememberedEntries is how many delivered entries are given back after a compaction.
const rememberedEntries = 2

// Record is what hooks remember about one session. It holds no conversation text.
type Record struct {
	Version    int       `json:"v"`
	ID         string    `json:"id"`
	Root       string    `json:"root"`
	Transcript string    `json:"transcript,omitempty"`
	Branch     string    `json:"branch,omitempty"`
	Commit     string    `json:"commit,omitempty"`
	Model      string    `json:"model,omitempty"`
	Process    Process   `json:"process"`
	Tag        string    `json:"tag,omitempty"` // of the launch by takeover run
	Headless   bool      `json:"headless,omitempty"`
	Started    time.Time `json:"started"`
	Listed     bool      `json:"listed,omitempty"` // in its worktree's ledger

	State     State     `json:"state"`
	Since     time.Time `json:"since"`
	Failure   string    `json:"failure,omitempty"` // the API's, until the next prompt
	Cleared   bool      `json:"cleared,omitempty"`
	Restarted bool      `json:"restarted,omitempty"`

	Turn    string    `json:"turn,omitempty"` // the client's ID of the latest one
	TurnAt  time.Time `json:"turn_at,omitzero"`
	Replied time.Time `json:"replied,omitzero"` // when that turn finished, if it has

	// Claims are entries delivered to this session that no model has answered yet.
	Claims   []string  `json:"claims,omitempty"`
	Prompted time.Time `json:"prompted,omitzero"`  // first, since the claims were made
	Released bool      `json:"released,omitempty"` // the claims were given back
	Began    []string  `json:"began,omitempty"`    // the last entries delivered to it
	Offered  string    `json:"offered,omitempty"`  // the entry it was pointed to

	Asked   Request `json:"asked,omitempty"`
	Wrote   string  `json:"wrote,omitempty"`   // the ID of its latest written entry
	Covered bool    `json:"covered,omitempty"` // no prompt has followed that entry

	Compacted  time.Time `json:"compacted,omitzero"`
	Nudged     bool      `json:"nudged,omitempty"`      // in this context window
	Deferred   bool      `json:"deferred,omitempty"`    // a compaction, in this context window
	CompactsAt int       `json:"compacts_at,omitempty"` // the fill at its last automatic compaction

	Worked    bool `json:"worked,omitempty"`    // since it last stopped and was captured
	Settled   bool `json:"settled,omitempty"`   // captured in full since it stopped
	Forgotten bool `json:"forgotten,omitempty"` // the person erased its automatic entry
}

// Enter moves the session to a state.
func (r *Record) Enter(state State, now time.Time) {
	if r.State != state {
		r.State, r.Since = state, now
	}
	if state == Working {
		r.Failure, r.Cleared, r.Restarted = "", false, false
		r.Worked, r.Settled, r.Replied = true, false, time.Time{}
	}
}

// Dead reports whether the session's process has gone without ending it.
func (r *Record) Dead(now time.Time) bool {
	if r.State == Ended {
		return false
	}
	if !r.Process.Known() {
		return r.Restarted || now.Sub(r.Since) > presumedDead
	}
	return !r.Process.Alive()
}

// Stopped reports whether nobody is working in the session any more.
func (r *Record) Stopped(now time.Time) bool {
	return r.State == Ended || r.State == Failed || r.Dead(now)
}

// Receive notes the entries delivered to the session, and those of them that it claims.
func (r *Record) Receive(delivered, claims []string) {
	r.Began = append(r.Began, delivered...)
	r.Began = r.Began[max(0, len(r.Began)-rememberedEntries):]
	r.Claims = append(r.Claims, claims...)
}
