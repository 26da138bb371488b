package thread

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"takeover/internal/text"
)

// MaxNotes is the length of the notes at most, in UTF-16 units.
const MaxNotes = 4000

// The labels within an Ending.
const lastAsked, nextStep, lastReply = "Asked: ", "Next step: ", "Last reply: "

// firstAnswer follows a Goal that says little by itself.
const firstAnswer = " The answer began: "

// A section is sure of its share of the room, and may take what the others leave, up to most items.
type section struct {
	heading     string
	kinds       []Kind
	share, most int
	one, many   string
}

var sections = [...]section{
	{"Goal", []Kind{Goal}, 460, 1, "", ""},
	{"The user's rules, as typed (later ones outrank earlier)", []Kind{Rule, Permission, Withdrawal}, 1300, 40, "rule", "rules"},
	{"The user's wishes, as a model reported them", []Kind{Reported}, 300, 8, "reported wish", "reported wishes"},
	{"Decisions and reasons", []Kind{Choice, Reason}, 700, 12, "decision", "decisions"},
	{"Dead ends", []Kind{DeadEnd}, 420, 6, "dead end", "dead ends"},
	{"So far", []Kind{Request, Commits, Done}, 450, 6, "", ""},
	{"Where it was left", []Kind{Ending}, 600, 2, "", ""},
}

func (s section) title() string { return "## " + s.heading + "\n" }

func (item Item) line() string {
	said := item.Text
	switch {
	case item.Kind == Choice:
		said = "The user: “" + said + "”"
	case item.Kind == Goal && !item.Written:
		asked, _, _ := strings.Cut(said, firstAnswer)
		said = "“" + asked + "”" + said[len(asked):]
	case item.Kind == Request:
		said = "Asked: “" + said + "”"
	case item.Kind == Done:
		said = "Reported: " + said
	case item.Kind == Commits:
		said = "Committed: " + said
	case item.is(Rule, Permission, Withdrawal):
		said = "“" + said + "”"
	}
	source := item.Ref
	if !item.At.IsZero() {
		source = item.At.Local().Format(time.DateOnly) + ", " + source
	}
	return "- " + said + " (" + source + ")\n"
}

// fit returns the items that there is room for, in the order that they had.
func fit(items []Item) []Item {
	order := make([]int, len(items))
	for i := range order {
		order[i] = len(items) - 1 - i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(items[b].Weight, items[a].Weight) })
	taken, room := make([]bool, len(items)), MaxNotes
	var used, counts [len(sections)]int
	take := func(wanted func(s section, item Item, used int) bool) {
		for n, s := range sections {
			for _, i := range order {
				if taken[i] || counts[n] == s.most || !items[i].is(s.kinds...) {
					continue
				}
				cost := text.Units(items[i].line())
				if counts[n] == 0 {
					cost += len(s.title()) + 1
				}
				if cost <= room && wanted(s, items[i], used[n]+cost) {
					taken[i], room, used[n], counts[n] = true, room-cost, used[n]+cost, counts[n]+1
				}
			}
		}
	}
	// A rule is the last thing to lose its place, since nothing in the code gives it back.
	take(func(_ section, item Item, used int) bool {
		return item.Kind == Goal || item.Kind == Rule && item.Weight > faint && used <= MaxNotes*2/3
	})
	take(func(s section, _ Item, used int) bool { return used <= s.share })
	take(func(_ section, item Item, _ int) bool { return item.Weight > faint || item.Kind == Request })
	take(func(section, Item, int) bool { return true })
	var kept []Item
	for i, item := range items {
		if taken[i] {
			kept = append(kept, item)
		}
	}
	return kept
}

func (n Notes) in(s section) []Item {
	return n.keeping(func(item Item) bool { return item.is(s.kinds...) }).Items
}

// Markdown returns the notes, or "" if there are none.
func (n Notes) Markdown() string {
	var out strings.Builder
	for _, s := range sections {
		for i, item := range n.in(s) {
			if i == 0 {
				out.WriteString("\n" + s.title())
			}
			out.WriteString(item.line())
		}
	}
	return strings.TrimSpace(out.String())
}

// Summary counts the notes in a few words, for the person: "2 rules, 1 decision".
func (n Notes) Summary() string {
	var counts []string
	for _, s := range sections {
		if count := len(n.in(s)); count > 0 && s.one != "" {
			counts = append(counts, text.Count(count, s.one, s.many))
		}
	}
	return strings.Join(counts, ", ")
}
