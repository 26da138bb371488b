package workspace

import (
	"fmt"
	"hash/fnv"
	"os"

	"takeover/internal/handover"
	"takeover/internal/search"
)

// HasRecord reports whether the conversation with that ID is kept, and not just its brief.
func (w *Workspace) HasRecord(id string) bool {
	_, ok := w.records().ByShortID(id)
	return ok
}

// TitleOf returns the title that lists give to an entry or a conversation, or "" if it is in no thread.
func (w *Workspace) TitleOf(id string) string {
	m, _ := w.threads().Member(id)
	return memberRow("", m).Title
}

// Passages returns all that is kept of the conversation with that ID. It may run beside other calls.
func (w *Workspace) Passages(id string) ([]search.Passage, error) {
	header, ok := w.records().ByShortID(checkedID(id))
	if !ok {
		return nil, fmt.Errorf("no conversation %q is kept", id)
	}
	return search.FromEvents(w.records().Events(header.ID))
}

// Revision changes when anything does that a list or an entry shows. Its cost does not grow with the history.
func (h *Home) Revision() string {
	sum := fnv.New64a()
	for _, w := range h.Projects() {
		for _, path := range []string{
			w.path(boardName), w.path(offName), w.archive().Dir, w.path("conversations"), w.path("members"), handover.PathIn(w.Root),
		} {
			if info, err := os.Stat(path); err == nil {
				_, _ = fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano())
			}
		}
		for _, id := range w.readBoard().Sessions {
			state, _ := w.Sessions.Load(id)
			_, _ = fmt.Fprintln(sum, state.Turn().Began, state.Turn().Replied, w.hasStopped(state))
		}
	}
	return fmt.Sprintf("%x", sum.Sum64())
}
