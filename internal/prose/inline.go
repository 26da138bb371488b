package prose

import (
	"strings"
	"sync"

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

// Inline makes outside text safe to put after something else on a line.
func Inline(s string) string {
	if isPlainLine(s) {
		return s
	}
	s = text.OneLine(text.Printable(s))
	if strings.ContainsAny(s, "<~") || strings.Contains(s, "```") || strings.Contains(s, "\xf0\x9f") {
		return defuser().Replace(s)
	}
	return s
}

// isPlainLine spares most text the work of Inline.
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

// Head returns about the first n units of s, ending between words.
func Head(s string, n int) string {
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

// WithoutEmphasis drops the marks of bold text, but not those of a glob or a power in code.
func WithoutEmphasis(s string) string {
	if !strings.Contains(s, "**") {
		return s
	}
	spans := strings.Split(s, "`")
	for i := 0; i < len(spans); i += 2 {
		if !text.ContainsAny(spans[i], "**/", "/**", " ** ") {
			spans[i] = strings.ReplaceAll(spans[i], "**", "")
		}
	}
	return strings.Join(spans, "`")
}

// WithoutFileLinks leaves of a link to a local file only its label.
func WithoutFileLinks(s string) string {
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

// IsQuestion reports whether s ends in a question mark.
func IsQuestion(s string) bool {
	return text.HasAnySuffix(strings.TrimRight(s, "*_) \n"), "?", "？")
}

// LeadsIn reports whether s ends in a colon.
func LeadsIn(s string) bool { return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：") }
