package redact

import "strings"

const (
	// longestQuestion is how much of a message's end can be what the next one answers.
	longestQuestion = 300

	// A sentence asks for something if it has both of these.
	politeness keywords = "?|？|Please |please| need the| need your| need a|Enter |Paste |ください|下さい|教えて|お願い|请|請"
	request    pattern  = `(?i:what(?:'s|’s| is| was| are)|(?:what|which) (?:\w+ )?(?:pass|token|key|secret)|` +
		`\b(?:provide|enter|paste|send|share|give|tell|type|need|have)\b)|何|なん|教え|入力|貼|送っ|共有|必要|は[?？]|什么|什麼|多少|啥|提供|输入|輸入|告诉|告訴|发|需要`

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

// readReply judges the first word of a reply. A plain word counts only if it is all of the line.
func readReply(s string, n name, at int) span {
	from := preamble.skip(s, at)
	v := readValue(s, from, false)
	text, f := s[v.start:v.end], setting
	if from > at || !isAlone(s, v) || replies.has(text) || len(text) < 6 && !all(text, isDigit) {
		f = mention
	}
	if !shows(text, needed[n.sensitivity][f]) || isOrdinary(s, n, f, v) {
		return span{}
	}
	return v.whole(s, n.kind())
}

func isAlone(s string, v value) bool { return v.found() && endsLine(s, skipBytes(s, v.end, "\"'`;")) }

// isAskedFor reports whether the sentence that holds n asks for what it names.
func isAskedFor(s string, n name) bool {
	const (
		opening pattern = `(?:[^.!?。？！\n]|\.\S)+`
		closing pattern = opening + `[?？]?|[?？]`
	)
	sentence := s[opening.back(s, n.start, glance):closing.skip(s, n.end)]
	return politeness.in(sentence) && request.in(sentence)
}
