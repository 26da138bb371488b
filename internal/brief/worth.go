package brief

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"takeover/internal/conversation"
	"takeover/internal/prose"
)

// Worth is a sum of signs that a sentence tells something. A plain sentence of a reply has about 0.
// The amounts are log-odds, rounded from where the answers to a colleague's questions were found.
// Cue words are only some of the signs, so a language without them is still ranked by the rest.

// What the wording of a sentence adds.
var cueWorth = [...]struct {
	cue   cue
	worth float64
}{
	{cueCause | cueReason, 0.5}, {cueChoice, 0.35}, {cueFinding, 0.3}, {cueReversal, 0.3}, {cueMistake, 0.6}, {cueContrast, 0.3},
	{cueTrouble, 0.3}, {cueDone | cueSettled, 0.3}, {cueChat, -0.4}, {cueMaybe, -0.3},
}

const (
	telling = cueCause | cueReason | cueChoice | cueFinding | cueReversal | cueTrouble

	typedLength = 600 // much of a prompt that is far longer was probably pasted
	noWorth     = -100
)

func (d *dialogue) weigh() {
	total := 0
	for _, m := range d.messages {
		total += m.size()
	}
	after, lastPlan := total, d.last(func(e *event) bool { return e.Kind == conversation.Plan })
	var answer *message // the user's next words
	answers := make([]*message, len(d.messages))
	for i, m := range slices.Backward(d.messages) {
		if answers[i] = answer; m.byUser() {
			answer = m
		}
	}
	for i, m := range d.messages {
		after -= m.size()
		justSaid, lateness := math.Exp(-float64(after)/3000), 1-float64(after)/float64(total+1)
		base := d.standing(m, lastPlan) + 1.6*justSaid + 0.7*lateness
		echoed := d.rareTerms(answers[i])
		for _, q := range m.quotes {
			if m.byUser() {
				q.worth = base + typedWorth(q)
			} else {
				q.worth = base + d.saidWorth(q) + 0.1*min(d.shared(q, echoed), 2)
			}
			if len(d.known) > 0 && d.known.has(q.Text) {
				q.worth = noWorth
			}
		}
	}
}

// isLive reports whether m belongs to a request that was not finished.
func (d *dialogue) isLive(m *message) bool {
	return m.at >= d.request.start && d.Ending != conversation.Finished
}

// standing is what a sentence gains by who said it, and when.
func (d *dialogue) standing(m *message, lastPlan int) float64 {
	live := d.isLive(m)
	switch m.Kind {
	case conversation.Prompt:
		return 0
	case conversation.Plan:
		if m.at == lastPlan && m.Outcome != conversation.Refused {
			return 0.8
		}
		return -1.5
	case conversation.Summary:
		if m == d.messages[0] { // all that is left of what came before
			return 0.5
		}
		return -1.5
	case conversation.Report:
		if live { // the model had yet to pass it on
			return -0.5
		}
		return -1.5
	case writtenKind:
		return 1.5
	}
	switch {
	case live:
		return 1.1
	case m.Final:
		return 0
	}
	return 0.6 // what is worked out in mid-turn is said once, and densely
}

func typedWorth(q *quote) float64 {
	m := q.message
	if !q.isProse() {
		if q.cues.has(cueTrouble) && len(q.terms) > 4 {
			return 0.6
		}
		if q.index > 1 && q.index < len(m.quotes)-2 {
			return -6
		}
		return -2.5
	}
	worth, forRule := 3.0, 1.0
	if m.size() > 2*typedLength && q.offset > typedLength/2 && m.size()-q.offset > typedLength/3 || q.Quoted {
		worth, forRule = wordingWorth(q), 0.4
	}
	if m.Via == conversation.Typed && m.size() < 40 && prose.Weigh(m.Text) < prose.Request {
		return -2
	}
	if m.size() > typedLength && len(q.terms) < 4 {
		worth -= 2
	}
	if prose.StatesRule(q.Text) {
		worth += forRule
	}
	return worth
}

func wordingWorth(q *quote) (worth float64) {
	for _, c := range cueWorth {
		if q.cues.has(c.cue) {
			worth += c.worth
		}
	}
	if q.cues.has(cueReason) && q.cues.has(cueChoice|cueFinding|cueReversal) {
		worth += 0.5
	}
	return min(worth, 1.8)
}

func (d *dialogue) saidWorth(q *quote) float64 {
	m := q.message
	switch q.Kind {
	case prose.Code, prose.Noise:
		return -2.5
	case prose.Row:
		return wordingWorth(q) - 0.7
	}
	worth := wordingWorth(q)
	add := func(when bool, amount float64) {
		if when {
			worth += amount
		}
	}
	narrates := m.Kind == conversation.Reply && (q.cues.has(cueIntent) || !m.Final && prose.LeadsIn(q.Text) && q.index == len(m.quotes)-1)
	add(narrates, -0.4)
	add(narrates && !q.cues.has(telling) && !d.isLive(m), -1.8)
	add(narrates && q.cues&^openingCues == 0 && q.size < 80 && !d.isLive(m), -3)
	add(q.offset < 120 && !narrates, 0.2)
	add(m.Final && q.Line == m.quotes[len(m.quotes)-1].Line, 0.1)
	add(m.Final && q.offset < 250, 0.65)
	add(prose.IsQuestion(q.Text), 0.4)
	add(m.turn == 0, 0.25)
	add(!m.Final && q.index == len(m.quotes)-1 && !q.cues.has(cueReason), -0.3)
	worth += 0.4 * math.Log(float64(min(max(m.size(), 100), 2500))/800) // a long message has something to say
	add(prose.LeadsIn(q.Text), -0.3)
	add(!m.Final && m.Kind == conversation.Reply && !d.isLive(m) && q.cues.has(cueChore), -0.4)
	add(q.beginsLine() && q.Marker == "", 0.2)
	add(q.Marker == "-", -0.25)
	add(q.bold, 0.3)
	add(q.Kind == prose.Heading, -0.3)
	add(len(q.terms) < 4, -0.6)
	add(len(q.terms) < 3 && (q.index > 0 || !m.Final), -1)
	add(hasFigure(q.Text), 0.35)
	add(q.mostlyCode, -0.4)
	return worth
}

// hasFigure finds a number that stands alone, unlike those in names and line references.
func hasFigure(s string) bool {
	for i, b := range []byte(s) {
		if '0' <= b && b <= '9' && (i == 0 || s[i-1] >= utf8.RuneSelf || strings.IndexByte(" (~#`", s[i-1]) >= 0) {
			return true
		}
	}
	return false
}

func codeShare(s string) float64 {
	inCode, within := false, 0
	for _, b := range []byte(s) {
		if inCode = inCode != (b == '`'); inCode {
			within++
		}
	}
	return float64(within) / float64(len(s)+1)
}

// rare is the rarity from which two sentences that share a term are likely about one thing.
const rare = 0.55

func (d *dialogue) rareTerms(m *message) map[int32]bool {
	if m == nil {
		return nil
	}
	terms := map[int32]bool{}
	for _, q := range m.quotes {
		if q.offset > typedLength {
			break
		}
		for _, id := range q.terms {
			if q.isProse() && d.terms[id].rarity >= rare {
				terms[id] = true
			}
		}
	}
	return terms
}

// shared measures how much q has of terms.
func (d *dialogue) shared(q *quote, terms map[int32]bool) (sum float64) {
	for i, id := range q.terms {
		if terms[id] && !slices.Contains(q.terms[:i], id) {
			sum += d.terms[id].rarity
		}
	}
	return sum
}
