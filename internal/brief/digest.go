package brief

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/text"
)

// Options are what the record cannot tell.
type Options struct {
	Root           string   // paths are given relative to it
	Agent          string   // its title, such as "Codex CLI"
	Stopped        string   // why it stopped, if the hooks know better than the record
	Changed        []string // uncommitted files by git status, relative to Root
	ChangedUnknown bool     // git was too slow to say
	// Earlier are the conversations that this one carried on, oldest first.
	Earlier []*conversation.Record
	// EarlierWritten is the body of the written handover that it carried on.
	EarlierWritten string
}

// Digest is a conversation as two Markdown bodies. First stands alone, and Second may be empty.
type Digest struct{ First, Second string }

// Overview is what a list shows of a conversation.
type Overview struct {
	Title, Next string
	Critical    int
}

// Automatic returns the body of an automatic entry.
func Automatic(r *conversation.Record, o Options) Digest {
	title := Outline(r, o).Title
	return Digest{First: handover.Heading + " - " + title + "\n\nGoal: " + title + gap + AfterCompaction(r, o, BodyBudget/2)}
}

// Supplement returns what a written entry lacks, and what happened after it.
func Supplement(r *conversation.Record, written handover.Entry, o Options) Digest {
	later := *r
	later.Events = slices.DeleteFunc(slices.Clone(r.Events), func(e conversation.Event) bool { return !e.Time.After(written.Created) })
	return Digest{First: AfterCompaction(&later, o, minAfter)}
}

// AfterCompaction returns what the last summary lacks, in at most budget units.
func AfterCompaction(r *conversation.Record, _ Options, budget int) string {
	var lines []string
	for _, e := range r.Events {
		lines = append(lines, "- "+string(e.Kind)+": "+text.OneLine(e.Text+e.Path))
	}
	return text.Clip(strings.Join(lines, "\n"), budget)
}

// Outline describes a conversation without ranking its sentences.
func Outline(r *conversation.Record, _ Options) Overview {
	for _, e := range r.Events {
		if e.Kind == conversation.Prompt {
			return Overview{Title: text.Clip(text.OneLine(cmp.Or(r.Title, e.Text)), nameLength)}
		}
	}
	return Overview{Title: "no prompt"}
}

// NextStep returns the first thing that a written entry says to do, or "".
func NextStep(body string) string {
	for _, line := range handover.Lines(body) {
		if line.Section == handover.SectionPriorities && line.Level == 0 && line.Text != "" {
			return line.Text
		}
	}
	return ""
}

// HasOpenTasks reports whether the model's to-do list has anything left on it.
func HasOpenTasks(r *conversation.Record) bool {
	for _, e := range slices.Backward(r.Events) {
		if e.Kind == conversation.Tasks && !e.Delegated {
			return slices.ContainsFunc(e.Tasks, conversation.Task.Open)
		}
	}
	return false
}
