package search

import (
	"slices"
	"strings"
	"time"

	"takeover/internal/prose"
)

// leastRead is how many passages are read and scored, for the best to be among them.
const leastRead = 100

// Search returns the passages that best answer q, best first.
func Search(q Query, indexes ...*Index) (hits []Hit, err error) {
	if q.Limit <= 0 {
		q.Limit = DefaultLimit
	}
	err = reading(indexes, q.Since, time.Time{}, func(views []*view) error {
		s := searcher{q, parse(q.Text, maxTerms), views}
		hits, err = s.run()
		return err
	})
	return hits, err
}

// searcher is one search under way.
type searcher struct {
	Query
	*question
	views []*view
}

func (s *searcher) run() ([]Hit, error) {
	if err := s.lookUp(s.views); err != nil {
		return nil, err
	}
	var candidates []candidate
	for i := range s.views {
		found, err := s.gather(i)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, found...)
	}
	slices.SortFunc(candidates, byPromise)
	best, err := s.read(candidates, s.quoted)
	// Quotes amid other words may be those of an error message, with a value that we never saw.
	if err == nil && len(best) == 0 && len(s.quoted) > 0 && prose.Squeeze(strings.Join(s.quoted, "")) != prose.Squeeze(s.Text) {
		best, err = s.read(candidates, nil)
	}
	if err != nil {
		return nil, err
	}
	return s.withReplies(foldRepeats(best, s.Limit))
}

// gather returns the candidates of one view that pass the filters.
func (s *searcher) gather(view int) (found []candidate, err error) {
	v := s.views[view]
	typical, most := typicalSize(s.views), 0
	for _, t := range s.terms {
		most += len(t.keys[view])
	}
	found = make([]candidate, 0, most)
	for document, size := range v.sizes {
		found = s.candidates(found, view, document, size, typical)
	}
	if found, err = s.addExact(found, view); err != nil {
		return nil, err
	}
	if s.File != "" {
		if found, err = s.aboutFile(found, view); err != nil {
			return nil, err
		}
	}
	if s.Branch == "" {
		return found, nil
	}
	onBranch, err := v.find(match(branchMark(s.Branch)))
	return slices.DeleteFunc(found, func(c candidate) bool { return !holds(onBranch, c.key) }), err
}

func typicalSize(views []*view) float64 {
	passages, documents := 0, 0
	for _, v := range views {
		documents += len(v.sizes)
		for _, size := range v.sizes {
			passages += size
		}
	}
	return float64(max(passages, 1)) / float64(max(documents, 1))
}

// read scores the most promising candidates that hold the phrases, and returns them best first.
func (s *searcher) read(candidates []candidate, phrases []string) (best []scored, err error) {
	var needed []*term
	for _, t := range s.words.tokens(nil, strings.Join(phrases, " ")) {
		if place := s.place(t); place >= 0 && !t.extra {
			needed = append(needed, s.terms[place])
		}
	}
	taken := map[[2]int]int{}
	for _, c := range candidates {
		if len(best) >= max(leastRead, 2*s.Limit) && c.exact == nil {
			continue
		}
		// A document gives no more than could be shown, or one long one would crowd out the rest.
		document := [2]int{c.view, c.key.document()}
		if c.exact == nil && (taken[document] >= s.Limit || slices.ContainsFunc(needed, func(t *term) bool { return !holds(t.keys[c.view], c.key) })) {
			continue
		}
		h, err := s.views[c.view].hit(c.key)
		if err != nil {
			return nil, err
		}
		lacks := func(phrase string) bool {
			return !strings.Contains(prose.Squeeze(h.Passage.Text), prose.Squeeze(phrase))
		}
		if !h.Passage.Time.Before(s.Since) && (c.exact != nil || !slices.ContainsFunc(phrases, lacks)) {
			best = append(best, s.score(c, h))
			taken[document]++
		}
	}
	slices.SortFunc(best, byScore)
	return best, nil
}
