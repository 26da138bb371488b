package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/agent/agents"
	"takeover/internal/brief"
	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/search"
	"takeover/internal/session"
	"takeover/internal/thread"
)

const (
	indexName = "search.db"
	// indexTime bounds what a hook spends on the index. The next search does the rest.
	indexTime = 250 * time.Millisecond
)

// Searcher is the indexes of one search.
type Searcher struct {
	Problems []string

	indexes  []*search.Index
	projects []*Workspace
}

// Add brings a repository's index up to date, and has the search cover it.
func (s *Searcher) Add(w *Workspace) {
	if w.Root != nowhere {
		_ = w.register() // without a state folder, the file can still be searched
	}
	if w.CheckOn() != nil {
		return
	}
	if _, err := w.readLogs(agents.All(), time.Time{}, time.Time{}); !safefile.IsReadOnly(err) {
		s.Fail(err)
	}
	s.projects = append(s.projects, w)
	s.AddSources(w.Home, w.path(indexName), w.sources())
}

// AddAll is Add for here, unless that is nil, and for every other project.
func (s *Searcher) AddAll(h *Home, here *Workspace) {
	if here != nil {
		s.Add(here)
	}
	for _, w := range h.Projects() {
		if here == nil || w.Identity.ID != here.Identity.ID {
			s.Add(w)
		}
	}
}

// AddSources is Add for other documents, with their index at path. With no path,
// or with capture off, the index lasts only for this search.
func (s *Searcher) AddSources(h *Home, path string, sources []search.Source) {
	if path == "" || !h.Config.Capture {
		path = nowhere
	}
	index, err := search.Open(path)
	if s.Fail(err); err == nil {
		s.indexes = append(s.indexes, index)
		s.Fail(index.Sync(sources, time.Time{}, nil))
	}
}

// Fail notes something that could not be searched.
func (s *Searcher) Fail(err error) {
	if err != nil {
		s.Problems = append(s.Problems, err.Error())
	}
}

// Search returns the best passages, and ends the searcher's life.
func (s *Searcher) Search(q search.Query) ([]search.Hit, error) {
	hits, err := search.Search(q, s.indexes...)
	for _, index := range s.indexes {
		_ = index.Close() // it is a cache
	}
	titles := map[string]string{}
	for i := range hits {
		if d := &hits[i].Document; d.Title == "" && d.Kind == search.Conversation {
			if titles[d.Session] == "" {
				titles[d.Session] = s.titleOf(d.Session)
			}
			d.Title = titles[d.Session]
		}
	}
	return hits, err
}

// titleOf names a conversation that its client did not. The index is not told, since
// the title can come from another conversation, which may be forgotten.
func (s *Searcher) titleOf(sessionID string) string {
	for _, w := range s.projects {
		if m, ok := w.threads().Member(conversation.ShortID(sessionID)); ok {
			return memberRow("", m).Title
		}
		for e, err := range w.records().Events(sessionID) {
			if err == nil && e.Kind == conversation.Prompt && strings.TrimSpace(e.Text) != "" {
				return handover.Title(e.Text)
			}
		}
	}
	return ""
}

// Relative returns a file's path as the repository's documents name it.
func (w *Workspace) Relative(path string) string {
	if absolute, err := filepath.Abs(path); err == nil && path != "" && exists(absolute) {
		if relative := folderIn(w.Root, absolute); relative != "" {
			return relative
		}
	}
	return filepath.ToSlash(path)
}

// sources lists all that can be searched in the repository, newest conversations first.
func (w *Workspace) sources() []search.Source {
	var sources []search.Source
	seen := map[string]bool{}
	add := func(source search.Source) {
		if !seen[source.ID] {
			sources, seen[source.ID] = append(sources, source), true
		}
	}
	for _, tree := range w.trees() {
		if f, err := readFile(tree); err == nil {
			for entry := range f.All() {
				if entry.Plain {
					entry.Created = f.Modified
					add(w.entrySource(entry, KindPlain))
					continue
				}
				add(w.entrySource(entry, KindWritten))
				// An edit by hand reaches the archive only with the next write.
				if entry.Ours() && !w.archive().Has(entry) {
					if old, err := w.archive().Get(entry.ID); err == nil && !handover.SameWords(old, entry) {
						_ = w.withBoard(func(b *board) error { return w.copyToArchive(b, tree.Root, []handover.Entry{entry}) })
					}
				}
			}
		}
	}
	for _, id := range slices.DeleteFunc(w.archive().IDs(""), func(id string) bool { return seen[id] }) {
		if entry, err := w.archive().Get(id); err == nil {
			add(w.entrySource(entry, KindArchived))
		}
	}
	headers := w.records().Headers()
	slices.SortFunc(headers, func(a, b conversation.Header) int { return b.Ended.Compare(a.Ended) })
	for _, header := range headers {
		add(w.recordSource(header))
	}
	// Of some conversations, only the brief is left.
	for _, id := range slices.DeleteFunc(w.threads().MemberIDs(), func(id string) bool { return seen[id] }) {
		if m, ok := w.threads().Member(id); ok && !m.Written {
			if item, err := w.conversationItem(StateRead, m); err == nil {
				add(w.entrySource(item.Entry, KindAutomatic))
			}
		}
	}
	return sources
}

