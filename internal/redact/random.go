package redact

import "strings"

// isHash recognises hexadecimal digests and UUIDs.
func isHash(text string) bool {
	return all(strings.TrimPrefix(text, "0x"), func(c byte) bool { return isHex(c) || c == '-' })
}

// endsInHash also recognises the keys of caches, such as deps-v1-<digest>.
func endsInHash(text string) bool {
	last := text[strings.LastIndexByte(text, '-')+1:]
	return isHash(text) || len(last) >= 32 && isHash(last)
}

// isPhrase recognises words joined by separators, perhaps with short numbers among them.
func isPhrase(text string) bool {
	text = clip(text, glance)
	parts, longest := 0, 0
	for at := 0; at < len(text); at++ {
		end := runEnd(text, at, "")
		if part := text[at:end]; parts < 2 && len(part) >= 3 && all(part, isLetter) && !isRandom(part) {
			parts++
		}
		longest, at = max(longest, end-at), end
	}
	return parts >= 2 && longest < 16
}

// followers lists the letters that commonly come after each letter in English
// and in code. They cover under half of all pairs, but nearly all those of words.
var followers = [...]string{
	'a': "bcdfgiklmnprstuvwy",
	'b': "aeilorsuy",
	'c': "acehiklmortuy",
	'd': "abdeilorsu",
	'e': "abcdefgilmnopqrstvwxy",
	'f': "adefilorstuy",
	'g': "aehilnorsu",
	'h': "aeiort",
	'i': "abcdefgklmnoprstvxz",
	'j': "es",
	'k': "aegins",
	'l': "adefilostuvy",
	'm': "abdeilmopsu",
	'n': "acdefgiklnopstuvy",
	'o': "abcdefgiklmnoprstuvw",
	'p': "adeilmoprstuy",
	'q': "u",
	'r': "abcdefgiklmnorstuvwy",
	's': "acdehiklopstuwy",
	't': "acefhiloprstuwy",
	'u': "abcdefgilmnprst",
	'v': "aei",
	'w': "adehinors",
	'x': "aeipt",
	'y': "ilmnoprst",
	'z': "e",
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
		case isLetter(c) && !oneOf(c|0x20, followers[before|0x20]):
			oddness += unusualPair
		}
	}
	return numbers >= 3 || numbers > 0 && pairs >= 11 && isHash(text) || oddness >= 8 && oddness > pairs
}
