package redact

import "strings"

const (
	// longestQuestion is how much of a message's end can be what the next one answers.
	longestQuestion = 300

	// A label is the subject of its line only if no other noun follows it, as in "password policy".
	clauseEnds keywords = "\n|\r|\\n|?|:|.|,|!|)| (| =| for | of | to | on | in | so | and | or | is| here| below| please| again| you| I | we | that | do | should | from "

	request pattern = `(?i:what(?:'s|’s| is| was| are)|(?:what|which) (?:\w+ )?(?:pass|token|key|secret)|` +
		`\b(?:provide|enter|paste|send|share|give|tell|type|need|have)\b)|何|なん|教え|入力|貼|送っ|共有|必要|は[?？]|什么|什麼|多少|啥|提供|输入|輸入|告诉|告訴|发|需要`

	// descent leads from the end of a line to the next words: past blank lines, fences, bullets and a speaker's name.
	descent pattern = `(?:\s|\\[rn]|\x60{3}\w*\r?\n|[>❯] |[-*] |(?:#+ |\*\*|\[)?(?:[Uu]ser|USER|[Hh]uman|Me|You|A|Answer|ユーザー|用户)(?:[:：\]]\**|\*\*:?|\r?\n))+`
	// preamble is what people say before the thing that they were asked for.
	preamble pattern = `(?i:(?:sure|ok|okay|yes|yep|oh|sorry)[,.!]? )?(?i:it'?s |it’s |it is |that's |use |try |here(?: it is| you go|'s one)?[:,]?\s+)?` +
		`(?:はい[、。]|好的[，,]|就?是)?(?:[\w.@-]+ / )?`

	// replies answer a question without giving what it asks for.
	replies wordList = " continue cancel proceed forgot forgotten nevermind nothing ignore thanks sorry later whatever anything " +
		"dunno unsure unchanged already second moment resume retry generate choose postpone "
)

// Answer is Text for a message that follows question. If the question ends by
// asking for a secret, a bare value at the start of the answer goes too.
func Answer(question, answer string) (clean string, secrets int) {
	question = strings.TrimSpace(question)
	asked := strings.Join(strings.Fields(question[max(0, len(question)-longestQuestion):]), " ") + "\n"
	answer, secrets = Text(answer)
	both := asked + answer
	secret := nextSecret(both, 0, len(asked))
	for secret.found() && secret.start < len(asked) {
		secret = nextSecret(both, secret.end, len(asked))
	}
	if !secret.found() {
		return answer, secrets
	}
	clean, more := Text(both[len(asked):secret.start] + secret.marker() + both[secret.end:])
	return clean, secrets + 1 + more
}

// findBelow returns the secret on the line under a label, or under a question that asks for it.
func findBelow(s string, n name) span {
	at := skipBytes(s, n.end, "\"'`*]")
	if n.sensitivity > password || !clauseEnds.open(s[at:]) && byteAt(s, at) < 0x80 {
		return span{}
	}
	length := strings.IndexAny(clip(s[at:], longestQuestion), "\n\\{};")
	if length < 0 {
		return span{}
	}
	lineEnd := at + length
	start := descent.skip(s, lineEnd)
	if start == lineEnd {
		return span{}
	}
	rest := strings.TrimRight(s[at:lineEnd], " \t\r*")
	isLabel := strings.HasSuffix(rest, ":") || strings.HasSuffix(rest, "：")
	v := readValue(s, start, false)
	isAlone := v.found() && endsLine(s, skipBytes(s, v.end, "\"'`;"))
	if isAlone && (isLabel || len(rest) <= glance && !strings.ContainsAny(rest, "=:：[")) {
		f := adjacent
		if isLabel {
			f = mention
		}
		// After a sentence, a hash is more likely a commit.
		if secret := judge(s, n, f, start, false); secret.found() && !isPhrase(s[v.start:v.end]) && (isLabel || rest == "" || !isHash(s[v.start:v.end])) {
			return secret
		}
	}

	v = readValue(s, preamble.skip(s, start), false)
	text := s[v.start:v.end]
	need := needed[n.sensitivity][setting]
	if !isAlone || v.start > start+1 || replies.has(text) || len(text) < 6 && !all(text, isDigit) {
		need = max(need, needed[n.sensitivity][mention])
	}
	if !shows(text, need) || isOrdinary(s, n, setting, v) || byteAt(s, v.end) == ':' {
		return span{}
	}
	if !isAskedFor(s[:lineEnd], n) {
		return span{}
	}
	return v.whole(s, n.kind())
}

// isAskedFor reports whether the sentence that holds n asks for what it names.
func isAskedFor(s string, n name) bool {
	const (
		opening pattern = `(?:[^.!?。？！\n]|\.\S)+`
		closing pattern = opening + `[?？]?|[?？]`
		polite  pattern = `[?？:：]$|(?i:please|I(?:'ll| will| still)? need)|ください|下さい|お願い|请|請`
	)
	sentence := s[opening.back(s, n.start, glance):closing.skip(s, n.end)]
	return request.in(sentence) && polite.in(strings.TrimRight(sentence, " *\r"))
}
