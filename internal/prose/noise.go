package prose

import (
	"strings"
	"unicode/utf8"

	"takeover/internal/text"
)

// isNoise reports whether a line has more of a program's output about it than of a sentence.
func isNoise(line string) bool {
	const shortest = 12
	if pasted := looksPasted(line); pasted || len(line) < shortest {
		return pasted
	}
	letters, symbols, gaps, inCode := 0, 0, 0, false
	for i, r := range line {
		switch {
		case r == '`':
			inCode = !inCode
		case inCode, 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
			letters++
		case r >= utf8.RuneSelf && isInWord(r):
			letters += 2
		case r == '\t', r == ' ' && strings.HasPrefix(line[i:], "   "):
			gaps++
		case strings.ContainsRune("{}[]<>=;|\\$@", r), '─' <= r && r <= '▟':
			symbols += 3
		case '0' <= r && r <= '9', r == ':', r == '/', r == '_':
			symbols++
		}
	}
	return symbols*5 > letters*2 || gaps > 2
}

// continuesNoise reports whether s is more of the output on the line above, and not a remark on it.
func continuesNoise(above, s Sentence) bool {
	if above.Kind != Noise || above.Line+1 != s.Line || above.Marker != "" || s.Marker != "" {
		return false
	}
	const fewestSpaces = 2
	last, _ := utf8.DecodeLastRuneInString(s.Text)
	isRemark := last == '?' || last >= utf8.RuneSelf || strings.Count(s.Text, " ") >= fewestSpaces && s.Indent == 0 && !strings.ContainsAny(s.Text, ":=/")
	return strings.HasSuffix(above.Text, `\`) || !isRemark
}

// looksPasted knows a shell's prompt, the ends of lines of code, a lone address and a chain of errors.
func looksPasted(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	switch first {
	case "$", "❯", "➜", "%", "error:", "fatal:", "panic:", "remote:", "Traceback", "---", "===":
		return true
	case "exit":
		return strings.HasPrefix(rest, "status ")
	}
	isTag := strings.HasPrefix(first, "[") && strings.HasSuffix(first, "]") && strings.Contains(first, ":") // "[lint:go]"
	isPosition := strings.HasSuffix(first, ":") && strings.Count(first, ":") == 3 && first[0] != '`'        // "a.go:12:3:"
	return isTag || isPosition || rest == "" && strings.Contains(first, "://") || text.HasAnySuffix(line, " {", ");", ` \`)
}
