package search

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"takeover/internal/prose"
	"takeover/internal/text"
)

// DefaultLimit is the number of hits for a Query that sets none.
const DefaultLimit = 20

// maxTerms is how many different words of a query count.
const maxTerms = 64

// Query is a question, loose keywords or exact text. What is in double quotes must be in a hit as written.
type Query struct {
	Text   string
	Since  time.Time
	Branch string
	File   string // relative to the repository: only what was said in the turns that edited or named it
	Limit  int
}

// term is a word of a query.
type term struct {
	text   string
	prefix bool    // it also stands for the terms that begin with it
	weight float64 // by its rarity
	keys   [][]key // the passages that hold it, for each view
}

// question is a Query's text, understood.
type question struct {
	words   analyser
	terms   []*term
	places  map[string]int  // of each term in terms
	pairs   map[[2]int]bool // the terms that stand side by side
	quoted  []string
	literal text.Phrase
	raw     string
	ofUser  bool      // it asks what the user said
	weight  float64   // of all the terms
	sums    []float64 // candidates uses it again for each document
}

func parse(s string, limit int) *question {
	s = strings.TrimSpace(s)
	q := &question{places: map[string]int{}, pairs: map[[2]int]bool{}, raw: s}
	pieces := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(s), `"`)
	for i := 1; i < len(pieces)-1; i += 2 {
		if prose.Squeeze(pieces[i]) != "" {
			q.quoted = append(q.quoted, pieces[i])
		}
	}
	if len(pieces) == 3 && pieces[0]+pieces[2] == "" && pieces[1] != "" {
		q.raw = pieces[1]
	}
	q.literal = text.NewPhrase(q.raw)
	q.ofUser = asksOfUser(s)
	before := -1
	for _, t := range q.words.tokens(nil, s) {
		first, size := utf8.DecodeRuneInString(t.term)
		if t.extra && unspaced(first) {
			continue
		}
		place, known := q.places[t.term]
		if !known {
			if place = len(q.terms); place == limit {
				break
			}
			q.places[t.term] = place
			q.terms = append(q.terms, &term{text: t.term, prefix: unspaced(first) && size == len(t.term)})
		}
		if !t.extra {
			if before >= 0 && before != place {
				q.pairs[[2]int{before, place}] = true
			}
			before = place
		}
	}
	return q
}

// place returns which of the question's terms a token is, or -1.
func (q *question) place(t token) int {
	if place, found := q.places[t.term]; found {
		return place
	}
	for place, term := range q.terms {
		if term.prefix && strings.HasPrefix(t.term, term.text) {
			return place
		}
	}
	return -1
}

// lookUp finds the passages of each term, and weighs it. A word that is nowhere is taken for the beginning of one.
func (q *question) lookUp(views []*view) error {
	total := 0
	for _, v := range views {
		for _, size := range v.sizes {
			total += size
		}
	}
	for _, t := range q.terms {
		found, err := t.lookUp(views)
		if err == nil && found == 0 && !t.prefix && len(t.text) >= 3 {
			t.prefix = true
			found, err = t.lookUp(views)
		}
		if err != nil {
			return err
		}
		if found > 0 {
			t.weight = math.Log(1 + (float64(total-found)+0.5)/(float64(found)+0.5))
			if prose.IsEveryday(t.text) {
				t.weight *= everydayWeight
			}
			q.weight += t.weight
		}
	}
	return nil
}

func (t *term) lookUp(views []*view) (found int, err error) {
	query := match(t.text)
	if t.prefix {
		query += "*"
	}
	t.keys = make([][]key, len(views))
	for i, v := range views {
		if t.keys[i], err = v.find(query); err != nil {
			return 0, err
		}
		found += len(t.keys[i])
	}
	return found, nil
}
