package handover

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"takeover/internal/text"
)

// Heading begins a handover.
const Heading = "# Session Handover"

// The ten sections of an entry, in order.
const (
	SectionEnvironment = "Environment & Setup"
	SectionSummary     = "Session Summary"
	SectionTasks       = "Current Tasks"
	SectionFiles       = "Files Modified/Reviewed"
	SectionCommands    = "Commands Executed"
	SectionContext     = "Technical Context"
	SectionUnresolved  = "Unresolved Issues"
	SectionDiscoveries = "Important Discoveries"
	SectionPriorities  = "Next Session Priorities"
	SectionNotes       = "Additional Notes"
)

// Sections lists the sections in order.
var Sections = [...]string{
	SectionEnvironment, SectionSummary, SectionTasks, SectionFiles, SectionCommands,
	SectionContext, SectionUnresolved, SectionDiscoveries, SectionPriorities, SectionNotes,
}

// Priority is the mark that a line carries, or "" for none.
type Priority string

// The priorities, most urgent first.
const (
	Critical  Priority = "🔴"
	Important Priority = "🟡"
	Info      Priority = "🟢"
	Reference Priority = "🔵"
)

// PriorityOf returns the most urgent mark anywhere in line.
func PriorityOf(line string) Priority {
	for _, priority := range [...]Priority{Critical, Important, Info, Reference} {
		if strings.Contains(line, string(priority)) {
			return priority
		}
	}
	return ""
}

// Line is one line of a body, with what surrounds it.
type Line struct {
	Text    string
	Section string // the "##" heading above, spelt as in Sections if it is one of them
	Level   int    // of a heading; 0 for other lines
	Code    bool   // a fence, or a line between two
	Opens   string // on an opening fence, the line that closes it
	Closes  bool
}

// Priority returns the line's mark. Code carries none.
func (l Line) Priority() Priority {
	if l.Code {
		return ""
	}
	return PriorityOf(l.Text)
}

// maxLines bounds the memory that one body can take.
const maxLines = 200_000

// Lines splits a body into lines. Past maxLines, the last holds all the rest.
func Lines(body string) []Line {
	texts := strings.SplitN(body, "\n", min(strings.Count(body, "\n")+1, maxLines))
	lines := make([]Line, 0, len(texts))
	var open fence
	section := ""
	for _, raw := range texts {
		line := Line{Text: raw}
		switch found := fenceIn(raw); {
		case open.length > 0:
			if line.Code, line.Closes = true, found.closes(open); line.Closes {
				open = fence{}
			}
		case found.length > 0:
			open = found
			line.Code, line.Opens = true, raw[:strings.IndexByte(raw, found.char)+found.length]
		default:
			if line.Level = headingLevel(raw); line.Level == 2 {
				section = sectionNamed(raw[2:])
			}
		}
		line.Section = section
		lines = append(lines, line)
	}
	return lines
}

func headingLevel(line string) int {
	level := len(line) - len(strings.TrimLeft(line, "#"))
	if next, _ := utf8.DecodeRuneInString(line[level:]); level > 6 || next == '\n' || !unicode.IsSpace(next) {
		return 0
	}
	return level
}

// sectionNamed sees through numbers, emoji and letter case around a known name.
func sectionNamed(heading string) string {
	heading = text.OneLine(heading)
	if slices.Contains(Sections[:], heading) {
		return heading
	}
	lower := strings.ToLower(heading)
	for _, section := range Sections {
		if strings.Contains(lower, strings.ToLower(section)) {
			return section
		}
	}
	return heading
}

// Tally counts what a reader should not miss.
type Tally struct {
	Critical   int
	Unresolved int
}

// TallyOf counts the critical lines and the items under Unresolved Issues.
func TallyOf(lines []Line) Tally {
	var tally Tally
	for _, line := range lines {
		if line.Priority() == Critical {
			tally.Critical++
		}
		if line.Section == SectionUnresolved && line.Level == 0 && !line.Code && isItem(line.Text) {
			tally.Unresolved++
		}
	}
	return tally
}

func isItem(line string) bool {
	switch strings.ToLower(strings.Trim(line, "-*_+()。. \t")) {
	case "", "none", "n/a", "nothing", "なし", "特になし":
		return false
	}
	return line[0] != ' ' && line[0] != '\t'
}

// CountCritical counts the critical lines of a body.
func CountCritical(body string) int {
	if !strings.Contains(body, string(Critical)) {
		return 0
	}
	return TallyOf(Lines(body)).Critical
}
