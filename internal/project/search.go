package project

import (
	"cmp"
	"maps"
	"slices"

	"takeover/internal/handover"
	"takeover/internal/text"
)

// Match is an entry that holds the text searched for.
type Match struct {
	Item
	Project string
	Line    string // around the first place
}

// Search finds text in the project's written, automatic and archived entries.
func (p *Project) Search(query string) (matches []Match, problems []string) {
	listing, err := p.List(true)
	if err != nil {
		return nil, []string{err.Error()}
	}
	phrase := text.NewPhrase(query)
	for _, item := range listing.Items {
		matches = appendMatch(matches, item, p.Root, phrase)
	}
	return matches, listing.Problems
}

// SearchAll is Search in every project that takeover has seen, gone ones too.
func (p *Project) SearchAll(query string) (matches []Match, problems []string) {
	seen, phrase := map[string]bool{}, text.NewPhrase(query)
	add := func(listing Listing, name string) {
		for _, item := range listing.Items {
			if !seen[item.ID] {
				matches, seen[item.ID] = appendMatch(matches, item, cmp.Or(item.Root, name), phrase), true
			}
		}
		problems = append(problems, listing.Problems...)
	}
	roots := map[shelf]string{}
	for _, s := range shelvesIn(worktreeFolder) {
		roots[s] = s.storedLedger().Root
	}
	for _, root := range slices.Concat([]string{p.Root}, slices.Sorted(maps.Values(roots))) {
		if other, err := Open(root); err == nil && root != "" {
			listing, _ := other.list((*handover.Document).All, func(shelf) []string { return nil }, nil) // a file that is refused has its archive
			add(listing, other.Root)
		}
	}
	for s, kind := range everyShelf {
		var listing Listing
		listing.addShelf(s, kind, slices.DeleteFunc(s.ids(""), func(id string) bool { return seen[id] }))
		add(listing, roots[s])
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return b.Created.Compare(a.Created) })
	slices.Sort(problems)
	return matches, slices.Compact(problems)
}

// appendMatch adds item to matches if it holds phrase.
func appendMatch(matches []Match, item Item, project string, phrase text.Phrase) []Match {
	if line := phrase.Excerpt(item.Body); line != "" {
		return append(matches, Match{item, project, line})
	}
	return matches
}
