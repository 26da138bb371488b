package search

import (
	"encoding/hex"
	"strings"
)

// Besides its own terms, a passage is filed under marks, which no text can produce.

// topicMark is given for the first, third and ninth passage of a document to hold a term. Which documents
// dwell on a word can then be read without reading every use of it.
const topicMark = "^"

func marksTopic(uses int32) bool { return uses == 1 || uses == 3 || uses == 9 }

func branchMark(branch string) string { return "@" + hex.EncodeToString([]byte(branch)) }

// marker makes the row of the words table for each passage of one document, in order.
type marker struct {
	words  *analyser
	uses   map[string]*termUse
	seen   int32
	tokens []token
	row    []byte
}

type termUse struct{ passages, last int32 }

func newMarker(words *analyser) *marker { return &marker{words: words, uses: map[string]*termUse{}} }

func (m *marker) clone() *marker {
	c := newMarker(m.words)
	c.seen = m.seen
	for term, use := range m.uses {
		c.uses[term] = new(*use)
	}
	return c
}

func (m *marker) terms(p Passage) string {
	m.seen++
	m.tokens = m.words.tokens(m.tokens[:0], p.Text)
	m.row = append(m.row[:0], branchMark(p.Branch)...)
	for _, t := range m.tokens {
		use := m.uses[t.term]
		if use == nil {
			use = &termUse{}
			m.uses[t.term] = use
		} else if use.last == m.seen {
			continue
		}
		*use = termUse{use.passages + 1, m.seen}
		m.row = append(append(m.row, ' '), t.term...)
		if marksTopic(use.passages) {
			m.row = append(append(m.row, " "+topicMark...), t.term...)
		}
	}
	return string(m.row)
}

// spellings lists a text's different words, in lower case. Each word of a substring is part of one of them.
func spellings(passages []Passage) string {
	var whole, list strings.Builder
	for _, p := range passages {
		whole.WriteString(p.Text)
	}
	seen := map[string]bool{}
	lower := strings.ToLower(whole.String())
	for word := range strings.FieldsFuncSeq(lower, separates) {
		if !seen[word] {
			seen[word] = true
			list.WriteString(word)
			list.WriteByte(' ')
		}
	}
	return list.String()
}

// separates reports whether r is ASCII, and no letter or digit.
func separates(r rune) bool { return r < 0x80 && byte(r)|0x20-'a' >= 26 && !isDigit(byte(r)) }
