package handover

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// KeptEntries is how many of the newest entries stay in the file even when read.
const KeptEntries = 20

// edit replaces a range of the text.
type edit struct {
	extent
	with string
}

// Change is a set of edits to a Document, which Parts applies together.
type Change struct {
	document *Document
	edits    []edit
}

// Change begins a change to d.
func (d *Document) Change() *Change { return &Change{document: d} }

// Mark sets the read flag of an entry of the document, and changes nothing else.
func (c *Change) Mark(e Entry, read bool) {
	h, v, word := e.span.header, e.span.view, strconv.FormatBool(read)
	if h == nil || e.Read == read && !e.Undecided {
		return
	}
	flags := e.span.frontMatter().flags
	if len(flags) == 0 {
		at := v.origin(h.firstKey)
		c.edits = append(c.edits, edit{extent{at, at}, c.document.withEndings("read: " + word + "\n")})
	}
	for _, flag := range flags {
		at := v.origin(flag.start)
		c.edits = append(c.edits, edit{extent{at, at + flag.end - flag.start}, flag.lead + word})
	}
}

// Add puts e on top. Text with no front matter becomes a read entry below it,
// dated saved, and is not touched.
func (c *Change) Add(e Entry, saved time.Time) {
	d, added := c.document, e.Format()
	if d.top > 0 && d.text[d.top-1] != '\n' {
		added = "\n" + added
	}
	if len(d.spans) > 0 {
		added += "\n"
	}
	if d.loose {
		added += Entry{Created: saved, Read: true, SessionID: adopted}.frontMatter() + "\n"
	}
	c.edits = append(c.edits, edit{extent{d.top, d.top}, d.withEndings(added)})
}

// Remove takes an entry of the document out of it.
func (c *Change) Remove(e Entry) error {
	if d := c.document; d.conflict >= 0 {
		return fmt.Errorf("line %d: resolve the git conflict first", d.lineOf(d.conflict))
	}
	c.edits = append(c.edits, edit{extent: e.span.extent})
	return nil
}

// Surplus returns our own read entries that one more entry would push beyond KeptEntries.
func (d *Document) Surplus() []Entry {
	var surplus []Entry
	for _, span := range d.spans[min(len(d.spans), KeptEntries-1):] {
		if d.idOf(span) != "" && !span.copied && span.isRead() && d.conflict < 0 && d.unsplit == 0 {
			// A copy of broken front matter would lose keys.
			if entry := d.decode(span); entry.Problem == "" {
				surplus = append(surplus, entry)
			}
		}
	}
	return surplus
}

// Empty reports whether there is nothing to write.
func (c *Change) Empty() bool { return len(c.edits) == 0 }

// Parts returns the changed file, in the encoding it had, as pieces to write in order.
func (c *Change) Parts() ([]string, error) {
	return c.document.encode(splice(c.document.text, c.edits))
}

// splice returns the pieces of s with the edits made. Where edits overlap, the first wins.
func splice(s string, edits []edit) []string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var parts []string
	done := 0
	for _, e := range slices.Compact(edits) {
		if e.start >= done {
			parts, done = append(parts, s[done:e.start], e.with), e.end
		}
	}
	return append(parts, s[done:])
}
