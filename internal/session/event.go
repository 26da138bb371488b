package session

import "time"

// Kind says what happened to a session.
type Kind string

// What an agent's hooks report, with the fields that each fills.
const (
	Started     Kind = "started"     // Source
	Prompted    Kind = "prompted"    // Turn, Command, Automatic
	Replied     Kind = "replied"     // Turn, Continued, NearlyFull, Background
	APIFailed   Kind = "failed"      // Failure
	Interrupted Kind = "interrupted" // by the person
	Asking      Kind = "asking"      // a dialog needs the person
	Resting     Kind = "resting"     // the client says that it is idle
	Compacting  Kind = "compacting"  // Automatic, Last
	Exited      Kind = "exited"      // Source is what begins in its place, if anything
)

// What takeover itself does to a session.
const (
	Received  Kind = "received"  // Receipt
	Disowned  Kind = "disowned"  // IDs have had their flags decided anew, so it must not give them back
	Wrote     Kind = "wrote"     // IDs is the entry, or empty if asking for one came to nothing
	Restarted Kind = "restarted" // it was ended to start a new conversation in its place
	Captured  Kind = "captured"  // Capture
	Unlisted  Kind = "unlisted"  // its repository no longer watches it
)

// Source is why a conversation begins.
type Source string

// The sources.
const (
	Startup Source = "startup"
	Clear   Source = "clear"
	Compact Source = "compact"
	Resume  Source = "resume"
	Fork    Source = "fork"
)

// RateLimit is the Failure of a usage or rate limit.
const RateLimit = "rate_limit"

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

	NearlyFull bool     `json:"-"` // the context is, and the client can be nudged
	Aside      bool     `json:"-"` // a handover in the reply to this prompt is not meant for us
	Last       bool     `json:"-"` // no start will follow this compaction
	Place      *Place   `json:"-"` // where a hook saw it happen
	IDs        []string `json:"-"`
	Receipt    Receipt  `json:"-"`
	Capture    Capture  `json:"-"`
}

// Receipt is what a session was given, at its start or with a prompt.
type Receipt struct {
	Given   []Given
	Claims  []string // what was marked read for it
	Offered string   // the entry that it was pointed to first
	TookUp  string   // the conversation or entry that it carries on
	Thread  string
	Review  bool
	Served  bool // a prompt has had its answer, so later ones need none
}

// Given is an entry whose first part a session has, and the room that part had.
type Given struct {
	ID   string `json:"id"`
	Room int    `json:"room,omitempty"`
}

// Capture is what was done for a session that had stopped.
type Capture struct {
	Of       time.Time // the Since of the state that it was done for
	Ended    bool      // another conversation has its process
	Returned bool      // its claims were given back
	Complete bool      // all of its log was read
	Final    bool      // nothing more can reach that log
}

// Effect is something that must be done because of an event.
type Effect string

// The effects.
const (
	List            Effect = "list"             // have the repository's next start look at it
	Deliver         Effect = "deliver"          // give it what the start table says
	Consult         Effect = "consult"          // give it what the prompt table says
	CatchUp         Effect = "catch up"         // give it what was done elsewhere while it was stopped
	Pull            Effect = "pull"             // give it the entry that the person asked for
	Recap           Effect = "recap"            // give it back what a compaction took
	ShowNotes       Effect = "show notes"       // for the handover that it is about to write
	Reclaim         Effect = "reclaim"          // mark again what it gave back
	SaveReply       Effect = "save reply"       // if it is a handover
	ReportUnsaved   Effect = "report unsaved"   // /handover came to nothing
	Nudge           Effect = "nudge"            // ask for a handover
	DeferCompaction Effect = "defer compaction" // until the handover is written
	AdviseSummary   Effect = "advise summary"
	Record          Effect = "record" // bring its record up to date
	Close           Effect = "close"  // record it, and offer what it leaves
)
