package session

import "time"

// Kind says what happened to a session.
type Kind string

// What an agent's hooks report.
const (
	Started     Kind = "started"     // Source
	Prompted    Kind = "prompted"    // Turn, Command
	Replied     Kind = "replied"     // Turn, Continued, NearlyFull, Background
	APIFailed   Kind = "failed"      // Failure
	Interrupted Kind = "interrupted" // by the person
	Asking      Kind = "asking"      // a dialog needs the person
	Resting     Kind = "resting"     // the client says that it is idle
	Compacting  Kind = "compacting"  // Automatic
	Exited      Kind = "exited"      // Source is what begins in its place, if anything
)

// Command is one of takeover's own commands in an agent.
type Command string

// The commands.
const (
	HandoverCommand Command = "handover"
	TakeoverCommand Command = "takeover"
)

// Event is one step in a session's life, in no agent's own terms.
type Event struct {
	Kind Kind      `json:"kind"`
	At   time.Time `json:"at"`

	Source     Source  `json:"source,omitempty"`
	Turn       string  `json:"turn,omitempty"` // the client's ID for it, if it has one
	Command    Command `json:"command,omitempty"`
	Failure    string  `json:"failure,omitempty"`    // RateLimit, or the client's word
	Automatic  bool    `json:"automatic,omitempty"`  // nobody asked for it: a compaction, or a prompt that the client made
	Continued  bool    `json:"continued,omitempty"`  // a hook asked for this turn
	Background bool    `json:"background,omitempty"` // the turn leaves tasks running
	NearlyFull bool    `json:"-"`                    // the context is, and the client can be nudged
}

// Phase is what a session was doing at its last event.
type Phase = State
