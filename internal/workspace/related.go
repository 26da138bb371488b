package workspace

import (
	"time"

	"takeover/internal/search"
	"takeover/internal/session"
	"takeover/internal/thread"
)

// relation is the earlier work that a prompt is about.
type relation struct {
	member thread.Member
	hits   []search.Hit
	now    time.Time
}

func (r relation) passages(budget int) string {
	if len(r.hits) == 0 {
		return ""
	}
	return "## What was said about it\n" + search.Format(r.hits, search.Style{Budget: budget, Show: ShowTool}, r.now)
}

// related returns the work that a prompt is clearly about, if there is any.
func (w *Workspace) related(b *board, state session.State, ask thread.Ask) relation {
	const candidates = 8
	if !w.Config.Capture || !exists(w.path(indexName)) {
		return relation{}
	}
	index, err := search.Open(w.path(indexName))
	if err != nil {
		return relation{}
	}
	defer func() { _ = index.Close() }()
	var m thread.Member
	chosen := -1
	found, _ := index.Related(ask.Query(), candidates, func(found []search.Relation) int {
		m, chosen = w.clearest(b, state, ask, found)
		return chosen
	})
	if chosen < 0 || chosen >= len(found) { // when in doubt, nothing
		return relation{}
	}
	if m.Thread() == "" && b.err == nil {
		m, _ = w.fileImported(b, m.Session, false)
	}
	return relation{m, found[chosen].Hits, w.Now}
}

// clearest returns the member that a prompt is clearly about and its index in found, or -1.
func (w *Workspace) clearest(b *board, state session.State, ask thread.Ask, found []search.Relation) (thread.Member, int) {
	var matches []thread.Match
	var places []int
	for i, r := range found {
		m, isMember := w.threads().Member(r.Document.ID)
		if !isMember && r.Document.Kind == search.Conversation && w.needsFiling(r.Document.Session) {
			m = thread.Member{ID: r.Document.ID, Session: r.Document.Session, Title: r.Document.Title, Branch: r.Document.Branch, Ended: r.Document.Created}
		}
		if _, open := b.find(m.ID); m.ID != "" && m.Session != state.ID() && !m.Foreign {
			matches, places = append(matches, thread.Match{Member: m, Open: open, Score: r.Score, Share: r.Share, Rarity: r.Rarity}), append(places, i)
		}
	}
	if i := thread.Clearest(ask, matches, w.Now); i >= 0 {
		return matches[i].Member, places[i]
	}
	return thread.Member{}, -1
}
