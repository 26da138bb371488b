package redact

import "strings"

const (
	// A label is the subject of its line only if no other noun follows it, as in "password policy".
	clauseEnds keywords = "\n|\r|\\n|?|:|.|,|!|)| (| =| for | of | to | on | in | so | and | or | is| here| below| please| again| you| I | we | that | do | should | from "

	// descent leads from the end of a line to the next words: past blank lines, fences, bullets and a speaker's name.
	descent pattern = `(?:\s|\\[rn]|\x60{3}\w*\r?\n|[-=]{3,}\r?\n|[>❯] |[-*] |(?:#+ |\*\*|\[)?(?:[Uu]ser|USER|[Hh]uman|Me|You|A|Answer|ユーザー|用户)(?:[:：\]]\**|\*\*:?|\r?\n))+`
)

// findBelow returns the secret on the line under a label, or under a question that asks for it.
func findBelow(s string, n name) span {
	at := skipBytes(s, n.end, "\"'`*]")
	if n.sensitivity > password || !clauseEnds.open(s[at:]) && byteAt(s, at) < 0x80 {
		return span{}
	}
	length := strings.IndexAny(clip(s[at:], longestQuestion), "\r\n\\{};")
	if length < 0 || !oneOf(s[at+length], "\r\n\\") {
		return span{}
	}
	lineEnd := at + length
	start := descent.skip(s, lineEnd)
	if start == lineEnd {
		return span{}
	}
	if secret := readUnderLabel(s, n, strings.TrimRight(s[at:lineEnd], " \t*"), start); secret.found() {
		return secret
	}
	if !politeness.in(lastLine(s[max(0, n.start-glance):lineEnd])) {
		return span{}
	}
	if secret := readReply(s, n, start); secret.found() && isAskedFor(s[:lineEnd], n) {
		return secret
	}
	return span{}
}

// readUnderLabel judges a value that has its line to itself. The label's own line ends with rest.
func readUnderLabel(s string, n name, rest string, at int) span {
	v := readValue(s, at, false)
	switch text := s[v.start:v.end]; {
	case !isAlone(s, v) || isPhrase(text):
	case strings.HasSuffix(rest, ":") || strings.HasSuffix(rest, "："):
		return judge(s, n, mention, at, false)
	// After a sentence, a hash is more likely a commit.
	case rest == "" || len(rest) <= glance && !strings.ContainsAny(rest, "=:：[") && !isHash(text):
		return judge(s, n, adjacent, at, false)
	}
	return span{}
}
