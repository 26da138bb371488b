package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"takeover/internal/prose"
)

const (
	maxTermBytes = 80      // a longer word is found by its beginning
	maxKnown     = 100_000 // words whose terms are remembered
)

// token is a term, and where in a text it came from.
type token struct {
	term string
	Range
	// extra marks a second reading of the same text: an identifier whole, beside its parts.
	extra bool
}

// analyser turns text into terms. It remembers words, as stemming is the slow part.
type analyser struct {
	known map[string][]token
}

// tokens appends those of s to list.
func (a *analyser) tokens(list []token, s string) []token {
	for start, end := range words(s) {
		for _, t := range a.word(s[start:end]) {
			list = append(list, token{t.term, Range{start + t.Start, start + t.End}, t.extra})
		}
	}
	return list
}

func (a *analyser) word(w string) []token {
	if first, _ := utf8.DecodeRuneInString(w); unspaced(first) {
		return pairs(w)
	}
	tokens, known := a.known[w]
	if !known {
		if a.known == nil || len(a.known) >= maxKnown {
			a.known = map[string][]token{}
		}
		w = strings.Clone(w) // or the table would keep every text alive
		tokens = identifier(w)
		a.known[w] = tokens
	}
	return tokens
}

type class int

const (
	gap class = iota
	spaced
	joined
)

// unspaced reports whether r is of a script whose words are not set apart by spaces.
func unspaced(r rune) bool {
	return r >= 0xE00 && (r == 'ー' || r == 'ｰ' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer))
}

func isDigit(c byte) bool { return c-'0' < 10 }

// classAt returns the class and size of the character at s[i], which follows one of class before.
func classAt(s string, i int, before class) (class, int) {
	switch c := s[i]; {
	case c|0x20-'a' < 26 || isDigit(c) || c == '_':
		return spaced, 1
	case c == '.' && i > 0 && i+1 < len(s) && isDigit(s[i-1]) && isDigit(s[i+1]): // a version is one word
		return spaced, 1
	case c < utf8.RuneSelf:
		return gap, 1
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	switch {
	case unicode.IsMark(r):
		return before, size
	case !unicode.IsLetter(r) && !unicode.IsNumber(r):
		return gap, size
	case unspaced(r):
		return joined, size
	}
	return spaced, size
}

// words yields the start and end of each word, identifier, or run of an unspaced script.
func words(s string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start, current := 0, gap
		for i := 0; i < len(s); {
			next, size := classAt(s, i, current)
			if next != current {
				if current != gap && !yield(start, i) {
					return
				}
				start, current = i, next
			}
			i += size
		}
		if current != gap {
			yield(start, len(s))
		}
	}
}

// pairs reads unspaced text as overlapping pairs of characters. The last stands alone too, so that each begins a term.
func pairs(run string) (tokens []token) {
	start := 0
	for middle := norm.NFKC.NextBoundaryInString(run, true); middle < len(run); {
		end := middle + norm.NFKC.NextBoundaryInString(run[middle:], true)
		tokens = append(tokens, token{term: fold(run[start:end]), Range: Range{start, end}})
		start, middle = middle, end
	}
	return append(tokens, token{fold(run[start:]), Range{start, len(run)}, start > 0})
}

// identifier gives the terms of a word's camelCase and snake_case parts, then of the whole.
func identifier(w string) (tokens []token) {
	parts := 0
	add := func(start, end int, extra bool) {
		if start < end {
			parts++
			if term := stem(fold(strings.ReplaceAll(w[start:end], "_", ""))); term != "" {
				tokens = append(tokens, token{term, Range{start, end}, extra})
			}
		}
	}
	start, before := 0, rune(0)
	for i, r := range w {
		if r == '_' {
			add(start, i, false)
			start = i + 1
		} else if unicode.IsUpper(r) && beginsPart(before, w[i+utf8.RuneLen(r):]) {
			add(start, i, false)
			start = i
		}
		before = r
	}
	if add(start, len(w), false); parts > 1 {
		add(0, len(w), true)
	}
	return tokens
}

// beginsPart judges a capital: the S of parseSpec and of HTTPServer begins a part, and the L of URLs does not.
func beginsPart(before rune, after string) bool {
	next, size := utf8.DecodeRuneInString(after)
	second, _ := utf8.DecodeRuneInString(after[size:])
	return unicode.IsLower(before) || unicode.IsLower(next) && (next != 's' || unicode.IsLower(second))
}

// fold removes letter case, width and accents, and all that FTS5 would take for a separator.
func fold(s string) string {
	s = norm.NFC.String(strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' || r < utf8.RuneSelf && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s)))
	return strings.ToValidUTF8(s[:min(len(s), maxTermBytes)], "")
}

// stem returns the term for a folded word, or "" for one that says nothing.
func stem(word string) string {
	if len(word) > 2 && word[0] == 'v' && isDigit(word[1]) && strings.Contains(word, ".") {
		return word[1:]
	}
	if strings.ContainsAny(word, "0123456789") { // hashes and numbers are many, and have no endings
		return word
	}
	return prose.Stem(word)
}
