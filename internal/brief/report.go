package brief

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"

	"takeover/internal/handover"
	"takeover/internal/text"
)

const (
	ruleWidth    = 80
	minWrapWidth = 20
)

// Report is the whole entry as a person reads it: a banner, the coloured body,
// and a count of what needs attention. state says whether it has been read.
func (b Brief) Report(now time.Time, style Style, state string) string {
	var out strings.Builder
	write := func(line string, attributes ...color.Attribute) {
		for _, row := range wrap(line, style.Width) {
			out.WriteString(style.paint(row, attributes...) + "\n")
		}
	}
	width := ruleWidth
	if style.Width > 0 {
		width = min(width, style.Width)
	}
	write(strings.Repeat("═", width), color.FgCyan)
	write("📋 "+b.Title(), color.Bold)
	write("   " + b.ID + " · " + state + " · " + b.Origin(now))
	if details := b.details(); details != "" {
		write("   "+details, color.Faint)
	}
	if b.Drift.Summary() != "" {
		write("   "+b.Drift.describe(), color.FgYellow)
	}
	write(strings.Repeat("═", width), color.FgCyan)

	body := joined(b.Body, titled(afterHeading, b.After), b.More)
	out.WriteString(Render(body, style))

	write(strings.Repeat("─", width), color.FgCyan)
	tally := handover.TallyOf(handover.Lines(body))
	if tally.Critical > 0 {
		write(text.Count(tally.Critical, "critical item", "critical items"), color.Bold, color.FgRed)
	}
	if tally.Unresolved > 0 {
		write(text.Count(tally.Unresolved, "unresolved issue", "unresolved issues"), color.FgYellow)
	}
	if b.Secrets > 0 {
		write(Redacted(b.Secrets))
	}
	return out.String()
}

func (b Brief) details() string {
	var details []string
	if !b.Created.IsZero() {
		details = append(details, b.Created.Local().Format("2006-01-02 15:04"))
	}
	if b.SessionID != "" {
		details = append(details, "session "+label(b.SessionID))
	}
	return strings.Join(details, " · ")
}

// wrap breaks a line to width columns, hanging the rest under its text.
func wrap(line string, width int) []string {
	if width <= 0 || ansi.StringWidth(line) <= width {
		return []string{line}
	}
	indent := len(line) - len(strings.TrimLeft(line, " "))
	if marker, _, found := strings.Cut(line[indent:], " "); found && len(marker) <= 3 && strings.Trim(marker, "-*+>0123456789.") == "" {
		indent += len(marker) + 1
	}
	if width-indent < minWrapWidth {
		indent = 0
	}
	rows := strings.Split(ansi.Wrap(line[indent:], width-indent, "、。"), "\n")
	for i, row := range rows {
		if rows[i] = strings.Repeat(" ", indent) + row; i == 0 {
			rows[i] = line[:indent] + row
		}
	}
	return rows
}
