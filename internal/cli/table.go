package cli

import (
	"bufio"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"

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

// printTable prints a heading row and rows of outside text, or whenEmpty if there are none.
func (a *app) printTable(rows [][]string, whenEmpty string) error {
	if len(rows) == 1 {
		a.note("%s", whenEmpty)
		return nil
	}
	for _, row := range rows {
		for i := range row {
			row[i] = cell(row[i])
		}
	}
	return a.printColumns(rows)
}

// printColumns aligns cells that are already safe by what a terminal draws, which
// text/tabwriter cannot for colour or Japanese. The last column is cut to fit.
func (a *app) printColumns(rows [][]string) error {
	const gap, narrowestLast = 2, 20
	widths := make([]int, len(rows[0])-1)
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], ansi.StringWidth(row[i])+gap)
		}
	}
	out, screen := bufio.NewWriter(a.stdout), a.width()
	for n, row := range rows {
		line, used := "", 0
		for i, width := range widths {
			line, used = line+row[i]+strings.Repeat(" ", width-ansi.StringWidth(row[i])), used+width
		}
		last := row[len(widths)]
		if screen > 0 {
			last = clipRow(last, max(screen-used, narrowestLast))
		}
		if line += last; n == 0 {
			line = paint(line, color.Faint)
		}
		_, _ = out.WriteString(line + "\n") // Flush reports the error
	}
	return out.Flush()
}
