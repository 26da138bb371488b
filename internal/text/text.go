// Package text measures, cuts and cleans text that came from outside.
package text

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file into text: UTF-16 if its byte-order mark says so,
// otherwise its own bytes. The mark is dropped.
func Decode(data string) (string, error) {
	decoded, _, err := transform.String(xunicode.BOMOverride(transform.Nop), data)
	return decoded, err
}

// Units counts UTF-16 code units, the measure of Claude Code's limits.
func Units(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// Clip shortens s to at most limit units, ending it with "…" if it was cut.
func Clip(s string, limit int) string {
	if limit <= 0 {
		return ""
	}
	used, cut := 0, 0
	for i, r := range s {
		if used < limit {
			cut = i
		}
		if used += utf16.RuneLen(r); used > limit {
			return s[:cut] + "…"
		}
	}
	return s
}

// OneLine collapses all white space to single spaces.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Count returns "1 entry" or "2 entries".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Age words the time since then: "just now", "5 minutes ago", "3 days ago".
func Age(then, now time.Time) string {
	const day = 24 * time.Hour
	switch since := now.Sub(then); {
	case then.IsZero():
		return "at an unknown time"
	case since < -time.Minute:
		return "dated " + then.Format("2006-01-02 15:04")
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return Count(int(since/time.Minute), "minute", "minutes") + " ago"
	case since < 2*day:
		return Count(int(since/time.Hour), "hour", "hours") + " ago"
	default:
		return Count(int(since/day), "day", "days") + " ago"
	}
}

// Printable removes what could steer a terminal or reorder its text: colour and
// cursor sequences, control characters other than newline and tab, and
// bidirectional overrides. Invalid UTF-8 becomes U+FFFD.
func Printable(s string) string {
	if strings.Contains(s, "\x1b[") {
		s = dropControlSequences(s)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || isBidiOverride(r) {
			return -1
		}
		return r
	}, s)
}

func isBidiOverride(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// dropControlSequences removes the parameters too, which would otherwise litter pasted logs.
func dropControlSequences(s string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, "\x1b[")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if s = strings.TrimLeft(after, "0123456789;:?<=>"); s != "" && '@' <= s[0] && s[0] <= '~' {
			s = s[1:]
		}
	}
}
