// Package redact removes secrets from text before it is stored or delivered.
//
// A false hit destroys someone's words, so a value goes only when its own shape
// or the name beside it marks it as secret. There are no regular expressions,
// because compiling them would cost more than a whole hook may: one pass looks
// for the rules' anchors, and small matchers judge the text around each.
package redact

import "strings"

const (
	markerOpen = "[REDACTED:"

	// window is as far as a matcher reads before it decides. Only a match runs
	// on, and is never read again, which keeps the time linear on any input.
	window = 256

	// glance is how much of a value is weighed letter by letter.
	glance = 64

	// maxPasses bounds the rescans of a text that a replacement has changed.
	maxPasses = 8
)

// span is a secret's place in the text. The zero value means none.
type span struct {
	start, end int
	kind       string
}

func (p span) found() bool { return p.end > p.start }

// Text returns s with each secret replaced by [REDACTED:kind], and how many
// there were. All other bytes are kept, and a second call changes nothing.
// It does not allocate when s holds no secret.
func Text(s string) (clean string, count int) {
	// Removing one secret can expose another that touched it.
	for range maxPasses {
		var replaced int
		if s, replaced = replaceAll(s); replaced == 0 {
			break
		}
		count += replaced
	}
	return s, count
}

func replaceAll(s string) (clean string, count int) {
	var out strings.Builder
	done := 0
	for secret := nextSecret(s, 0); secret.found(); secret = nextSecret(s, done) {
		if count == 0 {
			out.Grow(len(s) + window)
		}
		out.WriteString(s[done:max(done, secret.start)])
		out.WriteString(markerOpen)
		out.WriteString(secret.kind)
		out.WriteByte(']')
		done = secret.end
		count++
	}
	if count == 0 {
		return s, 0
	}
	out.WriteString(s[done:])
	return out.String(), count
}

// markerLength returns the length of the marker that s begins with, or 0.
func markerLength(s string) int {
	if !strings.HasPrefix(s, markerOpen) {
		return 0
	}
	const longestKind = 24
	end := runEnd(clip(s, len(markerOpen)+longestKind), len(markerOpen), "-")
	if byteAt(s, end) != ']' {
		return 0
	}
	return end + 1
}

// Markers counts the secrets that were taken out of s earlier.
func Markers(s string) int { return strings.Count(s, markerOpen) }
