package viewer

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"takeover/internal/handoff"
	"takeover/internal/search"
	"takeover/internal/text"
	"takeover/internal/workspace"
)

const (
	maxHits   = 50
	maxMarks  = 8
	nearBytes = 48 // of a hit's text, enough to tell its place from others
)

func (v views) search() (list, error) {
	query := strings.TrimSpace(v.query.Get("q"))
	if query == "" {
		return list{}, nil
	}
	if v.home == nil {
		return v.searchStore(query)
	}
	var searcher workspace.Searcher
	searcher.AddAll(v.home, nil)
	index, sources, err := handoff.SearchSources(v.store)
	if searcher.Fail(err); len(sources) > 0 {
		searcher.AddSources(v.home, index, sources)
	}
	hits, err := searcher.Search(search.Query{Text: query, Limit: maxHits})
	l, all := list{Problems: searcher.Problems}, v.home.Projects()
	for _, hit := range hits {
		l.Rows = append(l.Rows, hitRow(hit, all))
	}
	return l, err
}

// searchStore needs no index, which a private or distant store must not leave here.
func (v views) searchStore(phrase string) (list, error) {
	matches, err := v.store.Search(handoff.Filter{Query: phrase, Limit: new(handoff.Whole(handoff.MaxSearchLimit))})
	var l list
	for _, match := range slices.Backward(matches) {
		r := handoffRow(match)
		r.Marks = []string{phrase}
		r.Show += "?" + url.Values{"mark": r.Marks}.Encode()
		l.Rows = append(l.Rows, r)
	}
	return l, err
}

func hitRow(hit search.Hit, all []*workspace.Workspace) row {
	d := hit.Document
	r := row{link: link{Label: d.Title, Show: "handoff/" + d.ID}, Facts: facts("Handoff", d.ID), Time: d.Created, Excerpt: excerptOf(hit)}
	place := placeOf(hit)
	if p, ok := ownerOf(d, all); ok {
		r.Facts, r.Show = facts(kindName(workspace.Kind(d.Kind)), p.Name(), d.Branch), p.address("entry", d.ID)
		if hit.Passage.Speaker != "" {
			r.Label = cmp.Or(p.TitleOf(d.ID), d.Title, d.ID)
			r.Show = p.address("conversation", d.ID)
			place.Set("event", strconv.Itoa(hit.Passage.N))
		}
	}
	if d.Replaced {
		r.State = "replaced"
	}
	r.Show, r.Marks = r.Show+"?"+place.Encode(), place["mark"]
	return r
}

func longestFirst(matches []search.Range) []search.Range {
	return slices.SortedStableFunc(slices.Values(matches), func(a, b search.Range) int { return (b.End - b.Start) - (a.End - a.Start) })
}

// excerptOf is a few lines' worth, from a word shortly before the longest match. The page cuts its end.
func excerptOf(hit search.Hit) string {
	const before, length = 50, 300
	said := hit.Passage.Text
	if matches := longestFirst(hit.Matches); len(matches) > 0 && matches[0].Start > before {
		start := matches[0].Start - before
		start += strings.IndexAny(said[start:matches[0].Start], " \n") + 1
		said = "…" + strings.ToValidUTF8(said[start:], "")
	}
	return text.Clip(text.OneLine(strings.NewReplacer("**", "", "### ", "", "## ", "", "```", "").Replace(said)), length)
}

// placeOf names a hit by its matches, longest first, and by the text from the longest on.
func placeOf(hit search.Hit) url.Values {
	place, said := url.Values{}, hit.Passage.Text
	for _, m := range longestFirst(hit.Matches) {
		if !place.Has("near") {
			near, _, _ := strings.Cut(said[m.Start:min(m.Start+nearBytes, len(said))], "\n")
			place.Set("near", strings.ToValidUTF8(near, ""))
		}
		if word := strings.ToLower(said[m.Start:m.End]); len(place["mark"]) < maxMarks && !slices.Contains(place["mark"], word) {
			place.Add("mark", word)
		}
	}
	return place
}

// ownerOf finds a document's project by its path, which several may have had in turn.
func ownerOf(d search.Document, all []*workspace.Workspace) (project, bool) {
	there := slices.DeleteFunc(slices.Clone(all), func(w *workspace.Workspace) bool { return w.Identity.Root != d.Project })
	for i, w := range there {
		if i == len(there)-1 {
			return project{w}, true
		}
		if _, err := w.Find(d.ID); err == nil {
			return project{w}, true
		}
	}
	return project{}, false
}
