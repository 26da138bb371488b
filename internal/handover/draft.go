package handover

import (
	"errors"
	"fmt"
	"io"
)

// maxDraftBytes leaves room for the front matter of the largest entry.
const maxDraftBytes = MaxEntryBytes + 1<<20

// ReadDraft reads the text of a new entry. Front matter on top of it gives its
// keys to the entry, so a formatted entry comes back whole, but for what belongs
// to its old place: the ID, the read flag, the outcome and the root.
func ReadDraft(r io.Reader) (Entry, error) {
	tooLarge := fmt.Errorf("the handover is over the limit of %d MiB", MaxEntryBytes>>20)
	data, err := io.ReadAll(io.LimitReader(r, maxDraftBytes+1))
	if err != nil {
		return Entry{}, err
	}
	if len(data) > maxDraftBytes {
		return Entry{}, tooLarge
	}
	d, err := Parse(string(data))
	if err != nil {
		return Entry{}, err
	}
	if fault := d.encodingFault(&span{extent: extent{0, len(d.text)}, view: &view{text: d.text}}); fault != "" {
		return Entry{}, errors.New(fault)
	}
	draft := Entry{Body: tidy(d.text)}
	if len(d.spans) > 0 && d.spans[0].header != nil && d.conflict < 0 {
		if first := d.spans[0]; first.frontMatter().fault == "" {
			draft = first.frontMatter().Entry
			draft.ID, draft.Read, draft.Outcome, draft.Root = "", false, "", ""
			draft.Body = tidy(d.text[:d.top] + d.text[first.header.bodyStart:])
		}
	}
	switch {
	case draft.Body == "":
		return Entry{}, errors.New("the handover is empty")
	case len(draft.Body) > MaxEntryBytes:
		return Entry{}, tooLarge
	}
	return draft, nil
}
