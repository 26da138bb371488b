package redact

import (
	"encoding/base64"
	"strings"
)

const (
	keyKind = "private-key"

	// fullLine is the length from which a run of base64 counts as a line of a key.
	fullLine = 40
	// maxGap is what may part two lines: breaks, indents, quotes, line numbers.
	maxGap = 64
)

func findKeyFromHeader(s string, at int) span {
	start, from, ok := keyArmour(s, at)
	if !ok {
		return span{}
	}
	for range 4 {
		next := skipKeyGap(s, from)
		if prefixLength(s[next:], "proc-type:", "dek-info:", "version:", "comment:") == 0 {
			break
		}
		from = next + max(0, strings.IndexAny(clip(s[next:], window), "\n\\"))
	}
	if end := keyEnd(s, from); end > from {
		return span{start, end, keyKind}
	}
	return span{}
}

// findKeyFromFooter catches a key whose beginning was cut off.
func findKeyFromFooter(s string, at int) span {
	footer, end, ok := keyArmour(s, at)
	if !ok {
		return span{}
	}
	start := footer
	for lineEnd, last := footer, true; ; last = false {
		for limit := max(0, lineEnd-maxGap); lineEnd > limit; lineEnd-- {
			if c := s[lineEnd-1]; (isAlnum(c) || c == '=') && byteAt(s, lineEnd-2) != '\\' {
				break
			}
		}
		lineStart := runStart(s, lineEnd, padded)
		if byteAt(s, lineStart-1) == '\\' && lineStart < lineEnd {
			lineStart++
		}
		if line := s[lineStart:lineEnd]; len(line) >= 16 && isKeyFragment(line) && !isHash(line) {
			start = lineStart
		} else if !last {
			break
		}
		lineEnd = lineStart
	}
	if start == footer {
		return span{}
	}
	return span{start, end, keyKind}
}

// findBareKey catches a key by the fixed start of its encoding, with no header.
func findBareKey(s string, at int) span {
	if !startsWord(s, at) || runEnd(clip(s, at+fullLine), at, padded) < at+fullLine {
		return span{}
	}
	return span{at, keyEnd(s, at), keyKind}
}

// findBareRSAKey tells keys from certificates by the version that follows the length.
func findBareRSAKey(s string, at int) span {
	if version := s[min(at+6, len(s)):]; !strings.HasPrefix(version, "IBAAK") && !strings.HasPrefix(version, "IBADAN") {
		return span{}
	}
	return findBareKey(s, at)
}

// findEncodedKey catches a whole PEM file in base64, as Kubernetes keeps them.
func findEncodedKey(s string, at int) span {
	const encoded = 48
	var header [encoded]byte
	n, _ := base64.StdEncoding.Decode(header[:], []byte(clip(s[at:], encoded))) // what decodes is enough
	if !containsFold(string(header[:min(n, 32)]), "private") {
		return span{}
	}
	return findBareKey(s, at)
}

func findPuttyKey(s string, at int) span {
	start := skip(s, at+len("Private-Lines: "), "0123456789\r\n")
	return span{start, keyEnd(s, start), keyKind}
}

// keyArmour returns the extent of a private key's header or footer, dashes and
// all, given the place of its BEGIN or END.
func keyArmour(s string, at int) (start, end int, ok bool) {
	if byteAt(s, at-1) != '-' && byteAt(s, at-2) != '-' {
		return 0, 0, false
	}
	label := runEnd(clip(s, at+48), at, " ")
	if !strings.Contains(s[at:label], "PRIVATE KEY") {
		return 0, 0, false
	}
	lead := s[max(0, at-5):at]
	return at - len(lead) + len(strings.TrimRight(lead, "- ")), skip(clip(s, label+5), label, "-"), true
}

// keyEnd returns where the key whose lines begin at from ends: after its footer,
// or after its last line if it was cut off. With no lines there, it returns from.
func keyEnd(s string, from int) int {
	end, doubtful := from, 0
	for at := from; doubtful <= 2; {
		next := skipKeyGap(s, at)
		if strings.HasPrefix(s[next:], "END ") {
			if _, footerEnd, ok := keyArmour(s, next); ok && (end > from || doubtful == 1) {
				return footerEnd
			}
			break
		}
		if end > from && strings.Contains(s[at:next], "\n\n") {
			break
		}
		at = runEnd(clip(s, next+window), next, padded)
		switch line := s[next:at]; {
		case line == "":
			return end
		case isMasked(line) && end == from:
			return from
		case len(line) >= fullLine, doubtful == 0 && isKeyFragment(line), strings.HasPrefix(line, "MII"):
			at = runEnd(s, at, padded)
			end, doubtful = at, 0
		default: // the short last line, or the words after a cut-off key
			doubtful++
		}
	}
	return end
}

// skipKeyGap returns where the next run of base64 that holds a letter begins.
func skipKeyGap(s string, at int) int {
	start := at
	for limit := min(len(s), at+maxGap); at < limit; at++ {
		switch c := s[at]; {
		case isLetter(c) && byteAt(s, at-1) != '\\':
			return start
		case c == '[': // perhaps a marker
			return at
		case !isDigit(c) && !oneOf(c, padded):
			start = at + 1
		}
	}
	return start
}

func isKeyFragment(line string) bool {
	return len(line) >= 8 && isRandom(line) || len(line) >= 12 && count(line, isUpper) > len(line)/4
}
