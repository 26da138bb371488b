package digest

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"takeover/internal/handover"
	"takeover/internal/text"
)

// defuser keeps quoted text from passing for a fence, a mark or a frame of ours, or for the client's markup.
var defuser = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{"```", "'''", "~~~", "∼∼∼", strings.TrimSpace(text.FrameOpening), "‹‹‹takeover", "<<<end", "‹‹‹end"}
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
	previous := byte(' ')
	for _, b := range []byte(s) {
		if b < ' ' || b >= '~' || b == '<' || b == previous && (b == ' ' || b == '`') {
			return false
		}
		previous = b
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

// passage makes outside text safe to quote over several lines, without blank lines, rules or headings.
func passage(s string) string {
	var lines []string
	for line := range strings.Lines(s) {
		if line = inline(line); strings.Trim(line, "-=*_#|:> ") != "" {
			lines = append(lines, unheaded(line))
		}
	}
	return strings.Join(lines, "\n")
}

// unheaded turns a heading into bold text, also within a quote or a list.
func unheaded(line string) string {
	heading := strings.TrimLeft(line, ">-* ")
	if rest := strings.TrimLeft(heading, "#"); rest != heading && strings.HasPrefix(rest, " ") {
		return line[:len(line)-len(heading)] + "**" + strings.Trim(rest, "* ") + "**"
	}
	return line
}

// quoted sets a passage off as a block quote.
func quoted(indent, s string) string {
	return indent + "> " + strings.ReplaceAll(s, "\n", "\n"+indent+"> ")
}

// wordSlack is how far a cut may move to fall between words, in bytes.
const wordSlack = 16

// head returns about the first n units of s.
func head(s string, n int) string {
	clipped := text.Clip(s, n)
	if len(clipped) == len(s) && clipped == s || n <= 0 {
		return clipped
	}
	kept := strings.TrimSuffix(clipped, "…")
	if space := strings.LastIndexAny(kept, " \n"); space > 0 && space >= len(kept)-wordSlack {
		kept = kept[:space]
	}
	return kept + "…"
}

// tail returns about the last n units of s, from the start of a sentence if one is near.
func tail(s string, n int) string {
	start := len(s)
	for used := 0; start > 0 && used < n; used++ {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		start -= size
	}
	if start == 0 {
		return s
	}
	kept := s[start:]
	for _, boundary := range []string{"\n", ". ", "。", " "} {
		if i := strings.Index(kept, boundary); i >= 0 && i < len(kept)/3 {
			return "…" + kept[i+len(boundary):]
		}
	}
	return "…" + kept
}

// ends keeps the first and last of s, where a request and a conclusion tend to be.
func ends(s string, front, back int) string {
	if text.Units(s) <= front+back+wordSlack {
		return s
	}
	return head(s, front) + " " + strings.TrimPrefix(tail(s, back), "…")
}

// enoughLetters is how much of a prompt or task identifies it, whatever punctuation it holds.
const enoughLetters = 40

// opening returns the shortest start of s that still says which one it is.
func opening(s string) string {
	count, enough := 0, 0
	for i, r := range s {
		if count >= enoughLetters && len(s)-i > wordSlack && (r == ' ' || r >= utf8.RuneSelf || i > enough+wordSlack) {
			return s[:i] + "…"
		}
		if count < enoughLetters && (unicode.IsLetter(r) || unicode.IsNumber(r)) {
			count, enough = count+1, i
		}
	}
	return s
}

// atLeastOpening is head, but never shorter than opening.
func atLeastOpening(s string, n int) string {
	short, long := opening(s), head(s, n)
	if len(short) > len(long) {
		return short
	}
	return long
}

// letters reduces s to what survives being quoted with other punctuation or case.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// sentences splits prose at line ends and full stops.
func sentences(s string) []string {
	var out []string
	start := 0
	for i, r := range s {
		end := i + utf8.RuneLen(r)
		if r == '\n' || strings.ContainsRune("。？！", r) || (r == '.' || r == '?' || r == '!') && strings.HasPrefix(s[i+1:], " ") && i-start > 3 {
			out, start = append(out, strings.TrimSpace(s[start:end])), end
		}
	}
	return without(append(out, strings.TrimSpace(s[start:])), func(sentence string) bool { return sentence == "" })
}

func after(s, marker string) string {
	_, rest, _ := strings.Cut(s, marker)
	return rest
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}
