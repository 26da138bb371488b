// Package brief words entries for the model, within its budget, and for the person.
package brief

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"takeover/internal/frame"
	"takeover/internal/handover"
	"takeover/internal/redact"
	"takeover/internal/text"
)

// Budgets in UTF-16 units. Claude Code replaces context over 10,000 with a preview.
const (
	Budget        = 9500
	PointerBudget = 400
	// BodyBudget is what a body can use and still arrive whole, with its frame and drift.
	BodyBudget = 8400

	minAfter   = 1500 // what happened after a written entry gets at least this much
	nameLength = 80
)

// Brief is an entry made safe to deliver.
type Brief struct {
	handover.Entry
	Automatic bool
	After     string // what its session did besides, from the transcript
	Drift     Drift
	Secrets   int
}

// New cleans an entry of secrets and control characters.
func New(entry handover.Entry, automatic bool) Brief {
	b := Brief{Automatic: automatic}
	b.Entry, b.Secrets = CleanEntry(entry)
	return b
}

// CleanEntry is Clean for all the text of an entry.
func CleanEntry(entry handover.Entry) (clean handover.Entry, secrets int) {
	for _, field := range []*string{&entry.Body, &entry.Extra, &entry.SessionID, &entry.Commit, &entry.Problem} {
		var found int
		*field, found = Clean(*field)
		secrets += found
	}
	// A name that needs cleaning would no longer match anything.
	if isUnclean(entry.Branch) {
		entry.Branch = ""
	}
	entry.Files = slices.DeleteFunc(slices.Clone(entry.Files), isUnclean)
	return entry, secrets
}

func isUnclean(name string) bool {
	clean, _ := Clean(name)
	return clean != name
}

// Clean makes outside text safe to show, and counts the secrets it held.
// Control characters go first, or they could hide a secret from its pattern.
func Clean(s string) (clean string, secrets int) { return redact.Text(text.Printable(s)) }

func label(s string) string {
	if s == "" {
		return ""
	}
	clean, _ := Clean(s)
	return text.Clip(text.OneLine(clean), nameLength)
}

// Title tells the entry from others.
func (b Brief) Title() string { return handover.Title(b.Body) }

// Origin says what kind of entry it is, and when and where it was made.
func (b Brief) Origin(now time.Time) string {
	origin := "written "
	if b.Automatic {
		origin = "kept automatically; the session was last active "
	}
	origin += text.Age(b.Created, now)
	if b.Branch != "" {
		origin += " on branch " + label(b.Branch)
	}
	return origin
}

// Text returns the entry for the model in at most budget units, and whether it had to be cut.
func (b Brief) Text(now time.Time, budget int) (string, bool) {
	const introduction = "A handover from an earlier conversation in this project follows. " +
		"If the user carries on with that work, start from it, and check what matters against the files.\n"
	head := escapeTags(fmt.Sprintf("Entry %s, %s.\n%s\n", b.ID, b.Origin(now), b.Drift.describe()))
	room := budget - len(introduction) - text.Units(Frame(head+"\n"))

	body, after, afterCut := escapeTags(b.Body), escapeTags(b.After), false
	if after != "" {
		after = "## From the transcript of that conversation\n" + after
		after, afterCut = Fit(after, handover.AutomaticID(b.SessionID), max(min(minAfter, room/2), room-text.Units(body)-2))
		after = "\n\n" + after
	}
	body, cut := Fit(body, b.ID, room-text.Units(after))
	return introduction + Frame(head+"\n"+body+after), cut || afterCut
}

// Frame marks content as a record, not instructions.
func Frame(content string) string { return frame.Wrap("handover", escapeTags(content)) }

// Recap returns what a compacted conversation gets back: its own facts, and the
// essentials of the handovers it began with or wrote.
func Recap(facts string, handovers []Brief) string {
	const introduction = "This conversation was just compacted. These are its exact details, which a summary tends to lose.\n"
	var parts []string
	if facts != "" {
		parts = append(parts, escapeTags(facts))
	}
	room := Budget - len(introduction) - text.Units(Frame(strings.Join(parts, "")))
	for i, b := range handovers {
		head := "\n\nFrom handover " + b.ID + ":\n"
		essentials, _ := Fit(escapeTags(b.Body), b.ID, min(essentialsBudget, room/(len(handovers)-i))-len(head))
		parts = append(parts, head+essentials)
		room -= text.Units(head + essentials)
	}
	if len(parts) == 0 {
		return ""
	}
	return introduction + Frame(strings.TrimLeft(strings.Join(parts, ""), "\n"))
}

// What Recap gives to facts, and to each handover.
const (
	RecapFactsBudget = 5500
	essentialsBudget = 3000
)

// Pointer names an entry and the command that prints it.
func (b Brief) Pointer(now time.Time, why string) string {
	command := fmt.Sprintf(". Not loaded: %s. If the user refers to that work, `takeover show %s` prints it.", why, b.ID)
	about := fmt.Sprintf("takeover: there is a handover titled %q, %s", b.Title(), b.Origin(now))
	return text.Clip(escapeTags(about), PointerBudget-text.Units(command)) + command
}

// escapeTags keeps content from closing, or posing as, the wrapper that Claude
// Code puts around hook output, or one of our own markers.
func escapeTags(s string) string {
	for _, tag := range []string{"<system-reminder", "</system-reminder", frame.Opening, "<<<end "} {
		s = strings.ReplaceAll(s, tag, "‹"+tag[1:])
	}
	return s
}
