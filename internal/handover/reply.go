package handover

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"takeover/internal/text"
)

const (
	maxPreambleLines = 6   // above a handover that nobody asked for by command
	maxClosingUnits  = 400 // of one closing paragraph
)

// FromReply finds the handover in a model's reply, without its preamble, a fence
// around it or a closing remark. The body begins with a first-level heading.
//
// Any reply counts if it is a handover under our heading. One that was asked for
// may have another heading or none, but must still have the shape of a handover.
func FromReply(reply string, asked bool) (body string, ok bool) {
	if !asked && !strings.Contains(strings.ToLower(reply), "handover") {
		return "", false
	}
	lines := Lines(tidy(reply))
	start := slices.IndexFunc(lines, func(l Line) bool { return !l.Code && isOurTitle(l.Text, asked) })
	if inner, found := fencedHandover(lines, asked); found && (start < 0 || lines[0].Code) {
		lines, start = inner, 0
	} else if start >= 0 && !asked && !isPreamble(lines[:start]) {
		return "", false
	}
	ours := start >= 0 && isOurTitle(lines[start].Text, asked)
	if start < 0 && asked {
		start = slices.IndexFunc(lines, func(l Line) bool { return !l.Code && headingText(l.Text) != "" })
	}
	if start < 0 {
		return "", false
	}
	lines = withoutClosing(lines[start:])
	if !hasContent(lines, ours, asked) {
		return "", false
	}
	return titleLine(lines[0].Text) + joinLines(lines[1:]), true
}

// headingText returns the words of a heading, or of a bold line that stands for one.
func headingText(line string) string {
	line = strings.TrimSpace(line)
	for _, bold := range []string{"**", "__"} {
		if strings.HasPrefix(line, bold) && strings.HasSuffix(strings.TrimRight(line, ":："), bold) && strings.Count(line, bold) == 2 {
			return strings.TrimSpace(strings.ReplaceAll(line, bold, ""))
		}
	}
	if level := headingLevel(line); level > 0 {
		return strings.TrimSpace(strings.ReplaceAll(line[level:], "**", ""))
	}
	return ""
}

// isOurTitle tells "# Session Handover - Coupons" from "# Session Handover Format".
func isOurTitle(line string, asked bool) bool {
	if asked && (headingText(line) != "" || strings.HasPrefix(line, "**")) {
		line = "# " + strings.ReplaceAll(strings.TrimLeft(line, "# "), "**", "")
	}
	rest, ok := cutHeading(line)
	return ok && (asked || rest == "" || strings.ContainsRune(titleSeparators+"(（|", []rune(rest)[0]))
}

// titleLine spells a reply's first heading as ours, so that Title finds the subject.
func titleLine(line string) string {
	words := headingText(line)
	if _, ok := cutHeading("# " + strings.ReplaceAll(line, "**", "")); ok && words == "" {
		words = strings.ReplaceAll(line, "**", "") // only the first words were bold
	}
	if _, ok := cutHeading("# " + words); ok {
		return "# " + words
	}
	if slices.Contains(Sections[:], sectionNamed(words)) {
		return Heading + "\n\n" + line
	}
	if at := subjectSeparator().FindStringIndex(words); at != nil && handoverWord().MatchString(words[:at[0]]) {
		words = words[at[1]:]
	}
	return Heading + " - " + words
}

// fencedHandover returns the inside of a fence that wraps the whole handover.
func fencedHandover(lines []Line, asked bool) ([]Line, bool) {
	open := slices.IndexFunc(lines, func(l Line) bool { return l.Opens != "" })
	if open < 0 || !isPreamble(lines[:open]) || slices.ContainsFunc(lines[:open], func(l Line) bool { return l.Level > 0 }) {
		return nil, false
	}
	// Models nest fences of one length, so the wrapper ends where the inner ones pair up.
	wrapper, rest := fenceIn(lines[open].Text), lines[open+1:]
	end, unpaired := len(rest), false
	for i, line := range rest {
		if found := fenceIn(line.Text); found.matches(wrapper) {
			if unpaired = !unpaired; unpaired && !found.labeled {
				end = i
			} else {
				end = len(rest)
			}
		}
	}
	inner := Lines(tidy(joinLines(rest[:end])))
	if asked {
		title := slices.IndexFunc(inner, func(l Line) bool { return !l.Code && headingText(l.Text) != "" })
		label := strings.ToLower(strings.Trim(lines[open].Text, "`~ \t"))
		if title < 0 || !slices.Contains([]string{"", "md", "markdown", "text"}, label) {
			return nil, false
		}
		return Lines(joinLines(slices.Concat(inner[title:], rest[min(end+1, len(rest)):]))[1:]), true
	}
	// Unasked, a fence is a quotation unless it is all there is.
	return inner, open == 0 && end >= len(rest)-1 && isOurTitle(inner[0].Text, false)
}

