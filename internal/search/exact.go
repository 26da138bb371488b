package search

import (
	"cmp"
	"database/sql"
	"slices"
	"strings"
)

// addExact marks or adds the first passage of each handover and handoff that holds the query letter for
// letter, be it part of a word or punctuation. A query without terms is looked for in conversations too.
func (s *searcher) addExact(found []candidate, view int) ([]candidate, error) {
	if s.raw == "" {
		return found, nil
	}
	v := s.views[view]
	documents, err := s.maySpell(view)
	exact := map[key]*Range{}
	for _, document := range documents {
		if err != nil || len(exact) == s.Limit {
			break
		}
		var tail string // a match may begin in the passage before
		err = v.passages(firstKey(document), lastKey(document), func(k key, p Passage) bool {
			joined := tail + p.Text
			start, end := s.literal.Find(joined)
			if start < end && (s.Branch == "" || p.Branch == s.Branch) && !p.Time.Before(s.Since) {
				exact[k] = &Range{max(0, start-len(tail)), max(0, end-len(tail))}
				return false
			}
			tail = joined[max(0, len(joined)-2*len(s.raw)):]
			return true
		})
	}
	for i, c := range found {
		if found[i].exact = exact[c.key]; found[i].exact != nil {
			delete(exact, c.key)
		}
	}
	for k, at := range exact {
		found = append(found, candidate{view: view, key: k, exact: at})
	}
	return found, err
}

// maySpell returns, newest first, the documents that could hold the query.
func (s *searcher) maySpell(view int) (documents []int, err error) {
	v := s.views[view]
	table := "spellings JOIN documents USING (number)"
	if len(s.terms) == 0 {
		table = "documents"
	}
	documents, err = v.newestFirst(table)
	inner := s.innerTerms()
	documents = slices.DeleteFunc(documents, func(document int) bool { return !together(inner, view, document) })
	pieces := strings.FieldsFunc(strings.ToLower(s.raw), separates)
	return slices.DeleteFunc(documents, func(document int) bool {
		var spelled sql.NullString
		rows, failure := v.query("SELECT words FROM spellings WHERE number = ?", document)
		err = cmp.Or(err, one(rows, failure, &spelled))
		return spelled.Valid && slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(spelled.String, piece) })
	}), err
}

// innerTerms are those of the query's plain words that have a space on each side, and so are whole in any match.
func (s *searcher) innerTerms() (inner []*term) {
	fields := strings.Fields(strings.ToLower(s.raw))
	for i := 1; i < len(fields)-1; i++ {
		if strings.Trim(fields[i], "abcdefghijklmnopqrstuvwxyz") == "" {
			if place, found := s.places[stem(fields[i])]; found {
				inner = append(inner, s.terms[place])
			}
		}
	}
	return inner
}

// together reports whether a document has all the terms in passages that touch.
func together(terms []*term, view, document int) bool {
	return len(terms) == 0 || slices.ContainsFunc(within(terms[0].keys[view], document), func(k key) bool {
		return !slices.ContainsFunc(terms[1:], func(t *term) bool {
			return !holds(t.keys[view], k-1) && !holds(t.keys[view], k) && !holds(t.keys[view], k+1)
		})
	})
}
