package viewer

import (
	"errors"
	"net/url"
	"strings"

	"takeover/internal/handoff"
	"takeover/internal/workspace"
)

var errNoView = errors.New("there is nothing at this address")

// views answers one request. Without a home, it knows the store alone.
type views struct {
	store handoff.Service
	home  *workspace.Home
	query url.Values
}

// StoreView returns, ready for JSON, the list or document of handoffs at an address.
func StoreView(store handoff.Service, address string) (any, error) {
	path, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rawQuery) // what parses is used
	return views{store: store, query: query}.at(path)
}

func (v views) at(path string) (any, error) {
	kind, rest, _ := strings.Cut(path, "/")
	switch kind {
	case "handoffs":
		return v.shortened(v.handoffs())
	case "trash":
		return v.shortened(v.trash())
	case "search":
		return v.shortened(v.search())
	case "handoff":
		return v.paged(v.handoff(rest))
	case "removed":
		return v.paged(v.removed(rest))
	}
	if v.home == nil {
		return nil, errNoView
	}
	switch path {
	case "open":
		return v.shortened(openThreads(v.home), nil)
	case "projects":
		return v.shortened(projects(v.home), nil)
	}
	projectID, id, _ := strings.Cut(rest, "/")
	w, ok := v.home.Project(projectID)
	if !ok || id == "" {
		return nil, errNoView
	}
	if err := w.CheckOn(); err != nil {
		return nil, err
	}
	_ = w.CatchUp() // what is recorded is still worth showing
	switch p := (project{w}); kind {
	case "projects":
		return v.shortened(p.list(id))
	case "thread":
		return v.paged(p.thread(id))
	case "entry":
		return v.paged(p.entry(id))
	case "conversation":
		return v.paged(p.conversation(id))
	}
	return nil, errNoView
}

func (v views) shortened(l list, err error) (any, error) {
	l.shorten(v.query)
	return l, err
}

func (v views) paged(d document, err error) (any, error) {
	d.turnTo(v.query)
	return d, err
}
