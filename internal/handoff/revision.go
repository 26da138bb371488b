package handoff

import "fmt"

// Listed is a handoff's details, with a revision that changes whenever the handoff does.
type Listed struct {
	Info
	Revision string
}

// Revisions lists every handoff from the index alone. [Store.Load] reads one, and leaves no trace.
func (s *Store) Revisions() ([]Listed, error) {
	heads, err := s.heads()
	listed := make([]Listed, len(heads))
	for i, h := range heads {
		listed[i] = Listed{h.Info, h.revision()}
	}
	return listed, err
}

// revision holds the time too, because the counter starts again in a store that was deleted.
func (h *head) revision() string {
	return fmt.Sprintf("%d.%d.%d.%s", h.Saved, h.Edits, h.Size, h.CreatedAt)
}

// Revision changes whenever a handoff or the trash does. It costs the same however many there are.
func (s *Store) Revision() (revision string, err error) {
	err = s.transactIfUsed(func(t *transaction) error {
		revision = fmt.Sprintf("%x.%d.%d", t.index.Edition, t.index.Size, modified(t.trashDir()))
		return nil
	})
	return revision, err
}
