package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"takeover/internal/brief"
	"takeover/internal/conversation"
	"takeover/internal/session"
)

// ErrNoEntry means that no entry has such an ID.
var ErrNoEntry = errors.New("no entry")

// checkedID returns id if it can be one, and so is safe in a path.
func checkedID(id string) string {
	if id = strings.ToLower(strings.TrimSpace(id)); strings.Trim(id, "0123456789abcdef") != "" {
		return ""
	}
	return id
}

// Find returns this repository's entry or conversation whose ID begins with prefix.
// An agent's own ID for a conversation finds it too.
func (w *Workspace) Find(prefix string) (Item, error) {
	if prefix = strings.TrimSpace(prefix); prefix == "" {
		return Item{}, errors.New("the ID is empty; `takeover list` shows the IDs")
	}
	b := w.readBoard()
	f, fileErr := readFile(w.Repo)
	ids := w.idsWith(f, strings.ToLower(prefix))
	if whole := conversation.ShortID(prefix); len(ids) == 0 {
		ids = w.idsWith(nil, whole)
	}
	switch {
	case slices.Contains(ids, strings.ToLower(prefix)): // its earlier versions begin with it too
		ids = []string{strings.ToLower(prefix)}
	case len(ids) == 0 && fileErr != nil:
		return Item{}, fileErr
	case len(ids) == 0:
		return Item{}, fmt.Errorf("%w %q; `takeover list --all` shows the IDs", ErrNoEntry, prefix)
	case len(ids) > 1:
		return Item{}, fmt.Errorf("%q could be %d entries, such as %s and %s; give more of the ID", prefix, len(ids), ids[0], ids[1])
	}
	return w.memberItem(b, f, w.look(b), ids[0])
}

func (w *Workspace) idsWith(f *file, prefix string) []string {
	var ids []string
	if f != nil {
		for entry := range f.WithPrefix(prefix) {
			ids = append(ids, entry.ID)
		}
	}
	if checkedID(prefix) != "" {
		ids = append(ids, w.archive().IDs(prefix)...)
		ids = append(ids, slices.DeleteFunc(w.threads().MemberIDs(), func(id string) bool { return !strings.HasPrefix(id, prefix) })...)
		for _, header := range w.records().Resolve(prefix) {
			ids = append(ids, conversation.ShortID(header.ID))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// unfiledItem returns a conversation that is in no thread: only a search has read it, or its member was lost.
func (w *Workspace) unfiledItem(header conversation.Header) (Item, error) {
	r, err := w.records().Load(header.ID)
	if err != nil {
		return Item{}, err
	}
	m := w.memberOf(r, session.State{})
	return automaticItem(StateFinished, m, brief.Automatic(r, w.briefOptions(m, r))), nil
}

// FindAnywhere is Find for a person, who can also name another project's entry by its whole ID.
// It returns the workspace that has the entry.
func (w *Workspace) FindAnywhere(id string) (Item, *Workspace, error) {
	item, err := w.Find(id)
	if !errors.Is(err, ErrNoEntry) {
		return item, w, err
	}
	for _, other := range w.Projects() {
		if other.Identity.ID == w.Identity.ID || other.CheckOn() != nil {
			continue
		}
		if item, err := other.Find(id); err == nil && (item.ID == checkedID(id) || item.SessionID == id) {
			return item, other, nil
		}
	}
	return Item{}, w, err
}
