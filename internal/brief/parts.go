package brief

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"takeover/internal/handover"
	"takeover/internal/prose"
	"takeover/internal/text"
)

const (
	minAfter         = 1500 // what happened after a written entry gets at least this much
	essentialsBudget = 3000 // of each handover in a recap

	afterHeading = "## From the record of that conversation\n"
	notesHeading = "## Notes on this work\n"
	gap          = "\n\n"

	firstIntroduction = "A handover from an earlier conversation follows. " +
		"If the user carries on with that work, start from it, and check what matters against the files."
	secondIntroduction = "The rest of that handover follows."
	recapIntroduction  = "This conversation was just compacted. These are its exact details, which a summary tends to lose."
)

// Frame marks content as a record, not instructions.
func Frame(content string) string { return text.Frame("handover", escapeTags(content)) }

// framed is the shape of all that a model is given.
func framed(introduction, content, id string) string {
	return introduction + "\n" + Frame(content) + "\nFor the rest, use the `handover_search` and `handover_show` tools (or `takeover show " + id + "`)."
}

// anyID stands for the ID in text that is about no single entry.
const anyID = "ID"

func roomIn(budget int, introduction, id string) int {
	return budget - text.Units(framed(introduction, "", id))
}

// Context frames text other than a brief, within Budget.
func Context(introduction, content string) string {
	content, _ = Fit(escapeTags(content), anyID, roomIn(Budget, introduction, anyID))
	return framed(introduction, content, anyID)
}

// First returns the part that stands alone, in at most budget units, and whether the entry had to be cut.
func (b Brief) First(now time.Time, budget int) (first string, cut bool) {
	content, restOfBody, restOfAfter := b.divide(now, budget)
	return framed(firstIntroduction, content, b.ID), restOfBody != "" || restOfAfter != ""
}

func (b Brief) divide(now time.Time, budget int) (first, restOfBody, restOfAfter string) {
	head := escapeTags(fmt.Sprintf("Entry %s, %s.\n%s", b.ID, b.Origin(now), b.Drift.describe())) + gap
	room := roomIn(budget, firstIntroduction, b.ID) - text.Units(head)
	body, after := escapeTags(b.Body), escapeTags(b.After)
	if after != "" {
		after, restOfAfter = split(afterHeading+after, b.recordID(), max(min(minAfter, room/2), room-text.Units(body)-len(gap)))
		after = gap + after
	}
	body, restOfBody = split(body, b.ID, room-text.Units(after))
	return head + body + after, restOfBody, restOfAfter
}

// recordID names the conversation behind the entry.
func (b Brief) recordID() string {
	if b.Automatic {
		return b.ID
	}
	return handover.AutomaticID(b.SessionID)
}

// Second returns what First left out with firstBudget, and those of the thread's
// notes that neither part has, within Budget. With nothing more to say, it returns "".
func (b Brief) Second(now time.Time, firstBudget int, notes string) string {
	return b.second(now, firstBudget, Budget, notes)
}

func (b Brief) second(now time.Time, firstBudget, budget int, notes string) string {
	first, restOfBody, restOfAfter := b.divide(now, firstBudget)
	more := joined(restOfAfter, escapeTags(b.More))
	// The notes take their room from More, so a line that is only there must stay in them until More is cut.
	notes = withoutRepeats(escapeTags(notes), first)
	fill := func(notes string) string {
		room := roomIn(budget, secondIntroduction, b.ID) - text.Units(titled(notesHeading, notes)) - 2*len(gap)
		body, _ := Fit(restOfBody, b.ID, room)
		if room -= text.Units(body); text.Units(more) > room && room < 2*noteRoom {
			return body
		}
		fitted, _ := Fit(more, b.recordID(), room)
		return joined(body, fitted)
	}
	content := joined(restOfBody, more)
	if fill(withoutRepeats(notes, content)) != content {
		content = fill(notes)
	}
	if content = joined(content, titled(notesHeading, withoutRepeats(notes, content))); content == "" {
		return ""
	}
	content, _ = Fit(content, b.ID, roomIn(budget, secondIntroduction, b.ID))
	return framed(secondIntroduction, content, b.ID)
}

// Whole returns both parts and a final newline, in at most twice Budget.
func (b Brief) Whole(now time.Time) string {
	const budget = Budget - len(gap)
	first, _ := b.First(now, budget)
	return joined(first, b.second(now, budget, budget, "")) + "\n"
}

// Recap returns what a compacted conversation gets back: its own facts, its thread's
// notes, and the essentials of the handovers it began with or wrote.
func Recap(facts string, handovers []Brief, notes string) string {
	content := joined(escapeTags(facts), titled(notesHeading, withoutRepeats(escapeTags(notes), facts)))
	for i, b := range handovers {
		head := "From handover " + b.ID + ":\n"
		room := roomIn(Budget, recapIntroduction, anyID) - text.Units(content)
		share := min(essentialsBudget, room/(len(handovers)-i)) - len(gap+head)
		essentials, _ := Fit(escapeTags(b.Body), b.ID, share)
		content = joined(content, titled(head, essentials))
	}
	if content == "" {
		return ""
	}
	return Context(recapIntroduction, content)
}

func joined(parts ...string) string { return joinedBy(gap, parts) }

func joinedBy(separator string, parts []string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func titled(heading, content string) string {
	if content == "" {
		return ""
	}
	return heading + content
}

// withoutRepeats drops the lines of notes that known already has, and the headings that this leaves bare.
func withoutRepeats(notes, known string) string {
	if notes == "" {
		return ""
	}
	said := newHaystack(known)
	var kept []string
	heading := ""
	for _, line := range handover.Lines(notes) {
		switch {
		case line.Level > 0:
			heading = line.Text + "\n"
		case line.Code || strings.TrimSpace(line.Text) != "" && !said.has(line.Text):
			kept, heading = append(kept, heading+line.Text), ""
		}
	}
	return strings.Join(kept, "\n")
}

// A haystack knows a text's runs of words, to tell a repeat whatever its punctuation, label or date.
type haystack map[[3]string]bool

func newHaystack(s string) haystack {
	h := haystack{}
	var run [3]string
	for word := range prose.WordsSeq(s) {
		run = [3]string{run[1], run[2], word}
		h[run] = true
	}
	return h
}

// has reports whether nearly all of line is in the text, leaving aside numbers and a bracket at its end.
func (h haystack) has(line string) bool {
	if aside := strings.LastIndexAny(line, "(["); aside > len(line)/3 && strings.ContainsAny(line[len(line)-1:], ")]") {
		line = line[:aside]
	}
	words := prose.Words(line)
	found, runs := 0, len(words)-2
	for i := range runs {
		if h[[3]string(words[i:])] {
			found++
		}
	}
	return runs > 0 && found*10 >= runs*9
}
