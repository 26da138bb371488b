package brief

import (
	"slices"
	"strconv"
	"strings"

	"takeover/internal/prose"
	"takeover/internal/text"
)

const (
	latestHeading = "### Latest request"
	skipped       = "…"
)

// render writes the sentences of one part in order. Each message begins a line with its speaker,
// and its other lines are indented, so that no quoted text can pass for a speaker or a heading.
func (d *dialogue) render(p part) string {
	var out strings.Builder
	latest, turn := d.request.prompt, -1
	var previous *message
	for _, m := range d.messages {
		if !slices.ContainsFunc(m.quotes, func(q *quote) bool { return q.part&p != 0 }) {
			continue
		}
		number := ""
		if m.turn != turn && len(d.turns) > 1 {
			number = "[" + strconv.Itoa(m.turn+1) + "] "
		}
		switch {
		case m.event == latest && p == firstPart && m.at >= d.since && m.label == "User":
			out.WriteString("\n\n" + latestHeading + "\n> ")
			m.render(&out, p)
			continue // the next speaker bears the turn's number
		case m.turn == turn && m.label == modelLabel && previous.label == modelLabel && !previous.Final:
			out.WriteString("\n  ")
		default:
			out.WriteString("\n" + number + m.label + ": ")
		}
		m.render(&out, p)
		previous, turn = m, m.turn
	}
	return strings.TrimLeft(out.String(), "\n")
}

func (m *message) render(out *strings.Builder, p part) {
	var previous *quote
	for _, q := range m.quotes {
		if q.part&p == 0 {
			continue
		}
		switch {
		case previous == nil && q.index > 0:
			out.WriteString(skipped + " ")
		case previous == nil:
		default:
			if previous.index+1 < q.index {
				out.WriteString(" " + skipped)
			}
			if previous.Line == q.Line {
				out.WriteString(" ")
			} else {
				out.WriteString("\n  ")
			}
		}
		out.WriteString(q.shown())
		previous = q
	}
	if previous.index+1 < len(m.quotes) {
		out.WriteString(" " + skipped)
	}
}

func (q *quote) shown() string {
	switch {
	case q.Marker != "":
		return q.Marker + " " + q.Text
	case q.Kind == prose.Code, text.HasAnyPrefix(q.Text, "# ", "##", "---", "==="), q.Text == "#":
		return code(q.Text)
	case q.Kind == prose.Heading && !text.HasAnySuffix(q.Text, ":", ".", "?", "：", "。"):
		return q.Text + ":"
	case q.Quoted && q.beginsLine():
		return "> " + q.Text
	}
	return q.Text
}
