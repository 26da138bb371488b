package brief

import (
	"cmp"
	"iter"
	"slices"

	"takeover/internal/conversation"
	"takeover/internal/prose"
)

const (
	enoughLetters = 40   // of a prompt, to tell it from others
	fewestLetters = 12   // a shorter one, long ago, was only a nod
	namedPrompts  = 80   // so many of the last are named whatever their worth
	requestRoom   = 1400 // of the latest request, in units
	liveRoom      = 900  // of the last words of an unfinished turn
	reversalReach = 150  // sentences
	longestLeadIn = 160
)

// link ties each sentence to those that it cannot be read without.
func (d *dialogue) link() {
	var replies []*message // since the last prompt
	prompts := 0
	for _, m := range d.messages {
		linkWithin(m)
		if !m.byUser() {
			replies = append(replies, m)
			continue
		}
		if len(replies) > 0 {
			d.linkAnswer(m, replies[len(replies)-1])
		}
		replies = replies[:0]
	}
	for _, m := range slices.Backward(d.messages) {
		if m.byUser() {
			if prompts++; (prompts <= namedPrompts || m.turn == 0) && (m.size() >= fewestLetters || m.turn >= len(d.turns)-recentTurns) {
				opening := enough(slices.All(m.quotes))
				for _, q := range opening {
					q.names, q.needs = true, append(q.needs, opening...)
				}
			}
		}
	}
	d.linkReversals()
}

// enough returns the first of quotes, up to enoughLetters.
func enough(quotes iter.Seq2[int, *quote]) (first []*quote) {
	letters := 0
	for _, q := range quotes {
		if first, letters = append(first, q), letters+countLetters(q.Text); letters >= enoughLetters {
			break
		}
	}
	return first
}

func linkWithin(m *message) {
	var title, leadIn, item, header, lineStart *quote
	for i, q := range m.quotes {
		var previous *quote
		if i > 0 {
			previous = m.quotes[i-1]
		}
		need := func(other *quote) {
			if other != nil {
				q.needs = append(q.needs, other)
			}
		}
		if q.beginsLine() {
			lineStart = q
		}
		switch {
		case q.Kind == prose.Heading:
			title, leadIn, item = q, nil, nil
		case q.Kind == prose.Row && (previous == nil || previous.Kind != prose.Row):
			header = q
		case q.Kind == prose.Row:
			q.under = header
		case q.Kind != prose.Text:
		case q != lineStart:
			if q.cues.has(cueBack) {
				need(previous)
			}
			if lineStart.Marker != "" || lineStart.bold && lineStart.size < longestLeadIn {
				need(lineStart)
			}
		case q.Marker != "" && q.Indent > 0 && item != nil:
			need(item)
		case q.Marker != "":
			// Under "Not done", an item means the opposite of what it does alone.
			item = q
			q.under = cmp.Or(leadIn, title)
		default:
			leadIn, item = nil, nil
			if previous != nil && previous == title {
				q.under = title
			}
		}
		if q.Kind == prose.Text && prose.LeadsIn(q.Text) && lineStart.Marker == "" && q.size < longestLeadIn {
			leadIn = q
		}
		// What only introduces something comes with the first of it.
		if previous != nil && (previous.Kind == prose.Heading && len(previous.terms) < 6 || previous.Kind == prose.Text && prose.LeadsIn(previous.Text)) {
			previous.introduces = q
		}
	}
}

// linkReversals makes a sentence that was later taken back bring that with it.
func (d *dialogue) linkReversals() {
	for i, later := range d.quotes {
		if !later.cues.has(cueReversal) || !later.isProse() || later.message.Kind != conversation.Reply && !later.message.byUser() {
			continue
		}
		// "I was wrong." leaves its subject to the next sentence.
		about := &message{quotes: []*quote{{Sentence: later.Sentence, terms: later.terms}}}
		if next := later.index + 1; len(later.terms) < 8 && next < len(later.message.quotes) {
			later.needs = append(later.needs, later.message.quotes[next])
			about.quotes[0].terms = slices.Concat(later.terms, later.message.quotes[next].terms)
		}
		terms := d.rareTerms(about)
		for _, earlier := range d.quotes[max(0, i-reversalReach):i] {
			if earlier.message != later.message && !earlier.message.byUser() && earlier.cues.has(cueCause|cueReason|cueFinding|cueChoice) && d.shared(earlier, terms) >= 1.6 {
				earlier.needs = append(earlier.needs, later)
			}
		}
	}
}

// pin marks what the first part must have: the start of the first request, the latest, and the end of the last reply.
func (d *dialogue) pin() {
	request := d.request
	var reply *message
	for _, m := range d.messages {
		switch {
		case m.Kind == conversation.Reply:
			reply = m
		case m.event == d.turns[0].prompt && m.at < request.start:
			for _, q := range m.quotes {
				q.pinned = q.names && d.written == ""
			}
		case m.byUser() && m.at >= request.start:
			room := requestRoom
			for _, q := range m.quotes {
				if q.worth += 1.5; q.names || q.isProse() && (q.size <= room || q.index == len(m.quotes)-1) {
					q.pinned, room = true, room-q.size
				}
			}
		}
	}
	room := liveRoom
	for _, m := range slices.Backward(d.messages) {
		if m.Kind != conversation.Reply {
			continue
		}
		if room -= m.size(); room < 0 || !d.isLive(m) {
			break
		}
		for _, q := range m.quotes {
			q.pinned = q.pinned || q.isProse()
		}
	}
	if reply != nil {
		for _, q := range enough(slices.Backward(reply.quotes)) {
			q.pinned = true
		}
	}
}
