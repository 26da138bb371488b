package workspace

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"takeover/internal/brief"
	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/search"
)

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
		// What is due to go is not shown while it waits for the daily round.
		if w.Now.Sub(header.Ended) > day && !exists(header.Log) && w.expire(conversation.ShortID(header.ID)) {
			continue
		}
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
		Passages: func() ([]search.Passage, error) { return search.FromEvents(w.searchable(header.ID)) },
	}
}

// searchable yields a record's events, less the handovers that are searched as entries.
func (w *Workspace) searchable(sessionID string) iter.Seq2[conversation.Event, error] {
	m, _ := w.threads().Member(conversation.ShortID(sessionID))
	return func(yield func(conversation.Event, error) bool) {
		isHandover := handoverFinder()
		for e, err := range w.records().Events(sessionID) {
			if (m.Wrote == "" || !isHandover(e)) && !yield(e, err) {
				return
			}
		}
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

// syncIndex drops from the index what has gone, as far as a hook has time to.
func (w *Workspace) syncIndex() {
	if !exists(w.path(indexName)) {
		return
	}
	if index, err := search.Open(w.path(indexName)); err == nil {
		_ = index.Sync(w.sources(), time.Now().Add(indexTime), nil) // the next search does the rest
		_ = index.Close()
	}
}
