package agent

import (
	"cmp"
	"encoding/json"

	"takeover/internal/events"
	"takeover/internal/process"
	"takeover/internal/session"
)

// Env looks up a variable, as os.Getenv does.
type Env func(name string) string

// Hooks is an agent's side of a hook call.
type Hooks interface {
	// Decode reads a hook's input.
	Decode(input []byte, how Invocation) (Call, error)
	// Encode returns what the hook prints, which may be nothing.
	Encode(call Call, answer Answer) []byte
	// Traits says how the client behaves.
	Traits() Traits
	// Current returns the ID of the conversation whose shell runs us, and whether this agent runs us at all.
	Current(env Env) (id string, running bool)
	// CompactsAt returns the fill at which the client will compact, or 0 if that is not known.
	CompactsAt(of Context, env Env) int
	// Reported returns the phase that a running client gives for itself, or "".
	Reported(client process.Process) session.Phase
}

// Invocation is how a hook's command was run.
type Invocation struct {
	Env    Env
	Start  bool // as session-start, so the event is known
	Plugin bool // by a plugin, which steps aside for the same hook in the settings
}

// Call is a hook's input. A Call with no Kind is only logged.
type Call struct {
	session.Event
	// Ignore means that the call is another hook's to answer, or another client's
	// that will not pass our output on. It is not even logged.
	Ignore bool

	Session    string
	Log        string
	Launch     string // the folder that the client was started in, if it says
	Cwd        string
	Model      string
	Client     process.Process // unknown if its process says nothing about this conversation
	Unattended bool
	Subagent   bool
	Prompt     string // as typed
	Argument   string // the first, of a Command
	Reply      string
	Window     int // the model's, if the client says

	// Permission is the request that a remote answer can settle, if this is one.
	Permission *Permission
	// Warning is something that went wrong on the side, and does not stop the call.
	Warning error
	// Logged is the call's line in the event log, in the client's own words.
	Logged events.Event
}

// Permission is a tool call that waits for the person's consent.
type Permission struct {
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input,omitempty"`
}

// Answer is what a hook has to say. An agent leaves out what its client cannot take.
type Answer struct {
	Context string // for the model
	Notice  string // for the person
	Refusal string // why the prompt is kept from the model, or the compaction put off
	Nudge   string // asks the model for one more turn
	Advice  string // for the summariser
	Verdict Verdict
}

// Verdict answers a Permission.
type Verdict string

// With no verdict, the terminal decides.
const (
	Allow Verdict = "allow"
	Deny  Verdict = "deny"
)

// Traits are the ways in which clients differ that the rules must know of.
type Traits struct {
	// Commands is how a person types our commands: "/" or "$".
	Commands string
	// SilentFailures means that only the log shows an API failure or a usage limit.
	SilentFailures bool
	// SilentCompactions means that no start follows a compaction, so the next prompt must make up for it.
	SilentCompactions bool
	// RacingStart means that the start hook runs beside the first prompt's, and may even begin after it.
	// The model waits for both.
	RacingStart bool
	// Colour means that a Notice may be coloured.
	Colour bool
}

// Context is what is known of how full a conversation is.
type Context struct {
	Tail
	StartModel string // as the start hook named it
	Launch     string
	Client     process.Process
	// Seen is the fill at which this model last compacted by itself, in any conversation, and
	// Passed the highest that it has reached since without compacting. Either may be 0.
	Seen, Passed int
}

const (
	// minSeen is the lowest compaction that says anything: one huge tool result can force one from any fill.
	minSeen = 50_000
	// overshoot is how far one step may take the fill past the point at which the client compacts.
	overshoot = 33_000
)

// Corrected returns where the client will compact, given the usual fill and the highest possible,
// each 0 if unknown: where it last did, or else the usual one, unless it has since gone well past them.
func (c Context) Corrected(usual, highest int) int {
	reached := max(c.Fill, c.Passed) - overshoot
	switch {
	case c.Seen >= minSeen && c.Seen >= reached:
		return min(c.Seen, cmp.Or(highest, c.Seen))
	case usual >= reached:
		return usual
	}
	return highest
}
