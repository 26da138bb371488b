package search

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"

	"takeover/internal/text"
)

// DefaultBudget is the size of what is printed for a Style that sets none.
const DefaultBudget = 6000

// Style says how to print.
type Style struct {
	Colour   bool
	Width    int  // lines are wrapped to it, never clipped; 0 leaves them whole
	Budget   int  // characters, without colours: DefaultBudget if 0, and no limit if negative
	Projects bool // name each hit's project
	// Show is what reads a reference: "takeover show" unless set, say to the name of a tool.
	Show string
}

func (o Style) fits(used int) bool { return o.Budget < 0 || used <= cmp.Or(o.Budget, DefaultBudget) }
func (o Style) show() string       { return cmp.Or(o.Show, "takeover show") }

func (o Style) paint(s string, attributes ...color.Attribute) string {
	if !o.Colour {
		return s
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(s)
}

// Format prints as many whole hits as fit, and one at least, then how to read on.
func Format(hits []Hit, o Style, now time.Time) string {
	if len(hits) == 0 {
		return ""
	}
	closing := func(left []Hit) string {
		s := fmt.Sprintf("Read around a passage: %s %s\n", o.show(), hits[0].Ref())
		var refs []string
		for _, h := range left[:min(len(left), 5)] {
			refs = append(refs, h.Ref().String())
		}
		if refs != nil {
			s += "Next best: " + strings.Join(refs, ", ") + "\n"
		}
		return text.Printable(s)
	}
	var out strings.Builder
	used, shown := 0, 0
	for i, h := range hits {
		named := slices.ContainsFunc(hits[:i], func(before Hit) bool { return before.Document.ID == h.Document.ID })
		block := o.block(h.Ref(), o.about(h, !named, now), h.Passage.Text, h.Matches)
		if used += size(block); i > 0 && !o.fits(used+size(closing(hits[i+1:]))) {
			break
		}
		out.WriteString(block)
		shown++
	}
	return out.String() + closing(hits[shown:])
}

func size(printed string) int { return text.Units(ansi.Strip(printed)) }

// about is the rest of a hit's heading.
func (o Style) about(h Hit, withTitle bool, now time.Time) []string {
	d, p := h.Document, h.Passage
	who := string(p.Speaker)
	switch {
	case h.Follows:
		who += ", in reply"
	case d.Kind == Handoff:
		who = Handoff
	case d.Kind != Conversation:
		who = d.Kind + " handover"
	}
	if d.Replaced {
		who += " (replaced by an edit)"
	}
	about := []string{who, date(p.Time, now.Location(), time.DateOnly), p.Branch}
	if h.Repeats > 0 {
		about = append(about, text.Count(h.Repeats, "repeat", "repeats"))
	}
	if o.Projects && d.Project != "" {
		about = append(about, filepath.Base(d.Project))
	}
	if withTitle {
		about = append(about, d.Agent, text.Clip(d.Title, 60))
	}
	return about
}

func date(t time.Time, zone *time.Location, layout string) string {
	if t.IsZero() {
		return ""
	}
	return t.In(zone).Format(layout)
}

// block prints a heading and its text. The text is indented, so that nothing in it can pass for a heading.
func (o Style) block(ref Ref, about []string, said string, matches []Range) string {
	line := func(s string) string { return text.OneLine(text.Printable(s)) }
	about = slices.DeleteFunc(about, func(s string) bool { return s == "" })
	heading := strings.TrimSpace(o.paint(line(ref.String()), color.FgCyan) + "  " + o.paint(line(strings.Join(about, " · ")), color.Faint))
	var body, out strings.Builder
	at := 0
	for _, m := range matches {
		if o.Colour {
			body.WriteString(text.Printable(said[at:m.Start]) + o.paint(text.Printable(said[m.Start:m.End]), color.Bold, color.FgYellow))
			at = m.End
		}
	}
	body.WriteString(text.Printable(said[at:]))
	if o.Width > 0 { // its end is the title, which can be spared
		heading = ansi.Truncate(heading, o.Width, "…")
	}
	out.WriteString(heading + "\n")
	for row := range strings.Lines(ansi.Wrap(strings.Trim(body.String(), "\n"), o.Width-2, "")) {
		out.WriteString(strings.TrimRight("  "+row, " \n") + "\n")
	}
	return out.String() + "\n"
}

// Excerpt is one line of the passage, around its longest match.
func (h Hit) Excerpt() string {
	said := h.Passage.Text
	if len(h.Matches) == 0 {
		return text.Clip(text.OneLine(said), 120)
	}
	m := slices.MaxFunc(h.Matches, func(a, b Range) int { return (a.End - a.Start) - (b.End - b.Start) })
	return text.NewPhrase(said[m.Start:m.End]).Excerpt(said)
}
