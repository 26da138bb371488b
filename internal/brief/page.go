package brief

import (
	"strings"

	"takeover/internal/handover"
)

// Render draws Markdown for the person, as Report draws an entry's text.
func Render(markdown string, style Style) string {
	var out strings.Builder
	for _, line := range handover.Lines(strings.TrimRight(markdown, "\n")) {
		for _, row := range wrap(line.Text, style.Width) {
			out.WriteString(style.paint(row, colourOf(line)...) + "\n")
		}
	}
	return out.String()
}
