package brief

import (
	"slices"
	"strings"

	"takeover/internal/prose"
	"takeover/internal/text"
)

// statesWork reports whether a turn's prompt says what it wants without the reply before it.
func statesWork(t turn) bool {
	const fewestWords, inResponse = 7, 14
	if t.prompt == nil || t.weight < prose.Request {
		return false
	}
	said := gist(t.prompt.Text, goalLength)
	words := len(prose.Words(said))
	return (words >= inResponse || words >= fewestWords && !responds(said)) && !isPasted(said)
}

// responds reports whether a prompt opens with a yes or a no.
func responds(said string) bool {
	for first := range prose.WordsSeq(said) {
		return slices.Contains([]string{"yes", "yeah", "yep", "ok", "okay", "sure", "thanks", "no", "nope", "don", "but", "はい", "いい", "了解", "好的", "不是", "不要"}, first)
	}
	return false
}

func isOutput(s prose.Sentence) bool { return s.Kind != prose.Text && s.Kind != prose.Heading }

func isPasted(said string) bool {
	return len(slices.DeleteFunc(prose.Sentences(said), isOutput)) == 0
}

// onlyAsks tells a question from a polite request.
func onlyAsks(said string) bool {
	return strings.ContainsAny(said, "?？") && !text.ContainsAny(strings.ToLower(said), "can you", "could you", "please", "てくれ", "てもらえ", "ください", "请", "帮")
}

// isSmallTalk reports whether a prompt was dealt with in a few words and no
// work, and the reply did not ask about it.
func (s *story) isSmallTalk(t turn) bool {
	const shortPrompt, shortReply = 60, 300
	reply := &s.events[t.end-1]
	if t.end-t.start != 2 || !isReply(reply) || t.weight == prose.Constraint || text.Units(t.prompt.Text) > shortPrompt || text.Units(reply.Text) > shortReply {
		return false
	}
	return !prose.IsQuestion(reply.Text) || text.ContainsAny(strings.ToLower(reply.Text), "can i help", "to work on", "can i do for", "like to do", "手伝", "何をしま", "帮")
}

// gist returns the sentences of a prompt that say what it asks, without what was pasted, in about room units.
func gist(prompt string, room int) string {
	const reach = 4000 // bytes at each end
	if len(prompt) > 2*reach {
		_, end, _ := strings.Cut(prompt[len(prompt)-reach:], "\n")
		prompt = prompt[:reach] + "\n" + end
	}
	all := prose.Sentences(prompt)
	if len(all) == 0 {
		return clipped(prompt, room)
	}
	if whole := prose.Inline(prompt); text.Units(whole) <= room && !slices.ContainsFunc(all, isOutput) {
		return strings.TrimLeft(whole, "# ")
	}
	typed := slices.DeleteFunc(slices.Clone(all), isOutput)
	if len(typed) == 0 {
		failure := slices.IndexFunc(all, func(s prose.Sentence) bool { return cuesOf(s.Text).has(cueTrouble) })
		return ends(prose.Inline(all[max(failure, 0)].Text), room)
	}
	// A request stands before what was pasted, or after it.
	out, closing := clipped(typed[0].Text, room), ""
	if last := prose.Inline(typed[len(typed)-1].Text); len(typed) > 1 && prose.IsQuestion(last) && text.Units(out+last) < room {
		typed, closing = typed[:len(typed)-1], " "+last
	}
	for _, s := range typed[1:] {
		next := out + " " + prose.Inline(s.Text)
		if size := text.Units(next + closing); size > 2*room || size > room && !prose.LeadsIn(out) {
			return out + " " + skipped + closing
		}
		out = next
	}
	return out + closing
}
