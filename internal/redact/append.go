package redact

import "strings"

const (
	// lookBack is how much of the earlier text may hold the start of a secret.
	lookBack = 4096

	restOfToken pattern = `[\w.+/=-]*[\w+/=-]`

	// The client of a server may have removed the key's end already, but for the rest of a cut line.
	keyMarker         = `\[REDACTED:private-key\]`
	restOfKey pattern = base64Run + `[\r\n]*` + keyMarker + `|` + base64Byte + `*(?:` + keyLine + `)*` + keyTail
	keyEnding pattern = `PRIVATE KEY|` + keyMarker
)

// Append returns before and chunk joined, without the secrets that end in chunk,
// wherever they begin. Those that lie wholly in before were kept on purpose, and stay.
func Append(before, chunk string) (clean string, count int) {
	start := max(0, len(before)-lookBack)
	for kept := nextSecret(before, start, len(before)); kept.found(); kept = nextSecret(before, start, len(before)) {
		start = kept.end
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
	rest := restOfToken
	if strings.HasPrefix(s[marker+len(markerOpen):], keyKind) {
		rest = restOfKey
	}
	// With no header or prefix to go by, the text must speak for itself.
	end := rest.skipAll(s, from)
	if text := s[from:end]; end <= seam || !keyEnding.in(text) && !isKeyMaterial(text) {
		return span{}
	}
	return span{start: from, end: end}
}
