// Package session owns the life of one conversation as hooks see it. Apply is the
// only way to change it, and is pure; whoever calls it carries out the effects.
//
// Each session is a journal, sessions/ID.jsonl in the state folder: one JSON
// value a line, of which the last whole one counts. It holds no conversation text.
package session

import (
	"encoding/json"
	"time"

	"takeover/internal/process"
)

// Phase is what a session was doing at its last event.
type Phase string

// The phases.
const (
	Idle    Phase = "idle"
	Working Phase = "working"
	Waiting Phase = "waiting" // a dialog needs the person
	Failed  Phase = "failed"  // the API refused; the client stays open
	Ended   Phase = "ended"
)

// Request says why a reply may be a handover.
type Request string

// The requests.
const (
	InWords   Request = "words" // or not at all: the reply's heading decides
	ByCommand Request = "command"
	ByNudge   Request = "nudge"
	FollowUp  Request = "follow-up" // a correction, or the answer to a question about it
)

const (
	// presumedDead is how long a session whose process cannot be seen may stay silent.
	presumedDead = 24 * time.Hour
	// claimLapses is how long a session that nobody has prompted keeps what it was given.
	claimLapses = 10 * time.Minute
	// consultedPrompts is how many first prompts may be given something.
	consultedPrompts = 3
	rememberedGiven  = 8
)

// Place is where and how a session runs.
type Place struct {
	Agent      string          `json:"agent"`
	Repo       string          `json:"repo"`
	Root       string          `json:"root"`
	Launch     string          `json:"launch"`           // the client's own folder
	Folder     string          `json:"folder,omitempty"` // the same, within its worktree
	Branch     string          `json:"branch,omitempty"`
	Commit     string          `json:"commit,omitempty"`
	Log        string          `json:"log,omitempty"`
	Model      string          `json:"model,omitempty"`
	Client     process.Process `json:"client,omitzero"`
	Tag        string          `json:"tag,omitempty"` // of the launch by takeover run
	Unattended bool            `json:"unattended,omitempty"`
	Unrecorded bool            `json:"unrecorded,omitempty"` // it ran with capture off, which binds whoever finds its log
}

// State is all that is remembered of a session. The zero State has not begun.
type State struct{ life life }

type life struct {
	Version     int       `json:"v"`
	ID          string    `json:"id"`
	Place       Place     `json:"place"`
	FirstBranch string    `json:"first_branch,omitempty"` // at its first prompt
	Began       time.Time `json:"began"`
	Listed      bool      `json:"listed,omitempty"`

	Phase     Phase     `json:"phase"`
	Since     time.Time `json:"since"`
	Failure   string    `json:"failure,omitempty"` // until the next prompt
	Successor successor `json:"successor,omitempty"`
	Recorded  recorded  `json:"recorded,omitempty"`

	Turn     Turn     `json:"turn,omitzero"`
	Delivery delivery `json:"delivery,omitzero"`
	Handover writing  `json:"handover,omitzero"`
	Window   window   `json:"window,omitzero"`
}

// successor is how a conversation made way for another in its terminal.
type successor string

const (
	cleared   successor = "cleared"
	restarted successor = "restarted"
)

// recorded is how the conversation's record stands to its log.
type recorded string

const (
	current recorded = ""
	behind  recorded = "behind" // it has worked since
	final   recorded = "final"  // and it has stopped, so nothing is owed
)

// Turn is the latest exchange.
type Turn struct {
	ID         string    `json:"id,omitempty"`
	Began      time.Time `json:"began,omitzero"`
	Replied    time.Time `json:"replied,omitzero"`
	Background bool      `json:"background,omitempty"` // it left tasks running
}

type delivery struct {
	Given    []Given   `json:"given,omitempty"`
	Offered  string    `json:"offered,omitempty"`
	Claims   []string  `json:"claims,omitempty"`  // delivered, and not yet answered by a model
	Prompted time.Time `json:"prompted,omitzero"` // first, since those claims were made
	Returned bool      `json:"returned,omitempty"`
	Consults int       `json:"consults,omitempty"` // prompts that may still be given something
	TookUp   string    `json:"took_up,omitempty"`
	Thread   string    `json:"thread,omitempty"`
	Review   bool      `json:"review,omitempty"`
}

type writing struct {
	Expected Request `json:"expected,omitempty"` // of the turn under way
	Answered Request `json:"answered,omitempty"` // of the turn that has just ended
	Entry    string  `json:"entry,omitempty"`    // the latest that it wrote
	Covers   bool    `json:"covers,omitempty"`   // no prompt has followed that entry
}

