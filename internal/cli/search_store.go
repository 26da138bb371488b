package cli

import (
	"context"

	"takeover/internal/handoff"
	"takeover/internal/workspace"
)

// addHandoffs has a search cover the store. It does not wait for a server that is down.
func (a *app) addHandoffs(searcher *workspace.Searcher, home *workspace.Home) {
	var h handoffs
	h.settings, _ = handoff.ReadSettings() // no limit concerns a search
	h.settings.Retry.Count = 0
	if err := a.connect(context.Background(), &h); err != nil {
		searcher.Fail(err)
		return
	}
	index, sources, err := handoff.SearchSources(h.Service)
	if searcher.Fail(err); len(sources) > 0 {
		searcher.AddSources(home, index, sources)
	}
}

// isStoredHandoff reports whether the local store has that key.
func isStoredHandoff(key string) bool {
	settings, _ := handoff.ReadSettings()
	store, err := handoff.OpenShared(settings.Limits, nil)
	if err == nil {
		_, err = store.Load(key, 1)
	}
	return err == nil
}
