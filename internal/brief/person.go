package brief

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fatih/color"

	"takeover/internal/handover"
	"takeover/internal/text"
)

const (
	highlights      = 6
	highlightLength = 140
)

// Style says how text for the person is drawn.
type Style struct {
	Colour bool
	Width  int // in columns; 0 wraps nothing
}

func (s Style) paint(content string, attributes ...color.Attribute) string {
	if !s.Colour || len(attributes) == 0 || content == "" {
		return content
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(content)
}

func colourOf(line handover.Line) []color.Attribute {
	switch line.Priority() {
	case handover.Critical:
		return []color.Attribute{color.FgRed}
	case handover.Important:
		return []color.Attribute{color.FgYellow}
	case handover.Info:
		return []color.Attribute{color.FgGreen}
	case handover.Reference:
		return []color.Attribute{color.FgBlue}
	}
	switch item := strings.TrimLeft(line.Text, " \t"); {
	case line.Code:
	case line.Level == 1:
		return []color.Attribute{color.Bold}
	case line.Level > 1:
		return []color.Attribute{color.Bold, color.FgCyan}
	case strings.HasPrefix(item, "- [x]"), strings.HasPrefix(item, "- [X]"):
		return []color.Attribute{color.FgGreen}
	case strings.HasPrefix(item, "- [ ]"):
		return []color.Attribute{color.FgYellow}
	}
	return nil
}

// Notice is the few lines that the person sees when an entry is delivered.
func (b Brief) Notice(now time.Time, style Style, cut bool) string {
	kind := "Handover"
	if b.Outcome.IsOpen() {
		kind = "Unfinished work"
	}
	out := []string{fmt.Sprintf("%s (%s, %s)", style.paint("📋 "+kind+": "+b.Title(), color.Bold), b.ID, text.Age(b.Created, now))}
	lines := handover.Lines(b.Body)
	// An automatic entry is titled by its first request, which may be long done.
	if _, rest, found := strings.Cut(b.Body, "\n### Latest request\n> "); found && b.Automatic {
		request, _, _ := strings.Cut(rest, "\n")
		out = append(out, "  Latest request: "+text.Clip(request, highlightLength))
	}
	for _, line := range highlightsOf(lines, !b.Automatic) {
		item := strings.ReplaceAll(text.OneLine(strings.TrimLeft(line.Text, "-*# \t")), "**", "")
		out = append(out, "  "+style.paint(text.Clip(item, highlightLength), colourOf(line)...))
	}
	var notes []string
	if critical := handover.TallyOf(lines).Critical; critical > highlights {
		notes = append(notes, text.Count(critical, "critical item", "critical items")+" in all")
	}
	if drift := b.Drift.Summary(); drift != "" {
		notes = append(notes, "since then: "+drift)
	}
	if b.Secrets > 0 {
		notes = append(notes, Redacted(b.Secrets))
	}
	if cut {
		notes = append(notes, "shortened to fit; takeover show "+b.ID+" prints it all")
	}
	if len(notes) > 0 {
		out = append(out, "  "+strings.Join(notes, " · "))
	}
	return strings.Join(out, "\n")
}

// highlightsOf picks the most urgent lines, taking at least one of each priority
// that there is room for. withSteps adds next steps that carry no mark.
func highlightsOf(lines []handover.Line, withSteps bool) []handover.Line {
	var critical, firsts, rest []handover.Line
	order := []handover.Priority{handover.Critical, handover.Important, "", handover.Info, handover.Reference}
	seen := map[string]bool{}
	for _, line := range lines {
		priority := line.Priority()
		isStep := withSteps && line.Section == handover.SectionPriorities && line.Level == 0 && !line.Code && strings.TrimSpace(line.Text) != ""
		switch {
		case priority == "" && !isStep, seen[line.Text]:
		case priority == handover.Critical:
			critical = append(critical, line)
		case !slices.ContainsFunc(firsts, func(l handover.Line) bool { return l.Priority() == priority }):
			firsts = append(firsts, line)
		case isStep || priority == handover.Important:
			rest = append(rest, line)
		}
		seen[line.Text] = priority != ""
	}
	byUrgency := func(a, b handover.Line) int {
		return slices.Index(order, a.Priority()) - slices.Index(order, b.Priority())
	}
	slices.SortStableFunc(firsts, byUrgency)
	picked := slices.Concat(critical, firsts, rest)
	picked = picked[:min(len(picked), highlights)]
	slices.SortStableFunc(picked, byUrgency)
	return picked
}

// PointerNotice tells the person about an entry that was not loaded. A command begins with prefix.
func (b Brief) PointerNotice(now time.Time, why, prefix string) string {
	return fmt.Sprintf("📎 %s (%s; %s). %stakeover %s loads it.", b.Title(), text.Age(b.Created, now), why, prefix, b.ID)
}

// Redacted words a count of secrets.
func Redacted(secrets int) string { return text.Count(secrets, "secret", "secrets") + " redacted" }
