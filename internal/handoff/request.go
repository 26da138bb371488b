package handoff

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"takeover/internal/redact"
	"takeover/internal/text"
)

// SaveRequest makes a handoff, or replaces the one with its key.
type SaveRequest struct {
	Key          string `json:"key"`
	Title        string `json:"title"`
	Summary      string `json:"summary"`
	Conversation string `json:"conversation"`
	FromAI       string `json:"from_ai"`
	FromProject  string `json:"from_project"`
	// The two counts are shown in place of the real ones. No limit trusts them.
	MessageCount      *Whole   `json:"message_count,omitempty"`
	ConversationBytes *Whole   `json:"conversation_bytes,omitempty"`
	Status            Status   `json:"status,omitempty"`
	NextAction        string   `json:"next_action,omitempty"`
	Tags              []string `json:"tags,omitempty"`
	NoRedact          bool     `json:"no_redact,omitempty"`
}

// AppendRequest adds Chunk to a conversation, with no separator.
type AppendRequest struct {
	Key      string `json:"key"`
	Chunk    string `json:"chunk"`
	NoRedact bool   `json:"no_redact,omitempty"`
}

// CommentRequest adds a comment.
type CommentRequest struct {
	Key      string `json:"key"`
	Content  string `json:"content"`
	Author   string `json:"author,omitempty"`
	NoRedact bool   `json:"no_redact,omitempty"`
}

// Strategy orders the sources of a merge.
type Strategy string

// The values of Strategy.
const (
	Chronological Strategy = "chronological"
	Sequential    Strategy = "sequential"
)

// MergeRequest joins handoffs into a new one.
type MergeRequest struct {
	Keys          []string `json:"keys"`
	NewKey        string   `json:"new_key,omitempty"`
	NewTitle      string   `json:"new_title,omitempty"`
	NewSummary    string   `json:"new_summary,omitempty"`
	DeleteSources bool     `json:"delete_sources"`
	Strategy      Strategy `json:"strategy"`
	NoRedact      bool     `json:"no_redact,omitempty"`
}

// Redact removes the request's secrets, unless it says not to, and counts them.
func (r *SaveRequest) Redact() int {
	return redactAll(r.NoRedact, &r.Title, &r.Summary, &r.Conversation, &r.NextAction, &r.FromAI, &r.FromProject)
}

// Redact is like [SaveRequest.Redact].
func (r *AppendRequest) Redact() int { return redactAll(r.NoRedact, &r.Chunk) }

// Redact is like [SaveRequest.Redact].
func (r *CommentRequest) Redact() int { return redactAll(r.NoRedact, &r.Content, &r.Author) }

// Redact is like [SaveRequest.Redact].
func (r *MergeRequest) Redact() int { return redactAll(r.NoRedact, &r.NewTitle, &r.NewSummary) }

func redactAll(off bool, fields ...*string) (total int) {
	if off {
		return 0
	}
	for _, field := range fields {
		clean, count := redact.Text(*field)
		*field, total = clean, total+count
	}
	return total
}

// FillKeyAndTitle generates whichever of the two is empty.
func (r *SaveRequest) FillKeyAndTitle() {
	if r.Key == "" {
		r.Key = newKey(time.Now())
	}
	if r.Title == "" {
		summary := r.Summary
		redactAll(r.NoRedact, &summary) // first, since a secret that is cut short is no longer recognised
		r.Title = titleFrom(summary)
	}
}

// FillSummary gives a request without a summary the conversation's first line of text.
func (r *SaveRequest) FillSummary() {
	if r.Summary != "" {
		return
	}
	const searchedBytes, summaryUnits = 16 << 10, 200
	opening := trimBlank(r.Conversation)
	opening = opening[:min(len(opening), searchedBytes)]
	redactAll(r.NoRedact, &opening)
	for line := range strings.Lines(strings.ReplaceAll(opening, "\r", "\n")) {
		_, mark := speakerMark(line)
		line = strings.TrimLeft(line[mark:], "#*-= \t")
		if r.Summary = text.Clip(text.OneLine(text.Printable(line)), summaryUnits); r.Summary != "" {
			break
		}
	}
	r.Summary = cmp.Or(r.Summary, r.Title, "Untitled")
}

func newKey(now time.Time) string {
	var random [4]byte
	_, _ = rand.Read(random[:])
	return fmt.Sprintf("handoff-%s-%x", now.UTC().Format("20060102150405"), random)
}

func titleFrom(summary string) string {
	const units, dots = 50, "..."
	title := trimBlank(summary)
	if text.Units(title) <= units {
		return title
	}
	return strings.TrimSuffix(text.Clip(title, units-len(dots)+1), "…") + dots
}
