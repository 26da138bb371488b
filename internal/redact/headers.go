package redact

import (
	"encoding/base64"
	"strings"
)

// findAfterScheme judges what follows Bearer, Basic or the like at the start of a value.
func findAfterScheme(s string, at int) (secret span, hasScheme bool) {
	if prefixLength(s[at:], "digest ", "aws4-hmac-sha256 ") > 0 {
		return findSignature(s, at), true
	}
	scheme := prefixLength(s[at:], "bearer ", "basic ", "token ", "bot ", "apikey ", "api-key ", "key ", "oauth ", "negotiate ", "ntlm ", "ssws ", "splunk ")
	if scheme == 0 {
		return span{}, false
	}
	value := readValue(s, skip(s, at+scheme, " "), false)
	text := s[value.start:value.end]
	evidence := weigh(text)
	if evidence >= mixed || isBasicLogin(text) || evidence == words && len(text) >= 16 && !secretWords.hasAny(text) && !strings.Contains(text, "=") {
		return value.whole(s, "token"), true
	}
	return span{}, true
}

// findSignature picks the proof out of a header whose other parameters are public.
func findSignature(s string, at int) span {
	line, _, _ := strings.Cut(clip(s[at:], 2*window), "\n")
	for _, parameter := range [...]string{"response=", "Signature="} {
		if found := strings.Index(line, parameter); found >= 0 {
			if value := readValue(s, at+found+len(parameter), false); weigh(s[value.start:value.end]) >= random {
				return value.whole(s, "token")
			}
		}
	}
	return span{}
}

func isBasicLogin(text string) bool {
	var decoded [24]byte
	n, err := base64.StdEncoding.Decode(decoded[:], []byte(clip(text, 32)))
	login := string(decoded[:n])
	return err == nil && strings.Contains(login, ":") && all(login, func(c byte) bool { return c >= ' ' && c <= '~' })
}

// findCookies returns the stretch of a name=value list from its first secret value to its last.
func findCookies(s string, at int) (secret span) {
	const (
		attributes wordList = " path domain expires max samesite priority version "
		sessions   wordList = " session sessionid sid auth token jwt "
		valueBytes          = "-._~:/+=%|!*@#$&"
	)
	for limit := at + window; at < limit; {
		equals := runEnd(clip(s, at+window), at, dotted)
		if equals == at || byteAt(s, equals) != '=' {
			break
		}
		start := skip(s, equals+1, `"`)
		end := runEnd(clip(s, start+window), start, valueBytes)
		name, evidence := s[at:equals], weigh(s[start:end])
		if !attributes.hasAny(name) && (evidence >= mixed || evidence == words && end-start >= 6 && sessions.hasAny(name)) {
			if end = runEnd(s, end, valueBytes); !secret.found() {
				secret = span{start: start, kind: "cookie"}
			}
			secret.end, limit = end, end+window
		}
		if end = skip(s, end, `"`); byteAt(s, end) != ';' {
			break
		}
		at = skip(s, end+1, " ")
	}
	return secret
}
