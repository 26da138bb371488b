package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"takeover/internal/prose"
)

const (
	promptBytes   = 2000 // read from each end of a prompt: what is pasted lies between the request's words
	promptTerms   = 24
	commonMarks   = 400 // a term with this many topic marks tells no documents apart
	relationHits  = 3
	dwellPassages = 25                     // a document dwells on a word that is in one passage of this many
	relatedWait   = 250 * time.Millisecond // for a writer to commit; a prompt is held up meanwhile
	// A small index is weighed as if it had this many more documents, all of everyday words.
	imaginedDocuments = 20
)

// Relation is a document that a prompt is about.
type Relation struct {
	Document Document
	Hits     []Hit              // its best passages, if it was chosen
	Score    float64            // grows with the rarity of the words and with how much the document dwells on them
	Rarity   map[string]float64 // by the stem of each of its words that the prompt has: the logarithm of one in how many documents have it
	Share    float64            // from 0 to 1: how much of the prompt's weight it dwells on, words found nowhere included
}

// Related returns the documents that a prompt is most about, best first. It lists any that shares a
// distinctive word: whether that is enough is for the caller to judge. Passages cost most, so
// they are found only for the relation whose index choose returns, if that is not negative.
func (x *Index) Related(prompt string, limit int, choose func([]Relation) int) (relations []Relation, err error) {
	deadline := time.Now().Add(relatedWait)
	err = reading([]*Index{x}, time.Time{}, deadline, func(views []*view) error {
		relations, err = related(topicOf(prompt), views, limit, choose)
		return err
	})
	return relations, unlessLate(err, deadline)
}

// topicOf returns the question that a prompt's less usual words make.
func topicOf(prompt string) *question {
	if len(prompt) > 2*promptBytes {
		prompt = prompt[:promptBytes] + "\n" + prompt[len(prompt)-promptBytes:]
	}
	q := parse(prompt, math.MaxInt)
	terms := slices.DeleteFunc(q.terms, func(t *term) bool {
		grammar := strings.ContainsFunc(t.text, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) })
		return prose.IsEveryday(t.text) || len(t.text) < 2 || t.prefix || grammar
	})
	if len(terms) > promptTerms {
		terms = slices.Delete(terms, promptTerms*2/3, len(terms)-promptTerms/3)
	}
	q.terms, q.pairs = terms, nil
	clear(q.places)
	for place, t := range terms {
		q.places[t.text] = place
	}
	return q
}

// tally is what a document has of a prompt.
type tally struct {
	view, document int
	score, weight  float64
	terms          []*term
}

func related(q *question, views []*view, limit int, choose func([]Relation) int) ([]Relation, error) {
	tallies, err := weighTopics(q, views)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(tallies, func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.score, a.score), b.view-a.view, b.document-a.document)
	})
	var relations []Relation
	for _, t := range tallies[:min(len(tallies), max(limit, 0))] {
		slices.SortStableFunc(t.terms, func(a, b *term) int { return cmp.Compare(b.weight, a.weight) })
		document, err := views[t.view].document(t.document)
		if err != nil {
			return nil, err
		}
		r := Relation{Document: document, Score: t.score, Share: min(1, t.weight/q.weight), Rarity: map[string]float64{}}
		for _, term := range t.terms {
			r.Rarity[term.text] = term.weight
		}
		relations = append(relations, r)
	}
	if i := choose(relations); i >= 0 && i < len(relations) {
		relations[i].Hits, err = tallies[i].bestHits(q, views)
	}
	return relations, err
}

// weighTopics weighs each term by how few documents hold it, and tallies those documents.
func weighTopics(q *question, views []*view) ([]*tally, error) {
	documents := imaginedDocuments
	for _, v := range views {
		documents += len(v.sizes)
	}
	tallies := map[[2]int]*tally{}
	for _, t := range q.terms {
		marks, common := map[[2]int]float64{}, false
		for i, v := range views {
			keys, err := v.keys("SELECT coalesce(group_concat(rowid), '') FROM (SELECT rowid FROM words(?) LIMIT ?)", match(topicMark+t.text), commonMarks)
			if err != nil {
				return nil, err
			}
			if common = len(keys) == commonMarks; common {
				break
			}
			for _, k := range v.visible(keys) {
				marks[[2]int{i, k.document()}]++
			}
		}
		if common {
			continue
		}
		t.weight = math.Log(float64(documents) / float64(max(len(marks), 1)))
		q.weight += t.weight
		for at, n := range marks {
			if tallies[at] == nil {
				tallies[at] = &tally{view: at[0], document: at[1]}
			}
			// A long conversation mentions everything once, so a word counts in full only if it keeps coming up.
			uses, size := math.Pow(3, n-1), float64(views[at[0]].sizes[at[1]])
			credit := t.weight * min(1, uses*dwellPassages/size)
			d := tallies[at]
			d.score, d.weight, d.terms = d.score+credit*(1+(n-1)/4), d.weight+credit, append(d.terms, t)
		}
	}
	return slices.Collect(maps.Values(tallies)), nil
}

// bestHits looks for the passages with the rarest of the terms.
func (t *tally) bestHits(q *question, views []*view) (hits []Hit, err error) {
	const rarest = 4
	v, own := views[t.view], map[key]float64{}
	for _, term := range t.terms[:min(len(t.terms), rarest)] {
		keys, err := v.findWithin(match(term.text), firstKey(t.document), lastKey(t.document))
		if err != nil {
			return nil, err
		}
		for _, k := range keys {
			own[k] += term.weight
		}
	}
	var candidates []candidate
	for k, weight := range own {
		candidates = append(candidates, candidate{view: t.view, key: k, own: weight})
	}
	slices.SortFunc(candidates, byPromise)
	var best []scored
	for _, c := range candidates[:min(len(candidates), 2*relationHits)] {
		h, err := v.hit(c.key)
		if err != nil {
			return nil, err
		}
		best = append(best, q.score(c, h))
	}
	slices.SortFunc(best, byScore)
	for _, b := range foldRepeats(best, relationHits) {
		hits = append(hits, b.Hit)
	}
	return hits, nil
}
