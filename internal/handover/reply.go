package handover

import (
	"slices"
	"strings"
)

const maxPreambleLines = 6 // above a handover that nobody asked for by command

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
	if start >= 0 && !asked && !isPreamble(lines[:start]) {
		return "", false
	}
	if start < 0 {
		if inner, found := fencedHandover(lines, asked); found {
			lines, start = inner, 0
		} else if asked {
			lines, start = fromFirstHeading(lines), 0
		}
	}
	if start < 0 || len(lines) == 0 {
		return "", false
	}
	if lines = withoutClosing(lines[start:]); !hasContent(lines, asked) {
		return "", false
	}
	return titleLine(lines[0].Text) + joinLines(lines[1:]), true
}

// fromFirstHeading drops the preamble of a reply that lacks our heading. Where
// sections begin with no title at all, more than a line above them is content.
func fromFirstHeading(lines []Line) []Line {
	start := slices.IndexFunc(lines, func(l Line) bool {
		words := headingText(l.Text)
		return !l.Code && words != "" && (l.Level > 0 || !strings.HasSuffix(words, ":") || isSection(words))
	})
	switch {
	case start < 0:
		return nil
	case !isSection(headingText(lines[start].Text)):
		return lines[start:]
	}
	above := tidy(joinLines(lines[:start]))
	if !strings.Contains(above, "\n") && (len(strings.Fields(above)) < 3 || strings.HasSuffix(above, ":") || handoverWord().MatchString(above)) {
		lines = lines[start:]
	}
	return Lines(Heading + "\n" + joinLines(lines))
}

func isSection(heading string) bool { return slices.Contains(Sections[:], sectionNamed(heading)) }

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
	marked := headingText(line) != "" || strings.HasPrefix(line, "**")
	if asked {
		line = "# " + strings.ReplaceAll(strings.TrimLeft(line, "# "), "**", "")
	}
	rest, ok := cutHeading(line)
	return ok && (asked && marked || rest == "" || strings.HasPrefix(rest, "for ") || strings.ContainsRune(titleSeparators+"(（|", []rune(rest)[0]))
}

// titleLine spells a reply's first heading as ours, so that Title finds the subject.
func titleLine(line string) string {
	words := headingText(line)
	if _, ok := cutHeading("# " + strings.ReplaceAll(line, "**", "")); ok && words == "" {
		words = strings.ReplaceAll(line, "**", "") // it was bold in part, or not at all
	}
	if _, ok := cutHeading("# " + words); ok {
		return "# " + words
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
		titled := fromFirstHeading(inner)
		label := strings.ToLower(strings.Trim(lines[open].Text, "`~ \t"))
		if titled == nil || !slices.Contains([]string{"", "md", "markdown", "text"}, label) {
			return nil, false
		}
		return Lines(joinLines(slices.Concat(titled, rest[min(end+1, len(rest)):]))[1:]), true
	}
	// Unasked, a fence is a quotation unless it is all there is, or is presented as the handover.
	presented := open == 0 && end >= len(rest)-1 || isDelivery(lines[:open]) && handoverWord().MatchString(joinLines(lines[:open]))
	return inner, presented && isOurTitle(inner[0].Text, false)
}

// isPreamble reports whether lines only lead up to a handover, and do not present it as a sample.
func isPreamble(lines []Line) bool {
	count := 0
	for _, line := range lines {
		if strings.TrimSpace(line.Text) != "" {
			count++
		}
	}
	return count <= maxPreambleLines && (!quotingWords().MatchString(joinLines(lines)) || isDelivery(lines))
}

func isDelivery(preamble []Line) bool { return deliveringWords().MatchString(joinLines(preamble)) }

// hasContent tells a handover from a question, a refusal, an error or a blank form under a heading.
func hasContent(lines []Line, asked bool) bool {
	var sections, known, statements, questions, blanks, items int
	for i, line := range lines {
		words := strings.TrimSpace(line.Text)
		switch heading := headingText(words); {
		case !line.Code && heading != "":
			if isSection(heading) {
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
	case len(lines) == 1: // a subject alone is little, but it is what was asked for
		subject, ours := cutHeading(lines[0].Text)
		return asked && ours && subject != ""
	case statements == 0 || blanks > statements:
		return false
	case known > 0:
		return true
	case questions >= statements:
		return false
	case isOurTitle(lines[0].Text, asked) || asked && handoverWord().MatchString(lines[0].Text):
		return sections > 0 || items > 0 || (asked || lines[0].Level == 1) && questions == 0 && !refusalWords().MatchString(joinLines(lines))
	}
	return sections >= 2 && !endsByAsking(lines) && !refusalWords().MatchString(joinLines(lines[:min(len(lines), 4)])) ||
		sections > 0 && PriorityOf(joinLines(lines)) != ""
}

// joinLines puts a newline before each line.
func joinLines(lines []Line) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString("\n" + line.Text)
	}
	return out.String()
}
