package cli

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"takeover/internal/text"
)

// cell makes outside text safe for one line of a terminal.
func cell(s string) string { return text.OneLine(text.Printable(s)) }

// clipRow fits a row to a terminal of width columns; 0 is a pipe.
func clipRow(row string, width int) string {
	if width <= 0 {
		return row
	}
	return ansi.Truncate(row, width, "…")
}

// printColumns aligns by what a terminal draws, which text/tabwriter cannot for colour or Japanese.
func (a *app) printColumns(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		a.printf("%s\n", strings.TrimRight(line.String(), " "))
	}
}