// window is one filling of the context.
type window struct {
	Opened    time.Time `json:"opened,omitzero"`
	Nudged    bool      `json:"nudged,omitempty"`
	Deferred  bool      `json:"deferred,omitempty"`
	OwesRecap bool      `json:"owes_recap,omitempty"`
}

// MarshalJSON writes the stored form.
func (s State) MarshalJSON() ([]byte, error) { return json.Marshal(s.life) }

// UnmarshalJSON reads the stored form.
func (s *State) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.life) }

// ID is the agent's own for the conversation.
func (s State) ID() string { return s.life.ID }

// Place returns where it runs. The branch is the one on which it last worked.
func (s State) Place() Place { return s.life.Place }

// FirstBranch returns the branch of its first prompt.
func (s State) FirstBranch() string { return s.life.FirstBranch }

// Began returns the time of its first event.
func (s State) Began() time.Time { return s.life.Began }

// Phase returns what it was last seen doing.
func (s State) Phase() Phase { return s.life.Phase }

// Since returns when that phase began.
func (s State) Since() time.Time { return s.life.Since }

// Failure returns how the API refused its last turn, if it did.
func (s State) Failure() string { return s.life.Failure }

// Turn returns the latest exchange.
func (s State) Turn() Turn { return s.life.Turn }

// Cleared reports whether the person ended it to begin another conversation.
func (s State) Cleared() bool { return s.life.Successor == cleared }

// Restarted reports whether the supervisor did.
func (s State) Restarted() bool { return s.life.Successor == restarted }

// Behind reports whether it has worked since it was last captured after stopping.
func (s State) Behind() bool { return s.life.Recorded == behind }

// Closed reports whether it has stopped and nothing more is owed to it.
func (s State) Closed() bool { return s.life.Recorded == final && len(s.Unanswered()) == 0 }

// Compacted returns when its context was last compacted.
func (s State) Compacted() time.Time { return s.life.Window.Opened }

// Given returns the entries delivered to it, in order.
func (s State) Given() []Given { return s.life.Delivery.Given }

// Offered returns the entry that its start pointed to, until a prompt has been answered.
func (s State) Offered() string { return s.life.Delivery.Offered }

// Claims returns what was marked read for it and has not been seen to reach a model.
func (s State) Claims() []string { return s.life.Delivery.Claims }

// Returned reports whether it gave its claims back.
func (s State) Returned() bool { return s.life.Delivery.Returned }

// Unanswered returns the claims that it has neither confirmed nor given back.
func (s State) Unanswered() []string {
	if s.Returned() {
		return nil
	}
	return s.Claims()
}

// Prompted returns when its claims first went to a model.
func (s State) Prompted() time.Time { return s.life.Delivery.Prompted }

// FirstPrompt reports whether the prompt being consulted for is its first.
func (s State) FirstPrompt() bool { return s.life.Delivery.Consults == consultedPrompts-1 }

// TookUp returns the conversation or entry that it carries on, and the thread that it joined.
func (s State) TookUp() (id, thread string) { return s.life.Delivery.TookUp, s.life.Delivery.Thread }

// Review reports whether it was opened to review work.
func (s State) Review() bool { return s.life.Delivery.Review }

// Expected returns why the reply under way may be a handover.
func (s State) Expected() Request { return s.life.Handover.Expected }

// Answered returns the same of the reply that it has just given.
func (s State) Answered() Request { return s.life.Handover.Answered }

// Entry returns the ID of the latest handover that it wrote, and whether nothing has followed it.
func (s State) Entry() (id string, covers bool) { return s.life.Handover.Entry, s.life.Handover.Covers }

// Dead reports whether its client, which the system finds as given, has gone without ending it.
func (s State) Dead(client process.Liveness, now time.Time) bool {
	if client == process.Unknown {
		return s.Phase() != Ended && s.Phase() != "" && (s.Restarted() || now.Sub(s.Since()) > presumedDead)
	}
	return s.Phase() != Ended && client == process.Gone
}

// Stopped reports whether nobody is working in it any more.
func (s State) Stopped(client process.Liveness, now time.Time) bool {
	return s.Phase() == Ended || s.Phase() == Failed || s.Dead(client, now)
}

// Abandoned reports whether it was opened and left, with claims that others should have.
func (s State) Abandoned(now time.Time) bool {
	return len(s.Unanswered()) > 0 && s.Prompted().IsZero() && now.Sub(s.Since()) > claimLapses
}
