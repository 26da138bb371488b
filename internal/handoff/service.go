// Package handoff keeps handoffs: conversations saved under a key, to be loaded
// somewhere else. It holds every rule about them, for the command line, the MCP
// server and the HTTP API alike.
//
// A store is a folder that any number of processes share under one lock:
//
//	records/  one file per handoff; the only truth (file.go)
//	trash/    removed and replaced versions, for 30 days (trash.go, expiry.go)
//	filters/  for each long handoff, a cache that lets a query skip it (bloom.go)
//	index     a summary of records/, rebuilt whenever in doubt (index.go)
package handoff

import "time"

// Service is a store, whether in a folder or behind a server.
type Service interface {
	Save(SaveRequest) (Receipt, error)
	Append(AppendRequest) (Receipt, error)
	Merge(MergeRequest) (Receipt, error)
	AddComment(CommentRequest) (CommentReceipt, error)
	DeleteComment(key, id string) error

	// Load keeps only the last maxMessages messages, unless that is 0.
	Load(key string, maxMessages int) (Handoff, error)
	// List returns handoffs in the order their keys were first saved.
	List() ([]Info, error)
	Search(Filter) ([]Info, error)
	Stats() (Stats, error)

	// Clear moves a handoff to the trash. With purge, it erases the handoff and
	// its versions in the trash instead.
	Clear(key string, purge bool) error
	ClearAll(purge bool) (count int, err error)
	// Trash returns the restorable versions, last removed first.
	Trash() ([]Removed, error)
	// Restore brings back a version from the trash; version 0 is the last removed.
	// If a handoff has the key now, that is refused with [ErrKeyTaken], unless
	// replace lets it go to the trash in turn.
	Restore(key string, version int, replace bool) (Receipt, error)

	// Reopen drops whatever is cached or connected, and checks that the store answers.
	Reopen() error
}

// Status says how far the work in a handoff has come.
type Status string

// The values of Status.
const (
	Active    Status = "active"
	Completed Status = "completed"
	Pending   Status = "pending"
)

// Stamp is a time as it is stored and sent: UTC with milliseconds.
type Stamp string

func stamp(t time.Time) Stamp { return Stamp(t.UTC().Format("2006-01-02T15:04:05.000Z")) }

// Time returns the zero time for a stamp that does not parse.
func (s Stamp) Time() time.Time {
	t, _ := time.Parse(time.RFC3339, string(s))
	return t
}

// Info is what a list shows of a handoff.
type Info struct {
	Key               string   `json:"key"`
	Title             string   `json:"title"`
	FromAI            string   `json:"from_ai"`
	FromProject       string   `json:"from_project"`
	CreatedAt         Stamp    `json:"created_at"`
	Summary           string   `json:"summary"`
	CommentCount      int      `json:"comment_count"`
	MessageCount      int      `json:"message_count"`
	ConversationBytes int      `json:"conversation_bytes"`
	Status            Status   `json:"status"`
	NextAction        string   `json:"next_action,omitempty"`
	Tags              []string `json:"tags,omitempty"`
}

// Handoff is a whole record.
type Handoff struct {
	Info
	Comments     []Comment `json:"comments"`
	Conversation string    `json:"conversation,omitempty"`
}

// Comment is a note on a handoff.
type Comment struct {
	ID        string `json:"id"`
	Author    string `json:"author"`
	Content   string `json:"content"`
	CreatedAt Stamp  `json:"created_at"`
}

// Receipt reports a write that is on disk.
type Receipt struct {
	Key               string `json:"key"`
	Title             string `json:"title"`
	ConversationBytes int    `json:"conversation_bytes"`
	MessageCount      int    `json:"message_count"`
	Redacted          int    `json:"redacted,omitempty"`
	Replaced          bool   `json:"replaced,omitempty"`
	Evicted           string `json:"evicted,omitempty"`
	Dropped           int    `json:"dropped,omitempty"` // versions erased from a full trash
}

// CommentReceipt reports a comment that is on disk.
type CommentReceipt struct {
	Comment
	Redacted int `json:"redacted,omitempty"`
}

// Reason says why a version is in the trash.
type Reason string

// The values of Reason.
const (
	Cleared     Reason = "cleared"
	Evicted     Reason = "evicted"
	Overwritten Reason = "overwritten"
	Merged      Reason = "merged"
)

// Removed is a version in the trash.
type Removed struct {
	Info
	Version   int    `json:"version"`
	Reason    Reason `json:"reason"`
	RemovedAt Stamp  `json:"removed_at"`
}

// Stats is how full the store is.
type Stats struct {
	Current struct {
		Handoffs            int    `json:"handoffs"`
		TotalComments       int    `json:"totalComments"`
		TotalBytes          int    `json:"totalBytes"`
		TotalBytesFormatted string `json:"totalBytesFormatted"`
	} `json:"current"`
	Limits struct {
		MaxHandoffs          int `json:"maxHandoffs"` // 0 for no limit
		MaxConversationBytes int `json:"maxConversationBytes"`
		MaxSummaryBytes      int `json:"maxSummaryBytes"`
		MaxTitleLength       int `json:"maxTitleLength"`
		MaxKeyLength         int `json:"maxKeyLength"`
	} `json:"limits"`
	Usage struct {
		HandoffsPercent int `json:"handoffsPercent"`
	} `json:"usage"`
	// Damaged names the files that lists leave out because they cannot be read.
	Damaged []string `json:"damaged,omitempty"`
}
