package handover

import (
	"strings"

	"takeover/internal/text"
)

const (
	maxClosingLines    = 4
	maxClosingUnits    = 400 // of one line
	maxPleasantryUnits = 16  // "That is all."
)

// withoutClosing drops the last sentences while they speak to the user, not to the next session.
func withoutClosing(lines []Line) []Line {
	lines = withoutBlankEnd(lines)
	for range maxClosingLines {
		last := len(lines) - 1
		if last == 0 || !isProse(lines[last]) || text.Units(lines[last].Text) > maxClosingUnits {
			break
		}
		kept, found := cutClosing(lines[last].Text)
		above := withoutBlankEnd(lines[:last])
		switch underHeading := above[len(above)-1].Level > 0; {
		case !found || underHeading && kept == "": // there, a question is the section's content
			return lines
		case underHeading || text.Units(kept) > maxPleasantryUnits && !handoverWord().MatchString(kept):
			lines[last].Text = kept
			return lines
		}
		lines = above
	}
	return lines
}

// cutClosing returns the sentences of line before its closing remark. It goes by
// wording, since a bare question may be one that the work has left open.
func cutClosing(line string) (kept string, found bool) {
	start := 0
	for _, gap := range append(sentenceEnd().FindAllStringIndex(line, -1), []int{len(line), len(line)}) {
		sentence := strings.TrimSpace(line[start:gap[1]])
		if closingOffer().MatchString(sentence) || isQuestion(sentence) && closingQuestion().MatchString(sentence) {
			return strings.TrimSpace(line[:start]), true
		}
		start = gap[1]
	}
	return line, false
}

func withoutBlankEnd(lines []Line) []Line {
	end := len(lines)
	for end > 1 && !lines[end-1].Code && (strings.TrimSpace(lines[end-1].Text) == "" || isRule(lines[end-1].Text)) {
		end--
	}
	return lines[:end]
}

func isProse(line Line) bool {
	words := line.Text
	return !line.Code && line.Level == 0 && strings.TrimSpace(words) != "" && !strings.ContainsRune(" \t|>", rune(words[0])) &&
		!listItem().MatchString(words) && line.Priority() == ""
}

func isQuestion(words string) bool {
	return text.HasAnySuffix(strings.TrimRight(words, "*_) "), "?", "？", "؟", "か。")
}

func endsByAsking(lines []Line) bool {
	last := lines[len(lines)-1]
	return isProse(last) && isQuestion(last.Text)
}
