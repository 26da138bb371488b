package search

import (
	"strings"

	"takeover/internal/redact"
	"takeover/internal/text"
)

// passageBytes is long enough for a claim with its reason, and short enough to show several.
const passageBytes = 900

// FromText cuts a handover or a handoff into redacted passages. Joined, they are the whole text.
func FromText(markdown string) []Passage {
	markdown, _ = redact.Text(text.Printable(markdown))
	var passages []Passage
	line, part := 1, 0
	for _, piece := range split(markdown) {
		passages = append(passages, Passage{N: line, Part: part, Text: piece})
		if lines := strings.Count(piece, "\n"); lines > 0 {
			line, part = line+lines, 0
		} else {
			part++
		}
	}
	return passages
}

// split cuts s into pieces of at most passageBytes.
func split(s string) (pieces []string) {
	for len(s) > passageBytes {
		at := cutPoint(s)
		pieces, s = append(pieces, s[:at]), s[at:]
	}
	if s != "" {
		pieces = append(pieces, s)
	}
	return pieces
}

// cutPoint is the most natural place to end the first piece of a long s.
func cutPoint(s string) int {
	const least = passageBytes / 3
	window := s[least:min(passageBytes, len(s)-least/2)]
	if at := strings.LastIndex(window, "\n#"); at >= 0 {
		return least + at + 1
	}
	for _, gap := range []string{"\n\n", "\n", ". ", "。", " ", "、", ",", "/"} {
		if at := strings.LastIndex(window, gap); at >= 0 {
			return least + at + len(gap)
		}
	}
	return least + len(text.Prefix(s[least:], len(window)))
}
