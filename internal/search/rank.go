package search

import (
	"cmp"
	"slices"
)

// A passage scores for the query's words in it (BM25), near it and anywhere in its document, and for
// having them in the query's order. The first three are known from the index; the text is read only for the best.
const (
	saturation     = 1.2 // BM25's k1
	lengthEffect   = 0.7 // BM25's b
	typicalBytes   = 500 // of a passage
	everydayWeight = 0.75
	nearWeight     = 0.2  // of a word in the next passage, against one in this
	nearReach      = 3    // passages
	documentWeight = 0.15 // of a word that a document dwells on
	pairWeight     = 1    // of two words side by side, as in the query
	exactWeight    = 0.5  // of the whole query, letter for letter
	secondHand     = 0.75 // for calls and summaries, against what was said
	askedWeight    = 1.4  // for the user's words, when the query asks for them
	replacedWeight = 0.5  // for an entry that an edit replaced
)

// candidate is a passage whose text is still to be read.
type candidate struct {
	view    int
	key     key
	own     float64 // the weight of the terms in it
	context float64 // its score from what is not in it
	exact   *Range  // where it holds the whole query, if that is known
}

func byPromise(a, b candidate) int {
	switch more := a.own + a.context - (b.own + b.context); {
	case more > 0:
		return -1
	case more < 0:
		return 1
	}
	return cmp.Or(a.view-b.view, cmp.Compare(b.key, a.key))
}

// candidates appends the passages of one document that hold any term.
func (q *question) candidates(list []candidate, view, document, size int, typicalSize float64) []candidate {
	var own, near, best []float64
	var about float64
	for _, t := range q.terms {
		keys := within(t.keys[view], document)
		if len(keys) == 0 {
			continue
		}
		if own == nil {
			q.sums = append(q.sums[:0], make([]float64, 3*size)...)
			own, near, best = q.sums[:size], q.sums[size:2*size], q.sums[2*size:]
		}
		uses := float64(len(keys))
		about += t.weight * uses / (uses + saturation*(0.25+0.75*float64(size)/typicalSize))
		clear(best)
		for _, k := range keys {
			at := k.position()
			for i := max(0, at-nearReach); i <= min(size-1, at+nearReach); i++ {
				best[i] = max(best[i], nearWeight*2/float64(1+max(i-at, at-i)))
			}
		}
		for _, k := range keys {
			own[k.position()] += t.weight
			best[k.position()] = 0
		}
		for i, share := range best {
			near[i] += share * t.weight
		}
	}
	for i, weight := range own {
		if weight > 0 {
			list = append(list, candidate{view: view, key: firstKey(document) + key(i), own: weight, context: near[i] + documentWeight*about})
		}
	}
	return list
}

// scored is a hit with what is needed to fold it and to find its neighbours.
type scored struct {
	Hit
	candidate
	terms []string // sorted
}

// score reads a candidate's text.
func (q *question) score(c candidate, h Hit) scored {
	said := h.Passage.Text
	tokens := q.words.tokens(nil, said)
	terms := make([]string, len(tokens))
	uses := make([]float64, len(q.terms))
	paired := map[[2]int]bool{}
	before, score := -1, c.context
	for i, t := range tokens {
		terms[i] = t.term
		place := q.place(t)
		if place >= 0 {
			uses[place]++
			h.Matches = append(h.Matches, t.Range)
		}
		if t.extra {
			continue
		}
		if pair := [2]int{before, place}; place >= 0 && q.pairs[pair] && !paired[pair] {
			paired[pair] = true
			score += pairWeight * (q.terms[before].weight + q.terms[place].weight) / 2
		}
		before = place
	}
	length := 1 - lengthEffect + lengthEffect*float64(len(said))/typicalBytes
	for place, n := range uses {
		score += q.terms[place].weight * n * (saturation + 1) / (n + saturation*length)
	}
	if start, end := q.literal.Find(said); c.exact == nil && start < end {
		c.exact = &Range{start, end}
	}
	if c.exact != nil {
		score += exactWeight * max(q.weight, 1)
		h.Matches = append(h.Matches, *c.exact)
	}
	h.Score, h.Matches = score*q.standing(h), merge(h.Matches)
	slices.Sort(terms)
	return scored{h, c, slices.Compact(terms)}
}

// standing weighs a passage by where it is from.
func (q *question) standing(h Hit) float64 {
	switch speaker := h.Passage.Speaker; {
	case h.Document.Replaced:
		return replacedWeight
	case speaker == Actions || speaker == Failure || speaker == Summary:
		return secondHand
	case speaker == User && q.ofUser:
		return askedWeight
	}
	return 1
}

// merge sorts ranges, and joins those that touch.
func merge(ranges []Range) (merged []Range) {
	slices.SortFunc(ranges, func(a, b Range) int { return a.Start - b.Start })
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && r.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, r.End)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// byScore puts the newer first of two that tie.
func byScore(a, b scored) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), b.Passage.Time.Compare(a.Passage.Time), byPromise(a.candidate, b.candidate))
}
