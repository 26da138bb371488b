package handover

import "strings"

// Rewrite gives an entry of the document another body, and leaves its front matter as it is.
func (c *Change) Rewrite(e Entry, body string) error {
	if err := c.Remove(e); err != nil {
		return err
	}
	old, with := &c.edits[len(c.edits)-1], body+"\n"
	if header := e.span.header; header != nil {
		old.start, with = e.span.view.origin(header.bodyStart), "\n"+keepInside(body, e.Ours())+"\n"
	}
	if strings.TrimSpace(c.document.text[old.end:]) != "" {
		with += "\n"
	}
	old.with = c.document.withEndings(with)
	return nil
}
