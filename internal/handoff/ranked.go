package handoff

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/search"
)

func (s *Store) searchIndex() string { return filepath.Join(s.dir, "search.db") }

// SearchSources returns the handoffs for the ranked search, and the file of their index. That
// is "" for a store behind a server, of which nothing is kept here.
func SearchSources(service Service) (index string, sources []search.Source, err error) {
	var listed []Listed
	if store, local := service.(*Store); local {
		index = store.searchIndex()
		listed, err = store.Revisions()
	} else {
		var infos []Info
		infos, err = service.List()
		for _, info := range infos {
			listed = append(listed, Listed{Info: info})
		}
	}
	for _, h := range listed {
		sources = append(sources, search.Source{
			Document: search.Document{ID: h.Key, Kind: search.Handoff, Title: h.Title, Created: h.CreatedAt.Time()},
			Stamp:    h.Revision,
			Passages: func() ([]search.Passage, error) {
				loaded, err := service.Load(h.Key, 0)
				details := strings.Join([]string{h.Key, h.Title, h.Summary, h.NextAction, strings.Join(h.Tags, " ")}, "\n")
				return search.FromText(loaded.Conversation + "\n\n# Details\n" + details), err
			},
		})
	}
	return index, sources, err
}

// unindex takes those handoffs, or with no key all, out of the ranked search's file.
func (s *Store) unindex(keys ...string) error {
	if _, err := os.Stat(s.searchIndex()); err != nil {
		return nil
	}
	index, err := search.Open(s.searchIndex())
	if err != nil {
		return err
	}
	if len(keys) == 0 {
		return errors.Join(index.Sync(nil, time.Time{}, nil), index.Close())
	}
	return errors.Join(index.Remove(keys...), index.Close())
}
