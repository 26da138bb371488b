package cli

import (
	"slices"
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

// wrapAtSpaces keeps paths and flags whole for copying, where ansi.Wrap breaks at a hyphen. A pipe has no width.
func wrapAtSpaces(s string, width int) string {
	if width <= 0 {
		return s
	}
	lines := strings.Split(s, "\n")
	for n, line := range lines {
		words := strings.Split(line, " ")
		used := ansi.StringWidth(words[0])
		for i := 1; i < len(words); i++ {
			size := ansi.StringWidth(words[i])
			if used += 1 + size; used > width {
				words[i], used = "\n"+words[i], size
			} else {
				words[i] = " " + words[i]
			}
		}
		lines[n] = strings.Join(words, "")
	}
	return strings.Join(lines, "\n")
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

func (a *app) printColumns(rows [][]string) error {
	_, err := a.stdout.WriteString(columns(rows, a.width()))
	return err
}

const columnGap = 2

// columns aligns cells that are already safe by what a terminal draws, which
// text/tabwriter cannot for colour or Japanese.
func columns(rows [][]string, screen int) string {
	widths := columnWidths(rows, screen)
	var out strings.Builder
	for n, row := range rows {
		var line string
		for i, width := range widths {
			fitted := clipRow(row[i], width)
			if line += fitted; i < len(widths)-1 {
				line += strings.Repeat(" ", width+columnGap-ansi.StringWidth(fitted))
			}
		}
		if n == 0 {
			line = paint(line, color.Faint)
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

// columnWidths fits the columns to the screen: the last gives way first, and then
// the widest. The first stays whole, since it holds what a person types next.
func columnWidths(rows [][]string, screen int) []int {
	const narrowestLast, narrowest = 20, 8
	widths := make([]int, len(rows[0]))
	last := len(widths) - 1
	over := columnGap*last - screen
	for i := range widths {
		for _, row := range rows {
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
		over += widths[i]
	}
	for ; screen > 0 && over > 0; over-- {
		widest := 1 + slices.Index(widths[1:], slices.Max(widths[1:]))
		switch {
		case widths[last] > narrowestLast:
			widths[last]--
		case widths[widest] > narrowest:
			widths[widest]--
		}
	}
	return widths
}