// isPreamble reports whether lines only lead up to a handover, and do not present it as a sample.
func isPreamble(lines []Line) bool {
	count := 0
	for _, line := range lines {
		if strings.TrimSpace(line.Text) != "" {
			count++
		}
	}
	return count <= maxPreambleLines && !quotingWords().MatchString(joinLines(lines))
}

// hasContent tells a handover from a question, a refusal, an error or a blank form under a heading.
func hasContent(lines []Line, ours, asked bool) bool {
	var sections, known, statements, questions, blanks, items int
	for i, line := range lines {
		words := strings.TrimSpace(line.Text)
		switch heading := headingText(words); {
		case !line.Code && heading != "":
			if slices.Contains(Sections[:], sectionNamed(heading)) {
				known++
			}
			sections += min(i, 1)
		case i == 0 || words == "" || isRule(words):
		case blankField().MatchString(words):
			blanks++
		case isQuestion(words):
			questions++
		default:
			statements++
			if listItem().MatchString(words) {
				items++
			}
		}
	}
	switch {
	case statements == 0 || blanks > statements:
		return false
	case known > 0:
		return true
	case questions >= statements:
		return false
	case ours || asked && handoverWord().MatchString(lines[0].Text):
		return sections > 0 || items > 0 || asked && questions == 0 && !refusalWords().MatchString(joinLines(lines))
	}
	return sections >= 2 && questions == 0 && !refusalWords().MatchString(joinLines(lines[:min(len(lines), 4)])) ||
		sections > 0 && PriorityOf(joinLines(lines)) != ""
}

// withoutClosing drops the last paragraphs while they speak to the user, not to the next session.
func withoutClosing(lines []Line) []Line {
	for {
		end := len(lines)
		for end > 1 && !lines[end-1].Code && (strings.TrimSpace(lines[end-1].Text) == "" || isRule(lines[end-1].Text)) {
			end--
		}
		start := end
		for start > 1 && isProse(lines[start-1]) {
			start--
		}
		above := start - 1
		for above > 0 && strings.TrimSpace(lines[above].Text) == "" {
			above--
		}
		paragraph := joinLines(lines[start:end])
		// Right under its heading, a question is the section's content.
		if start == end || lines[above].Level > 0 || text.Units(paragraph) > maxClosingUnits || !isClosing(paragraph) {
			return lines[:end]
		}
		lines = lines[:start]
	}
}

func isProse(line Line) bool {
	words := line.Text
	return !line.Code && line.Level == 0 && strings.TrimSpace(words) != "" && !strings.ContainsRune(" \t|>", rune(words[0])) &&
		!isRule(words) && !listItem().MatchString(words) && line.Priority() == ""
}

func isQuestion(words string) bool {
	words = strings.TrimRight(words, "*_) \n")
	return slices.ContainsFunc([]string{"?", "？", "؟", "か。"}, func(mark string) bool { return strings.HasSuffix(words, mark) })
}

// isClosing goes by wording, since a bare question may be one that the work has left open.
func isClosing(paragraph string) bool {
	paragraph = strings.TrimSpace(paragraph)
	return closingOffer().MatchString(paragraph) || isQuestion(paragraph) && closingQuestion().MatchString(paragraph)
}

// joinLines puts a newline before each line.
func joinLines(lines []Line) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString("\n" + line.Text)
	}
	return out.String()
}

// pattern compiles on first use, and ignores letter case.
func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + strings.Join(alternatives, "|")) })
}
