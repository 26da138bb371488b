// Package redact removes secrets from text before it is stored or delivered.
//
// A false hit destroys someone's words, so a value goes only when its own shape
// or the words beside it mark it as secret. The rules are three tables:
//
//   - providers: tokens known by their prefix
//   - rules: other shapes, and places in URLs, files and commands
//   - labels: names such as "password", tied to a value by one of links
//
// Each row has literal keywords. One pass looks for all of them, and a row's
// patterns are compiled and run only where one of its keywords stands.
package redact

import "strings"

// Version is raised whenever the rules change, so that what was stored under
// older rules can be redacted again.
const Version = 2

const (
	markerOpen = "[REDACTED:"

	// window is as far as a rule reads before it decides. Only a secret runs
	// on, and is never read again, which keeps the time linear on any input.
	window = 512

	// glance is how much of a name or a value is weighed.
	glance = 64

	// maxPasses bounds the rescans of a text that a replacement has changed.
	maxPasses = 16
)

// span is a secret's place in the text. The zero value means none.
type span struct {
	start, end int
	kind       string
	below      *column // the rest of the column that it stands in, if any
}

func (p span) found() bool { return p.end > p.start }

func (p span) marker() string { return markerOpen + p.kind + "]" }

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
	for secret := nextSecret(s, 0, len(s)); secret.found(); secret = secretAfter(s, secret) {
		if count == 0 {
			out.Grow(len(s) + window)
		}
		out.WriteString(s[done:max(done, secret.start)])
		out.WriteString(secret.marker())
		done = secret.end
		count++
	}
	if count == 0 {
		return s, 0
	}
	out.WriteString(s[done:])
	return out.String(), count
}

// secretAfter follows a column to its end, and leaves what it passes over to the next pass.
func secretAfter(s string, last span) span {
	if last.below != nil {
		if secret := last.below.firstSecret(s); secret.found() {
			return secret
		}
	}
	return nextSecret(s, last.end, len(s))
}

// markerLength returns the length of the marker that s begins with, or 0.
func markerLength(s string) int {
	const marker pattern = `\[REDACTED:[a-zA-Z0-9-]+\]`
	return marker.skip(clip(s, glance), 0)
}

// Markers counts the secrets that were taken out of s earlier.
func Markers(s string) int { return strings.Count(s, markerOpen) }
