package brief

import (
	"strings"
	"unicode"

	"takeover/internal/prose"
	"takeover/internal/text"
)

// clipped makes outside text one safe line of about n units at most.
func clipped(s string, n int) string { return prose.Head(prose.Inline(s), n) }

// code makes outside text an inline code span.
func code(s string) string {
	if s = prose.Inline(s); strings.Contains(s, "`") {
		return "`` " + strings.ReplaceAll(s, "``", "''") + " ``"
	}
	return "`" + s + "`"
}

// ends keeps the first and last of s: a chain of errors names its cause last.
func ends(s string, n int) string {
	if len(s) <= n || text.Units(s) <= n {
		return s
	}
	runes := []rune(s[max(0, len(s)-2*n):])
	return prose.Head(s, n/2) + string(tail(runes, n/2))
}

// withoutPlainCode drops the backticks from names that look like code without them.
func withoutPlainCode(s string) string {
	if n := strings.Count(s, "`"); n == 0 || n%2 == 1 || strings.Contains(s, "``") {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	inCode := true
	for span := range strings.SplitSeq(s, "`") {
		if inCode = !inCode; inCode && !isPlainName(span) {
			span = "`" + span + "`"
		}
		out.WriteString(span)
	}
	return out.String()
}

func isPlainName(s string) bool {
	isMarked := func(r rune) bool {
		return r == '.' || r == '/' || r == '_' || r == '-' || unicode.IsUpper(r) || unicode.IsDigit(r)
	}
	return len(s) > 3 && s[0] != '_' && strings.ContainsFunc(s[1:], isMarked) && !strings.ContainsAny(s, " *<>[]#|\\")
}

func countLetters(s string) (n int) {
	for _, r := range s {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			n++
		}
	}
	return n
}
