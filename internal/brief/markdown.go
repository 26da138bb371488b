package brief

import (
	"strings"

	"github.com/fatih/color"

	"takeover/internal/handover"
	"takeover/internal/text"
)

// Render draws Markdown for the person, with priorities in colour.
func Render(markdown string, style Style) string {
	var out strings.Builder
	for _, line := range handover.Lines(strings.TrimRight(markdown, "\n")) {
		switch {
		case !line.Code:
			for _, row := range wrap(style.drawn(line), style.Width) {
				out.WriteString(style.paint(row, colourOf(line)...) + "\n")
			}
		case !style.Colour || line.Opens == "" && !line.Closes:
			out.WriteString(style.paint(line.Text, color.FgCyan) + "\n") // wrapping would break what people copy
		}
	}
	return out.String()
}

// drawn returns a line with its marks of headings, bold and code turned into what they stand for.
// Without colour the marks are all that shows them, so they stay.
func (s Style) drawn(line handover.Line) string {
	if !s.Colour {
		return line.Text
	}
	shown := line.Text
	if line.Level > 0 {
		shown = strings.TrimSpace(shown[line.Level:])
	}
	var codeStyle []color.Attribute
	if len(colourOf(line)) == 0 { // a second colour would end the line's own
		codeStyle = []color.Attribute{color.FgCyan}
	}
	var out strings.Builder
	bold := false
	write := func(span string, attributes ...color.Attribute) {
		if bold && line.Level == 0 {
			attributes = append(attributes, color.Bold)
		}
		out.WriteString(s.paint(span, attributes...))
	}
	for {
		start := strings.IndexAny(shown, "`*")
		if start < 0 {
			write(shown)
			return out.String()
		}
		write(shown[:start])
		rest := strings.TrimLeft(shown[start:], shown[start:start+1])
		mark := shown[start : len(shown)-len(rest)]
		switch span, after, closed := strings.Cut(rest, mark); {
		case mark[0] == '`' && closed:
			write(strings.TrimSpace(span), codeStyle...)
			rest = after
		case mark == "**" && (bold || closed && !text.HasAnyPrefix(span, " ", "/")):
			bold = !bold
		default:
			write(mark)
		}
		shown = rest
	}
}
