package prose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words returns the terms of text in lower case, in order and with repeats. A path gives its
// parts, an identifier itself and then its parts, and a script without spaces each pair of characters.
func Words(text string) []string { return slices.Collect(WordsSeq(text)) }

// WordsSeq is Words without the slice.
func WordsSeq(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, class := 0, between
		for i, r := range text {
			if class == spaced && 'a' <= r && r <= 'z' {
				continue
			}
			if next := classOf(r); next != class {
				if !emit(text[start:i], class, yield) {
					return
				}
				start, class = i, next
			}
		}
		emit(text[start:], class, yield)
	}
}

type class int

const (
	between class = iota
	spaced
	unspaced
)

func classOf(r rune) class {
	switch {
	case r == '_':
		return spaced
	case !isInWord(r):
		return between
	case r >= utf8.RuneSelf && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)):
		return unspaced
	}
	return spaced
}

func isInWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) && !unicode.Is(unicode.Variation_Selector, r)
}

func emit(run string, c class, yield func(string) bool) bool {
	switch c {
	case spaced:
		return emitIdentifier(strings.Trim(run, "_"), yield)
	case unspaced:
		return emitPairs(run, yield)
	}
	return true
}

func emitIdentifier(word string, yield func(string) bool) bool {
	if word == "" {
		return true
	}
	lower := strings.ToLower(word)
	if !yield(lower) {
		return false
	}
	if lower == word && strings.IndexByte(word, '_') < 0 {
		return true
	}
	start := 0
	for i := 1; i < len(word); i++ {
		if word[i] == '_' || beginsHump(word, i) {
			if part := strings.Trim(word[start:i], "_"); part != "" && !yield(strings.ToLower(part)) {
				return false
			}
			start = i
		}
	}
	return start == 0 || yield(strings.ToLower(strings.Trim(word[start:], "_")))
}

// beginsHump finds the S in "newServer" and in "HTTPServer", but not the L in "URLs".
func beginsHump(word string, i int) bool {
	isUpper := func(i int) bool { return 'A' <= word[i] && word[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(word) && 'a' <= word[i] && word[i] <= 'z' }
	return isUpper(i) && (isLower(i-1) || isUpper(i-1) && isLower(i+1) && isLower(i+2))
}

func emitPairs(run string, yield func(string) bool) bool {
	for {
		_, first := utf8.DecodeRuneInString(run)
		_, second := utf8.DecodeRuneInString(run[first:])
		if !yield(run[:first+second]) {
			return false
		}
		if first+second == len(run) {
			return true
		}
		run = run[first:]
	}
}

// Squeeze keeps only letters and digits, in lower case, to compare wording without its layout.
func Squeeze(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
