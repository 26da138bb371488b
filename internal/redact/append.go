package redact

import "strings"

// lookBack is how much of the earlier text may hold the start of a secret.
const lookBack = 4096

// Append returns before and chunk joined, without the secrets that end in chunk,
// wherever they begin. Those that lie wholly in before were kept on purpose, and stay.
func Append(before, chunk string) (clean string, count int) {
	start := max(0, len(before)-lookBack)
	for kept := nextSecret(before[start:], 0); kept.found(); kept = nextSecret(before[start:], 0) {
		start += kept.end
	}
	tail := before[start:]
	joined := tail + chunk
	if rest := restOfSecret(joined, len(tail)); rest.found() {
		joined, count = joined[:rest.start]+joined[rest.end:], 1
	}
	joined, more := Text(joined)
	return before[:start] + joined, count + more
}

// restOfSecret finds what continues, past seam, the last secret removed before it.
// That one's marker has replaced the header or prefix by which the rest would be known.
func restOfSecret(s string, seam int) span {
	marker := strings.LastIndex(s[:seam], markerOpen)
	if marker < 0 || markerLength(s[marker:]) == 0 {
		return span{}
	}
	from := marker + markerLength(s[marker:])
	end := runEnd(s, from, "-_.+/=")
	end = from + len(strings.TrimRight(s[from:end], "."))
	if strings.HasPrefix(s[marker+len(markerOpen):], keyKind) {
		end = restOfKey(s, from)
	} else if !isKeyFragment(s[from:end]) {
		return span{}
	}
	if end <= seam {
		return span{}
	}
	return span{start: from, end: end}
}

// restOfKey is keyEnd with no header to go by, so the lines must speak for themselves.
func restOfKey(s string, from int) int {
	// The client of a server has already removed the key's end, but for the rest of a cut line.
	cutLine := runEnd(s, from, padded)
	if next := skip(s, cutLine, "\r\n"); cutLine > from && strings.HasPrefix(s[next:], markerOpen+keyKind) {
		return next + markerLength(s[next:])
	}
	end := keyEnd(s, from)
	lines := s[from:end]
	if strings.Contains(lines[:skipKeyGap(lines, 0)], "\n\n") {
		return from
	}
	if strings.Contains(lines, "PRIVATE KEY") {
		return end
	}
	for at := 0; at < len(lines); at++ {
		next := runEnd(lines, at, padded)
		if line := lines[at:next]; isKeyFragment(line) && !isHash(line) && !isPhrase(line) {
			return end
		}
		at = next
	}
	return from
}
