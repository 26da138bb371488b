package brief

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"takeover/internal/handover"
	"takeover/internal/text"
)

// defuser keeps quoted text from passing for a fence or a mark of ours, or for the client's markup.
var defuser = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{"```", "'''", "~~~", "∼∼∼", "<<<", "‹‹‹"}
	for _, mark := range []handover.Priority{handover.Critical, handover.Important, handover.Info, handover.Reference} {
		pairs = append(pairs, string(mark), "●")
	}
	for _, tag := range []string{"system-reminder", "command-name", "command-message", "command-args", "local-command", "task-notification"} {
		pairs = append(pairs, "<"+tag, "‹"+tag, "</"+tag, "‹/"+tag)
	}
	return strings.NewReplacer(pairs...)
})

// inline makes outside text safe to put after something else on a line.
func inline(s string) string {
	if isPlainLine(s) {
		return s
	}
	s = text.OneLine(text.Printable(s))
	if strings.ContainsAny(s, "<~") || strings.Contains(s, "```") || strings.Contains(s, "\xf0\x9f") {
		return defuser().Replace(s)
	}
	return s
}

// isPlainLine spares most text the work of inline.
func isPlainLine(s string) bool {
	previous := ' '
	for _, r := range s {
		if r < ' ' || r >= '~' && r != '—' && r != '’' || r == '<' || r == previous && (r == ' ' || r == '`') {
			return false
		}
		previous = r
	}
	return previous != ' '
}

// code makes outside text an inline code span.
func code(s string) string {
	if s = inline(s); strings.Contains(s, "`") {
		return "`` " + strings.ReplaceAll(s, "``", "''") + " ``"
	}
	return "`" + s + "`"
}

// head returns about the first n units of s, ending between words.
func head(s string, n int) string {
	const slack = 16 // how far the cut may move, in bytes
	clipped := text.Clip(s, n)
	if clipped == s || n <= 0 {
		return clipped
	}
	kept := strings.TrimSuffix(clipped, "…")
	if space := strings.LastIndexByte(kept, ' '); space > 0 && space >= len(kept)-slack {
		kept = kept[:space]
	}
	return kept + "…"
}

// ends keeps the first and last of s: a chain of errors names its cause last.
func ends(s string, n int) string {
	if len(s) <= n || text.Units(s) <= n {
		return s
	}
	runes := []rune(s[max(0, len(s)-2*n):])
	return head(s, n/2) + string(tail(runes, n/2))
}

// withoutEmphasis drops the marks of bold text, but not those of a glob or a power in code.
func withoutEmphasis(s string) string {
	if !strings.Contains(s, "**") {
		return s
	}
	spans := strings.Split(s, "`")
	for i := 0; i < len(spans); i += 2 {
		if !containsAny(spans[i], "**/", "/**", " ** ") {
			spans[i] = strings.ReplaceAll(spans[i], "**", "")
		}
	}
	return strings.Join(spans, "`")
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

// withoutFileLinks leaves of a link to a local file only its label.
func withoutFileLinks(s string) string {
	var out strings.Builder
	for {
		before, target, found := strings.Cut(s, "](/")
		open := strings.LastIndexByte(before, '[')
		_, after, closed := strings.Cut(target, ")")
		if !found || open < 0 || !closed {
			return out.String() + s
		}
		out.WriteString(before[:open] + before[open+1:])
		s = after
	}
}

func countLetters(s string) (n int) {
	for _, r := range s {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			n++
		}
	}
	return n
}

func isQuestion(s string) bool { return hasAnySuffix(strings.TrimRight(s, "*_) \n"), "?", "？") }

func leadsIn(s string) bool { return hasAnySuffix(s, ":", "：") }

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(p string) bool { return strings.HasSuffix(s, p) })
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}
