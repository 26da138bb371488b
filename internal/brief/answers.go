package brief

import (
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/prose"
)

const optionRoom = 700 // of each option that a prompt picks, in units

// linkAnswer gives a short prompt the question that it answers, and the options that it picks.
func (d *dialogue) linkAnswer(prompt, reply *message) {
	const short = 240
	if prompt.size() > short || prompt.Via == conversation.Answer || prompt.Via == conversation.Objection {
		return
	}
	first, latest := prompt.quotes[0], prompt.event == d.request.prompt
	lastLine := reply.quotes[len(reply.quotes)-1].Line
	weight := prose.Weigh(prompt.Text)
	for _, q := range tail(reply.quotes, 3) {
		if reply.Final && q.Line == lastLine && weight != prose.CarryOn && (prose.IsQuestion(q.Text) || weight == prose.Assent) {
			if q.worth += 0.5; weight == prose.Assent && prompt.turn >= len(d.turns)-2*recentTurns || latest {
				first.needs = append(first.needs, q)
			}
		}
	}
	for _, word := range strings.FieldsFunc(prompt.Text, func(r rune) bool { return r > 'z' || strings.ContainsRune(" \n,.:;+&()#?!", r) }) {
		if len(word) > 2 || !strings.ContainsAny(word[:1], "123456789ABCDbcd") {
			continue
		}
		for i, q := range option(reply, word) {
			if q.worth += 1; latest {
				q.pinned = true
			} else if i == 0 {
				first.needs = append(first.needs, q)
			}
		}
	}
}

// option returns the last item that m numbers or letters as name.
func option(m *message, name string) []*quote {
	start := -1
	for i, q := range m.quotes {
		if strings.EqualFold(optionName(q), name) {
			start = i
		}
	}
	if start < 0 {
		return nil
	}
	first, end := m.quotes[start], start+1
	for ; end < len(m.quotes) && m.quotes[end].offset-first.offset < optionRoom; end++ {
		q := m.quotes[end]
		if q.Kind == prose.Heading || optionName(q) != "" && q.Indent <= first.Indent || first.Marker != "" && q.Line != first.Line && q.Indent <= first.Indent {
			break
		}
	}
	return m.quotes[start:end]
}

// optionName returns the "2" of "2. Cache it" and the "B" of "Option B: cache it".
func optionName(q *quote) string {
	if q.Marker != "" && q.Marker != "-" {
		return q.Marker[:len(q.Marker)-1]
	}
	if !q.beginsLine() || !q.isProse() {
		return ""
	}
	s, named := q.Text, false
	for _, word := range []string{"Option ", "方案", "案", "("} {
		if rest, found := strings.CutPrefix(s, word); found {
			s, named = rest, true
		}
	}
	end := strings.IndexAny(s, " .):：")
	if end < 1 || end > 2 || s[end] == ' ' && !named {
		return ""
	}
	return s[:end]
}
