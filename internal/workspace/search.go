package workspace

import (
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/agent/agents"
	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/search"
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

// ShowTool is the name of the tool with which a model reads a reference.
const ShowTool = "handover_show"

// Passage returns the part of an entry or conversation that ref names, with what surrounds it.
func (w *Workspace) Passage(item Item, ref search.Ref, style search.Style) (string, error) {
	ref.ID = item.ID
	if _, err := w.records().Header(item.SessionID); item.Automatic && err == nil {
		return search.Around(w.records().Events(item.SessionID), ref, style)
	}
	return search.AroundText(item.Body, ref, style)
}
