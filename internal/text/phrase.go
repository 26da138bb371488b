package text

import (
	"strings"
	"unicode/utf8"
)

// excerptBytes is how much of the line is kept on each side of a match.
const excerptBytes = 60

// Phrase is text to search for, whatever its letter case.
type Phrase struct {
	lower string
	// English and Japanese need no Unicode tables, which are ten times slower.
	onlyASCIICase bool
}

// NewPhrase prepares a search for s.
func NewPhrase(s string) Phrase {
	lower := strings.ToLower(s)
	return Phrase{lower, lower == lowerASCII(strings.ToUpper(s))}
}

// Excerpt returns one line around the first place where s holds the phrase, or "" if it does not.
func (p Phrase) Excerpt(s string) string {
	start, end := p.Find(s)
	if start < 0 || s == "" {
		return ""
	}
	before := s[max(0, start-excerptBytes):start]
	after, _, _ := strings.Cut(s[end:min(len(s), end+excerptBytes)], "\n")
	line := OneLine(strings.ToValidUTF8(before[strings.LastIndexByte(before, '\n')+1:]+s[start:end]+after, ""))
	if line == "" {
		return " "
	}
	return line
}

// Find returns the first place where s holds the phrase, or -1 twice.
func (p Phrase) Find(s string) (start, end int) {
	if start = p.index(s); start < 0 {
		return -1, -1
	}
	end = start
	for range utf8.RuneCountInString(p.lower) {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	return start, end
}

func (p Phrase) index(s string) int {
	if p.onlyASCIICase {
		return strings.Index(lowerASCII(s), p.lower)
	}
	folded := strings.ToLower(s)
	at := strings.Index(folded, p.lower)
	if at < 0 {
		return -1
	}
	// Lowering keeps the number of characters, but not of bytes.
	start := 0
	for range utf8.RuneCountInString(folded[:at]) {
		_, size := utf8.DecodeRuneInString(s[start:])
		start += size
	}
	return start
}

func lowerASCII(s string) string {
	lowered := []byte(s)
	for i, c := range lowered {
		if c-'A' < 26 {
			lowered[i] = c + 'a' - 'A'
		}
	}
	return string(lowered)
}
