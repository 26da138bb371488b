package conversation

import (
	"crypto/sha256"
	"encoding/hex"
	"time"
)

// Kind says what an Event is.
type Kind string

// The kinds, with the fields that each fills.
const (
	Prompt   Kind = "prompt"   // Text; Via; Question for an answer or a refusal; Name for a slash command
	Reply    Kind = "reply"    // Text; Final
	Plan     Kind = "plan"     // Text; Path; Outcome is Passed once approved, or Refused
	Tasks    Kind = "tasks"    // Tasks, the whole list as it now stands
	Summary  Kind = "summary"  // Text of a compaction
	Report   Kind = "report"   // a subagent: Name; Text; Outcome is Pending while it works
	Command  Kind = "command"  // Text; Outcome; Exit; Output; Role; Masked
	Commit   Kind = "commit"   // Text is the subject, or a pull request's address; Name is the hash
	Edit     Kind = "edit"     // Path; Change; Outcome
	View     Kind = "view"     // Path
	Tool     Kind = "tool"     // any other call: Name; Text in a few words; Outcome
	Schedule Kind = "schedule" // a scheduled job: Name; Text; Outcome is Pending while it is active
	Stop     Kind = "stop"     // a turn that did not finish: Ending; Text is what the API said
)

// Event is one thing that was said or done, in no agent's own terms.
type Event struct {
	// Seq counts from 1, with gaps, and never changes, so that a reference can name it. Only the last
	// events of a record may yet be renumbered: open calls, Unsent prompts and the end of a Partial one.
	Seq    int       `json:"n"`
	Kind   Kind      `json:"kind"`
	Time   time.Time `json:"at,omitzero"`
	Branch string    `json:"branch,omitempty"`

	Text     string  `json:"text,omitempty"`
	Name     string  `json:"name,omitempty"`
	Via      Via     `json:"via,omitempty"`
	Question string  `json:"question,omitempty"`
	Final    bool    `json:"final,omitempty"` // the reply ended its turn
	Tasks    []Task  `json:"tasks,omitempty"`
	Path     string  `json:"path,omitempty"`
	Change   Change  `json:"change,omitempty"`
	Outcome  Outcome `json:"outcome,omitempty"`
	Exit     int     `json:"exit,omitempty"`
	Output   string  `json:"output,omitempty"` // the telling lines only
	Ending   Ending  `json:"ending,omitempty"`
	Role     Role    `json:"role,omitempty"`
	Masked   bool    `json:"masked,omitempty"` // a pipe or a later command hid the exit status

	Delegated bool `json:"delegated,omitempty"` // a subagent did it
	Rewound   bool `json:"rewound,omitempty"`   // an edit of an abandoned turn, so perhaps undone
}

// Via is the route by which a prompt came.
type Via string

// The routes.
const (
	Typed     Via = ""
	Queued    Via = "queued"    // typed while the model worked
	Unsent    Via = "unsent"    // queued, and never given to the model
	Answer    Via = "answer"    // to the model's question
	Objection Via = "objection" // given with a refusal
	Channel   Via = "channel"   // from a chat channel, where others may speak too
	Goal      Via = "goal"      // set with the client's own command for that
)

// Outcome is what came of a call.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = ""
	Failed  Outcome = "failed"
	NoMatch Outcome = "no-match" // a search or comparison answered no
	Refused Outcome = "refused"  // by the user
	Pending Outcome = "pending"  // interrupted, left running, or without a result in the log
)

// Role is what a command is for.
type Role string

// The roles.
const (
	Acts   Role = ""      // it may alter something
	Looks  Role = "look"  // it only shows something
	Checks Role = "check" // a test, a build or a linter
)

// Change is what an edit did to its file.
type Change string

// The changes.
const (
	Modified Change = ""
	Created  Change = "created"
	Deleted  Change = "deleted"
)

// Task is an item of the model's to-do list.
type Task struct {
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
	Status  string `json:"status"`
}

// The values of Task.Status.
const (
	TaskPending    = "pending"
	TaskInProgress = "in_progress"
	TaskCompleted  = "completed"
)

// Open reports whether the task is still to be done.
func (t Task) Open() bool { return t.Status == TaskPending || t.Status == TaskInProgress }

// Ending is how a turn, or the log, ends.
type Ending string

// The endings.
const (
	Finished    Ending = ""            // the model had answered
	MidTurn     Ending = "mid-turn"    // it was working, or had yet to answer
	Interrupted Ending = "interrupted" // the user pressed Esc
	Declined    Ending = "declined"    // the user refused a tool call
	Limited     Ending = "limited"     // a usage or rate limit
	Errored     Ending = "errored"     // another failure of the API
)

// MidWork reports whether the work was cut short. An interruption or a refusal is the user's choice.
func (e Ending) MidWork() bool { return e == MidTurn || e == Limited || e == Errored }

// Header is what is known of a conversation without reading its events.
type Header struct {
	ID         string    `json:"id"` // the agent's own
	Agent      string    `json:"agent"`
	Log        string    `json:"log,omitempty"`
	Folder     string    `json:"folder,omitempty"` // where it was launched
	Branch     string    `json:"branch,omitempty"` // the latest that the log shows
	Title      string    `json:"title,omitempty"`  // given by the user or the client
	Client     string    `json:"client,omitempty"` // the client's version
	Unattended bool      `json:"unattended,omitempty"`
	Started    time.Time `json:"started,omitzero"`
	Ended      time.Time `json:"ended,omitzero"` // its last activity
	Ending     Ending    `json:"ending,omitempty"`
	Prompts    int       `json:"prompts,omitempty"`
	Secrets    int       `json:"secrets,omitempty"` // how many were redacted
	Partial    bool      `json:"partial,omitempty"` // part of the log is still to be read
	// Successor is the ID under which the client carried the conversation on.
	Successor string `json:"successor,omitempty"`
	// Revision changes whenever the events do.
	Revision string `json:"revision,omitempty"`
}

// Record is a conversation, oldest event first.
type Record struct {
	Header
	Events []Event
}

// ShortID is the ID by which commands name a conversation and its automatic entry.
func ShortID(id string) string { return fileName(id)[:8] }

// fileName extends the ShortID, which two conversations may share.
func fileName(id string) string {
	sum := sha256.Sum256([]byte("session " + id))
	return hex.EncodeToString(sum[:10])
}
