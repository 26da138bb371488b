// Package prose takes Markdown in any script apart into sentences and words.
//
// It also weighs a prompt by its wording. It knows no grammar, and its work is linear in the text.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind says what sort of line a Sentence comes from.
type Kind int

// The kinds. Only Text is split; each of the others is a whole line.
const (
	Text    Kind = iota // of a paragraph or a list item
	Heading             // "## Cause", or a line that is all bold
	Row                 // of a table, with its bars
	Code                // between fences
	Noise               // output, a trace or code, pasted without fences
)

// Sentence is a sentence, or a line that has none.
type Sentence struct {
	Text   string // as written, without the marks that begin its line
	Kind   Kind
	Line   int    // counts from 0; the sentences of one line share it
	Marker string // "-" or "2." on the first sentence of a list item
	Indent int    // of its line, in bytes
	Quoted bool   // its line begins with ">"
}

// Sentences splits text, leaving out blank lines, rules and fences.
func Sentences(text string) []Sentence {
	out := make([]Sentence, 0, len(text)/64+1)
	fence, number := "", -1
	for raw := range strings.Lines(text) {
		number++
		line := strings.TrimSpace(raw)
		s := Sentence{Line: number, Indent: len(raw) - len(strings.TrimLeft(raw, " \t"))}
		switch mark := fenceOf(line); {
		case fence != "" && mark == line && strings.HasPrefix(mark, fence):
			fence = ""
		case fence == "" && mark != "":
			fence = mark
		case fence != "" && line != "":
			s.Text, s.Kind = line, Code
			out = append(out, s)
		case strings.ContainsFunc(line, isInWord):
			out = appendLine(out, s, line)
		}
	}
	return out
}

func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if strings.Contains(rest, line[:3]) {
		return ""
	}
	return line[:len(line)-len(rest)]
}

func appendLine(out []Sentence, s Sentence, line string) []Sentence {
	if s.Quoted = line[0] == '>'; s.Quoted {
		line = strings.TrimLeft(line, "> \t")
	}
	s.Marker, s.Text = cutMarker(line)
	title, isTitle := titleOf(line)
	switch {
	case isTitle:
		s.Text, s.Kind = title, Heading
	case line[0] == '|' && strings.Count(line, "|") > 1:
		s.Kind = Row
	case isNoise(s.Text), len(out) > 0 && continuesNoise(out[len(out)-1], s):
		s.Kind = Noise
	default:
		for rest := s.Text; rest != ""; s.Marker = "" {
			end := sentenceEnd(rest)
			s.Text, rest = rest[:end], strings.TrimSpace(rest[end:])
			out = append(out, s)
		}
		return out
	}
	return append(out, s)
}

func cutMarker(line string) (marker, rest string) {
	const longest = 4
	if rest, found := strings.CutPrefix(line, "・"); found {
		return "-", strings.TrimSpace(rest)
	}
	space := strings.IndexByte(line[:min(len(line), longest+1)], ' ')
	if space < 0 {
		return "", line
	}
	marker, rest = line[:space], strings.TrimSpace(line[space:])
	switch after := strings.TrimLeft(marker, "0123456789"); {
	case marker == "-", marker == "*", marker == "+", marker == "•":
		return "-", rest
	case after != marker && (after == "." || after == ")"):
		return marker, rest
	}
	return "", line
}

func titleOf(line string) (title string, ok bool) {
	if rest := strings.TrimLeft(line, "#"); rest != line && strings.HasPrefix(rest, " ") {
		return strings.TrimSpace(rest), true
	}
	const longest = 100
	if rest, bold := strings.CutPrefix(line, "**"); bold && len(line) <= longest {
		title, rest, closed := strings.Cut(rest, "**")
		return title, closed && title != "" && (rest == "" || rest == ":")
	}
	return "", false
}

// sentenceEnd returns the length of the first sentence of a line. A stop within code or brackets ends none.
func sentenceEnd(line string) int {
	const longestAside = 300 // an opening bracket this far back was never closed
	inCode, opened := false, -1
	for i, r := range line {
		switch r {
		case '`':
			inCode = !inCode && strings.IndexByte(line[i+1:], '`') >= 0
		case '(', '（', '「':
			opened = i
		case ')', '）', '」':
			opened = -1
		case '.', '!', '?', '。', '！', '？', '।', '؟':
			if inCode || opened >= 0 && i-opened < longestAside {
				continue
			}
			rest := strings.TrimLeft(line[i+utf8.RuneLen(r):], `*_"'”’`)
			if r >= utf8.RuneSelf || strings.HasPrefix(rest, " ") && (r != '.' || !isAbbreviation(line[:i])) {
				return len(line) - len(rest)
			}
		}
	}
	return len(line)
}

// isAbbreviation reports whether a full stop after s belongs to its last word.
func isAbbreviation(s string) bool {
	word := strings.TrimLeft(s[strings.LastIndexByte(s, ' ')+1:], "(*_")
	switch word {
	case "", "e.g", "E.g", "i.e", "vs", "cf", "etc", "approx", "incl", "z.B", "Dr", "Mr", "Ms":
		return true
	}
	isLabel := len(word) <= 2 && !strings.Contains(s, " ") && !unicode.IsLower(rune(word[len(word)-1])) // "**2. Cache it**"
	return isLabel || strings.HasSuffix(word, ".")
}
