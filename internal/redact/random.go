package redact

import "strings"

// isHash recognises hexadecimal digests and UUIDs.
func isHash(text string) bool {
	return strings.Trim(strings.TrimPrefix(text, "0x"), "0123456789abcdefABCDEF-") == ""
}

// isPhrase recognises words joined by separators, perhaps with short numbers among them.
func isPhrase(text string) bool {
	parts, longest := 0, 0
	for part := range strings.FieldsFuncSeq(clip(text, glance), func(r rune) bool { return r >= 0x80 || !isAlnum(byte(r)) }) {
		if len(part) >= 3 && all(part, isLetter) && !isRandom(part) {
			parts++
		}
		longest = max(longest, len(part))
	}
	return parts >= 2 && longest < 16
}

// followers lists the letters that commonly come after each letter in English
// and in code. They cover under half of all pairs, but nearly all those of words.
var followers = [...]string{
	'a': "bcdfgiklmnprstuvwy", 'b': "aeilorsuy", 'c': "acehiklmortuy", 'd': "abdeilorsu", 'e': "abcdefgilmnopqrstvwxy",
	'f': "adefilorstuy", 'g': "aehilnorsu", 'h': "aeiort", 'i': "abcdefgklmnoprstvxz", 'j': "es",
	'k': "aegins", 'l': "adefilostuvy", 'm': "abdeilmopsu", 'n': "acdefgiklnopstuvy", 'o': "abcdefgiklmnoprstuvw",
	'p': "adeilmoprstuy", 'q': "u", 'r': "abcdefgiklmnorstuvwy", 's': "acdehiklopstuwy", 't': "acefhiloprstuwy",
	'u': "abcdefgilmnprst", 'v': "aei", 'w': "adehinors", 'x': "aeipt", 'y': "ilmnoprst",
	'z': "e",
}

func isUnusualPair(before, c byte) bool {
	return isLetter(before) && isLetter(c) && !oneOf(c|0x20, followers[before|0x20])
}

// isRandom reports whether text reads as generated: unusual letter pairs and
// changes of case are dense in it, or digits keep breaking into it.
func isRandom(text string) bool {
	const unusualPair, wordChange = 3, 2
	var pairs, oddness, numbers int
	for i := 1; i < min(len(text), 2*glance); i++ {
		before, c := text[i-1], text[i]
		if !isAlnum(before) || !isAlnum(c) {
			continue
		}
		pairs++
		switch {
		case wordBreak(text, i):
			oddness += wordChange
			if isDigit(before) {
				numbers++
			}
		case isUnusualPair(before, c):
			oddness += unusualPair
		}
	}
	return numbers >= 3 || numbers > 0 && pairs >= 11 && isHash(text) || oddness >= 8 && oddness > pairs
}

// isScrambled reports whether text was generated from an alphabet with punctuation,
// as Django's keys are. By chance these hold what looks like a call or a template.
func isScrambled(text string) bool {
	const symbols = "!@#$%^&*+~?|;<>"
	text = clip(text, glance)
	if len(text) < 12 || !strings.ContainsAny(text, "!@#$%^&*~?|;()[]{}<>") || strings.Contains(text, " ") {
		return false
	}
	if scheme, _, isURL := strings.Cut(text, "://"); isURL && count(scheme, isLower) > len(scheme)*2/3 {
		return false
	}
	var inWords, atSymbols int
	for i := 1; i < len(text); i++ {
		switch before, c := text[i-1], text[i]; {
		case c >= 0x80:
			return false
		case oneOf(before, symbols), oneOf(c, symbols), oneOf(before, ")]}") && isAlnum(c):
			atSymbols++
		case !isAlnum(before) || !isAlnum(c):
		case isLower(before) && isUpper(c):
			if !isLower(byteAt(text, i+1)) || !isLower(byteAt(text, i+2)) { // not camel case
				inWords++
			}
		case isDigit(before) != isDigit(c), isUnusualPair(before, c):
			inWords++
		}
	}
	kinds := count("!@#$%^&*", func(c byte) bool { return oneOf(c, text) })
	return len(text) >= 32 && inWords >= len(text)/3 && kinds > 0 ||
		inWords >= 3+len(text)/32 && inWords+atSymbols >= min(len(text)*2/5, 20) ||
		inWords > len(text)/16 && kinds >= 3 && atSymbols >= len(text)/5 && strings.ContainsAny(text, "@#$")
}
