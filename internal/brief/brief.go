// Package brief words conversations and handovers for the model, within its budget, and for the person.
//
// A conversation becomes a Digest: what the record shows of its state, and those of its
// sentences that tell the most, whole and in order. A Brief frames a digest or a written
// entry in two parts, of which the first stands alone. The package does no I/O.
package brief

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"takeover/internal/handover"
	"takeover/internal/redact"
	"takeover/internal/text"
)

// Budgets in UTF-16 units. Claude Code replaces context over 10,000 with a preview.
const (
	Budget        = 9500
	PointerBudget = 400
	// BodyBudget is what a body can use and still arrive whole, with its frame and a little drift.
	BodyBudget = 8600
	// RecapFactsBudget is what Recap has for facts when there are handovers too.
	RecapFactsBudget = 5500

	nameLength = 80
)

// Brief is an entry made safe to deliver.
type Brief struct {
	handover.Entry
	Automatic bool
	Agent     string // the title of the agent that it came from
	After     string // what a written entry lacks: the first part of its Supplement
	More      string // the second part of its Digest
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
	if b.Agent != "" {
		origin += " in " + label(b.Agent)
	}
	if b.Branch != "" {
		origin += " on branch " + label(b.Branch)
	}
	return origin
}

// Pointer names an entry and the command that prints it.
func (b Brief) Pointer(now time.Time, why string) string {
	command := fmt.Sprintf(". Not loaded: %s. If the user refers to that work, `takeover show %s` prints it.", why, b.ID)
	about := fmt.Sprintf("takeover: there is a handover titled %q, %s", b.Title(), b.Origin(now))
	return text.Clip(escapeTags(about), PointerBudget-text.Units(command)) + command
}

// escapeTags keeps content from closing, or posing as, the wrapper that Claude
// Code puts around hook output, or one of our own markers.
func escapeTags(s string) string {
	for _, tag := range []string{"<system-reminder", "</system-reminder", text.FrameOpening, "<<<end "} {
		s = strings.ReplaceAll(s, tag, "‹"+tag[1:])
	}
	return s
}