func (w *Workspace) entrySource(entry handover.Entry, kind Kind) search.Source {
	// The title is cut, so what it is cut from must be redacted first.
	opening, _ := brief.Clean(entry.Body[:min(len(entry.Body), 1000)])
	sessionID, _ := brief.Clean(entry.SessionID)
	branch, _ := brief.Clean(entry.Branch)
	return search.Source{
		Document: search.Document{
			ID: entry.ID, Kind: string(kind), Session: sessionID, Agent: entry.Agent, Project: w.Identity.Root, Title: handover.Title(opening),
			Branch: branch, Created: entry.Created, Replaced: handover.IsReplaced(entry.ID),
		},
		Stamp:    fmt.Sprint(entry.VersionID(), len(entry.Body)),
		Passages: func() ([]search.Passage, error) { return search.FromText(entry.Body), nil },
	}
}

func (w *Workspace) recordSource(header conversation.Header) search.Source {
	return search.Source{
		Document: search.Document{
			ID: conversation.ShortID(header.ID), Kind: search.Conversation, Session: header.ID, Agent: header.Agent, Project: w.Identity.Root,
			Title: header.Title, Branch: header.Branch, Created: header.Ended,
		},
		Stamp:    header.Revision,
		Passages: func() ([]search.Passage, error) { return search.FromEvents(w.records().Events(header.ID)) },
	}
}

// indexPending adds what was just filed, so that a first prompt can be matched to it with no search having run.
func (w *Workspace) indexPending() {
	ids := w.unindexed
	if w.unindexed = nil; len(ids) == 0 || !w.Config.Capture {
		return
	}
	index, err := search.Open(w.path(indexName))
	if err != nil {
		return
	}
	defer func() { _ = index.Close() }()
	deadline := time.Now().Add(indexTime)
	for _, id := range ids {
		if entry, err := w.archive().Get(id); err == nil {
			_ = index.Put(w.entrySource(entry, KindWritten), deadline)
		} else if header, ok := w.records().ByShortID(id); ok {
			_ = index.Put(w.recordSource(header), deadline)
		}
	}
}

func (w *Workspace) unindex(ids ...string) error {
	if !exists(w.path(indexName)) {
		return nil
	}
	index, err := search.Open(w.path(indexName))
	if err != nil {
		return err
	}
	return errors.Join(index.Remove(ids...), index.Close())
}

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

// ShowTool is the name of the tool with which a model reads a reference.
const ShowTool = "handover_show"

// related returns the work that a prompt is clearly about, if there is any.
func (w *Workspace) related(b *board, state session.State, prompt string) relation {
	const candidates = 8
	if !w.Config.Capture || !exists(w.path(indexName)) {
		return relation{}
	}
	index, err := search.Open(w.path(indexName))
	if err != nil {
		return relation{}
	}
	defer func() { _ = index.Close() }()
	found, _ := index.Related(prompt, candidates) // when in doubt, nothing
	var matches []thread.Match
	hits := map[string][]search.Hit{}
	for _, r := range found {
		m, isMember := w.threads().Member(r.Document.ID)
		if !isMember && r.Document.Kind == search.Conversation && w.needsFiling(r.Document.Session) {
			m = thread.Member{ID: r.Document.ID, Session: r.Document.Session, Title: r.Document.Title, Branch: r.Document.Branch, Ended: r.Document.Created}
		}
		if _, open := b.find(m.ID); m.ID != "" && m.Session != state.ID() && !m.Foreign {
			matches, hits[m.ID] = append(matches, thread.Match{Member: m, Open: open, Score: r.Score, Share: r.Share, Words: r.Words}), r.Hits
		}
	}
	i := thread.Clearest(prompt, matches, w.Now)
	if i < 0 {
		return relation{}
	}
	m := matches[i].Member
	if m.Thread() == "" && b.err == nil {
		m, _ = w.fileImported(b, m.Session, false)
	}
	return relation{m, hits[m.ID], w.Now}
}

// Passage returns the part of an entry or conversation that ref names, with what surrounds it.
func (w *Workspace) Passage(item Item, ref search.Ref, style search.Style) (string, error) {
	ref.ID = item.ID
	if _, err := w.records().Header(item.SessionID); item.Automatic && err == nil {
		return search.Around(w.records().Events(item.SessionID), ref, style)
	}
	return search.AroundText(item.Body, ref, style)
}
