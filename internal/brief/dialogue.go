package brief

import (
	"math"
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/prose"
	"takeover/internal/text"
)

// Only what is longer than this is cut: such a line is seldom one sentence.
const (
	longestSentence = 900
	longestLine     = 260 // of code or output
)

// mostSaid is how many bytes of the end are ranked. Before that only the user's words are.
const mostSaid = 512 << 10

// A dialogue is all that was said in a story, sentence by sentence.
type dialogue struct {
	*story
	messages []*message
	quotes   []*quote
	ids      map[string]int32
	terms    []term
	words    []string // of the sentence in hand
	known    haystack // what the reader has from elsewhere
}

// A message is what one speaker said at one time.
type message struct {
	*event
	at     int // in events
	turn   int
	label  string
	quotes []*quote
}

// A quote is a sentence or line that may be chosen.
type quote struct {
	prose.Sentence
	message    *message
	index      int // in its message
	offset     int // the units before it there
	size       int
	mostlyCode bool
	bold       bool
	terms      []int32
	cues       cue

	worth      float64
	pinned     bool     // the first part must have it
	names      bool     // it tells its prompt from others
	needs      []*quote // it would mislead or puzzle without them
	under      *quote   // the heading or lead-in that gives it its sense
	introduces *quote   // the first of what it only leads up to
	gain       float64  // its worth when it was chosen
	claim      float64  // on the first part
	part       part
}

// A term is a word of the dialogue.
type term struct {
	phrases []phrase
	quotes  int     // how many have it
	rarity  float64 // from 0, in every sentence, to 1
	weight  float64 // its rarity, less if it came up only in passing
	turns   int     // how many have it
	seenIn  *quote
}

// writtenKind is the handover that a conversation carried on, as if it were said there.
const writtenKind conversation.Kind = "written"

func newDialogue(s *story, known string) *dialogue {
	d := &dialogue{story: s, known: newHaystack(known)}
	said := 0
	horizon := s.last(func(e *event) bool {
		if e.Kind != conversation.Command {
			said += len(e.Text)
		}
		return said > mostSaid
	})
	expected := min(said/30, 4000) // new words grow scarce
	d.ids, d.terms = make(map[string]int32, expected), make([]term, 0, expected)
	for number, t := range s.turns {
		for at := t.start; at < t.end; at++ {
			if at == s.own && s.EarlierWritten != "" {
				d.add(&event{Kind: writtenKind}, s.EarlierWritten, at, number)
			}
			switch e := &s.events[at]; {
			case at >= horizon || e.Kind == conversation.Prompt && len(e.Text) <= typedLength:
				d.add(e, e.Text, at, number)
			case e.Kind == conversation.Prompt:
				d.add(e, gist(e.Text, typedLength), at, number)
			}
		}
	}
	for i := range d.terms {
		t := &d.terms[i]
		t.rarity = 1 - math.Log(float64(t.quotes))/math.Log(float64(len(d.quotes)+1))
		if t.weight = t.rarity; t.turns == 1 && len(d.turns) > 1 {
			t.weight *= 0.7
		}
	}
	return d
}

func (d *dialogue) add(e *event, said string, at, turn int) {
	m := &message{event: e, at: at, turn: turn, label: labelOf(e)}
	if m.label == "" {
		return
	}
	sentences := foldBroken(prose.Sentences(said))
	if !m.byUser() {
		sentences = foldLists(sentences)
	}
	quotes := make([]quote, len(sentences))
	m.quotes = make([]*quote, 0, len(sentences))
	offset := 0
	for i, sentence := range sentences {
		q := &quotes[i]
		*q = quote{Sentence: sentence, message: m, index: i, offset: offset, bold: strings.Contains(sentence.Text, "**")}
		q.mostlyCode = codeShare(q.Text) > 0.5
		q.Text = d.tidy(q)
		q.size = text.Units(q.Text)
		offset += q.size
		d.index(q)
		m.quotes = append(m.quotes, q)
	}
	if len(m.quotes) > 0 {
		d.messages, d.quotes = append(d.messages, m), append(d.quotes, m.quotes...)
	}
}

// tidy drops from a quote what takes room and tells nothing. The user's words stay as they are.
func (d *dialogue) tidy(q *quote) string {
	s := q.Text
	if q.message.byUser() && q.Kind == prose.Text {
		s = prose.WithoutEmphasis(s)
	} else if !q.message.byUser() {
		if q.Kind != prose.Code {
			s = withoutPlainCode(prose.WithoutEmphasis(prose.WithoutFileLinks(s)))
		}
		s = d.shortPaths(s)
	}
	switch {
	case q.Kind != prose.Code && q.Kind != prose.Noise:
		return ends(prose.Inline(s), longestSentence)
	case q.message.turn >= len(d.turns)-recentTurns:
		return ends(prose.Inline(s), longestLine)
	case q.message.byUser() && !cuesOf(s[:min(len(s), longestLine)]).has(cueTrouble):
		return clipped(s, longestLine/3)
	}
	return ends(prose.Inline(s), longestLine*2/3)
}

// index finds the terms and cues of q.
func (d *dialogue) index(q *quote) {
	d.words = slices.AppendSeq(d.words[:0], prose.WordsSeq(q.Text))
	q.terms = make([]int32, len(d.words))
	for i, word := range d.words {
		id, found := d.ids[word]
		if !found {
			id = int32(len(d.terms))
			d.ids[word], d.terms = id, append(d.terms, term{phrases: phrasesByWord()[word]})
		}
		t := &d.terms[id]
		if t.seenIn == nil || t.seenIn.message.turn != q.message.turn {
			t.turns++
		}
		if t.seenIn != q {
			t.seenIn = q
			t.quotes++
		}
		q.terms[i] = id
		if t.phrases != nil {
			q.cues |= cuesAt(t.phrases, d.words, i)
		}
	}
}

func (m *message) byUser() bool { return m.Kind == conversation.Prompt }

func (m *message) size() int {
	last := m.quotes[len(m.quotes)-1]
	return last.offset + last.size
}

func (q *quote) isProse() bool { return q.Kind == prose.Text || q.Kind == prose.Heading }

func (q *quote) beginsLine() bool { return q.index == 0 || q.message.quotes[q.index-1].Line != q.Line }
