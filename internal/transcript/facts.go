// Package transcript reads the logs of Claude Code and Codex CLI and returns the
// facts that the next conversation needs.
//
// A log is one JSON record per line, of any size. It is read once, in order.
// What is kept is bounded (see limits.go) and redacted; what is not understood
// is skipped. Wording the facts is the job of package digest.
package transcript

import (
	"slices"
	"time"
)

// The values of Facts.Client.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
)

// Facts is what a log says about its session. Lists run from oldest to newest.
type Facts struct {
	Path      string // the log itself
	Client    string
	SessionID string
	Cwd       string // the launch folder
	Branch    string
	Title     string // given by the user or the client
	Named     bool   // by the user
	Delegated bool   // the log is a subagent's own
	Started   time.Time
	Ended     time.Time // of the last record
	Secrets   int       // how many were redacted
	Partial   bool      // the middle of the log was skipped to meet a deadline

	Prompts        []Prompt
	PromptsDropped int      // beyond maxPrompts
	Remarks        []Remark // the last things the model said
	Inherited      string   // the handover this session began with
	Summary        string   // the last compaction summary
	Compactions    int
	Compacted      Moment // the last time

	Tasks        []Task
	TasksUpdated Moment
	Plan         Plan

	Edited   []File
	Viewed   []File // read and never edited
	Commands []Command
	Commits  []Commit
	Links    []Remark // pull requests opened
	Actions  []Action // the last tool calls
	Refusals []Action
	Jobs     []Job

	Ending Ending
	Error  string // what the API said, if Ending is Failed
}

// A Moment places a fact in the log.
type Moment struct {
	Offset int64     `json:",omitempty"` // orders facts even where records carry no time
	Time   time.Time `json:",omitzero"`
}

// An Ending is how the log ends.
type Ending int

// The endings.
const (
	Finished    Ending = iota // the model had answered
	MidTurn                   // it was working, or had yet to answer
	Interrupted               // the user pressed Esc
	Refused                   // the user refused a tool call, or pressed Esc during one
	Failed                    // an API failure or a usage limit
)

// A Prompt is something the user said.
type Prompt struct {
	Moment
	Kind     PromptKind `json:",omitempty"`
	Weight   Weight
	Worked   bool `json:",omitempty"` // the model went on to use a tool
	Text     string
	Question string `json:",omitempty"` // what an Answer answers, or what an Objection refused
	Reply    string `json:",omitempty"` // how the model ended the turn; recent prompts only
}

// A PromptKind is the route by which a prompt came.
type PromptKind int

// The kinds of prompt.
const (
	Typed     PromptKind = iota
	Queued               // typed while the model worked
	Unsent               // queued, and never given to the model
	Answer               // to the model's question
	Objection            // given with a refusal
)

// A Remark is a piece of text and its place.
type Remark struct {
	Moment
	Text string
}

// A Task is an item on the model's to-do list.
type Task struct {
	Moment
	ID      string `json:",omitempty"`
	Subject string
	Detail  string `json:",omitempty"`
	Status  string
}

// The values of Task.Status, which both clients share.
const (
	TaskPending    = "pending"
	TaskInProgress = "in_progress"
	TaskCompleted  = "completed"
)

// Open reports whether the task is still to be done.
func (t Task) Open() bool { return t.Status == TaskPending || t.Status == TaskInProgress }

// A Plan is the last one the user approved. Without one, Text is empty.
type Plan struct {
	Moment
	Text     string
	Path     string
	Tracked  bool // a to-do list took its place
	Answered bool // the model has finished a turn since
}

// A File is one the session touched. Its Moment is the last touch.
type File struct {
	Moment
	Path    string
	First   int64 `json:",omitempty"` // the offset of the first touch
	Created bool  `json:",omitempty"`
	Deleted bool  `json:",omitempty"`
	Rewound bool  `json:",omitempty"` // edited only in abandoned turns, so perhaps restored
}

// A Command is the last run of a shell command.
type Command struct {
	Moment
	Text    string
	Outcome Outcome
	Role    Role
	Masked  bool   `json:",omitempty"` // its status was hidden, so the outcome is judged by its output
	Exit    int    `json:",omitempty"`
	Output  string `json:",omitempty"` // the telling lines
	Steps   []Step `json:",omitempty"`
}

// An Outcome is what came of a command.
type Outcome int

// The outcomes.
const (
	Passed    Outcome = iota
	Failing           // and nothing like it has passed since
	NoMatch           // a search or comparison that answered no
	Unsettled         // interrupted, left running, or run by the user
)

// A Commit is one the session made.
type Commit struct {
	Moment
	Hash    string // empty if git did not print it
	Subject string
}

// An Action is a tool call in a few words.
type Action struct {
	Moment
	Kind    ActionKind
	Target  string
	Waiting bool `json:",omitempty"` // the log holds no result
	Failed  bool `json:",omitempty"`
}

// An ActionKind is what a tool does, whatever its client calls it.
type ActionKind int

// The kinds of action.
const (
	UseTool ActionKind = iota
	RunCommand
	EditFile
	ViewFile
	Search
	Delegate
	AskUser
	ProposePlan
	TrackTasks
)

// A Job is work given to a subagent.
type Job struct {
	Moment
	ID      string
	Name    string
	Running bool   `json:",omitempty"`
	Report  string `json:",omitempty"`
}

// HasPrompt reports whether the user asked for anything.
func (f *Facts) HasPrompt() bool { return len(f.Prompts) > 0 }

// HasOpenTasks reports whether the to-do list has open items, or an approved
// plan was still being carried out.
func (f *Facts) HasOpenTasks() bool {
	return slices.ContainsFunc(f.Tasks, Task.Open) || f.Plan.Text != "" && !f.Plan.Tracked && !f.Plan.Answered
}

// MidWork reports whether the log ends inside a turn or on an API failure.
// An interruption or a refusal is the user's choice, and does not count.
func (f *Facts) MidWork() bool { return f.Ending == MidTurn || f.Ending == Failed }
