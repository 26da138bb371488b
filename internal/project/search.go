package project

import (
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/safefile"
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
	return matchesIn(listing.Items, p.Root, query), listing.Problems
}

// SearchAll is Search in every project that takeover has seen, gone ones too.
func (p *Project) SearchAll(query string) (matches []Match, problems []string) {
	seen := map[string]bool{}
	add := func(listing Listing, name string) {
		fresh := slices.DeleteFunc(listing.Items, func(i Item) bool { return seen[i.ID] })
		for _, item := range fresh {
			seen[item.ID] = true
		}
		matches, problems = append(matches, matchesIn(fresh, name, query)...), append(problems, listing.Problems...)
	}
	roots := []string{p.Root}
	for _, s := range shelvesIn(worktreeFolder) {
		if l, err := safefile.ReadJournal[ledger](s.path(ledgerName, "")); err == nil && l.Root != p.Root {
			roots = append(roots, l.Root)
		}
	}
	for _, root := range roots {
		if other, err := Open(root); err == nil {
			listing, _ := other.List(true) // what a file refuses, the shelves below still give
			add(listing, other.Root)
		}
	}
	for _, place := range shelfKinds {
		for _, s := range shelvesIn(place.folder) {
			var listing Listing
			skip := map[string]bool{}
			for _, id := range s.ids("") {
				skip[id] = seen[id]
			}
			listing.addShelf(s, place.kind, "", skip)
			name := filepath.Base(string(s))
			add(listing, name[:max(0, strings.LastIndexByte(name, '-'))])
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return b.Created.Compare(a.Created) })
	slices.Sort(problems)
	return matches, slices.Compact(problems)
}

func matchesIn(items []Item, project, query string) []Match {
	var matches []Match
	phrase := text.NewPhrase(query)
	for _, item := range items {
		if line := phrase.Excerpt(item.Body); line != "" {
			matches = append(matches, Match{item, project, line})
		}
	}
	return matches
}
