package handover

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// KeptEntries is how many of the newest entries stay in the file even when read.
const KeptEntries = 20

const (
	markUTF8    = "\xef\xbb\xbf"
	markUTF16LE = "\xff\xfe"
	markUTF16BE = "\xfe\xff"
)

// edit replaces a range of the text.
type edit struct {
	extent
	with string
}

// Change is a set of edits to a Document, which Bytes applies together.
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
	if len(h.flags) == 0 {
		at := v.origin(h.keys.start)
		c.edits = append(c.edits, edit{extent{at, at}, c.document.withEndings("read: " + word + "\n")})
	}
	for _, flag := range h.flags {
		at, with := v.origin(flag.start), word
		if flag.start == flag.end {
			with = " " + word
		}
		c.edits = append(c.edits, edit{extent{at, at + flag.end - flag.start}, with})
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
		if span.id() != "" && span.isRead() && d.conflict < 0 && d.unsplit == 0 {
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

// Bytes returns the changed file, in the encoding it had.
func (c *Change) Bytes() ([]byte, error) {
	d := c.document
	data := splice(d.mark, d.text, c.edits)
	if d.onlyCR {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r"))
	}
	switch d.mark {
	case markUTF16LE:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data[len(d.mark):])
	case markUTF16BE:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(data[len(d.mark):])
	}
	return data, nil
}

func markOf(data []byte) string {
	for _, mark := range []string{markUTF8, markUTF16LE, markUTF16BE} {
		if len(data) >= len(mark) && string(data[:len(mark)]) == mark {
			return mark
		}
	}
	return ""
}

// withEndings gives new text the line ending of the document's first line.
func (d *Document) withEndings(s string) string {
	if i := strings.IndexByte(d.text, '\n'); i > 0 && d.text[i-1] == '\r' {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}

// splice returns prefix, then s with the edits made. Where edits overlap, the first wins.
func splice(prefix, s string, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	edits = slices.Compact(edits)
	size := len(prefix) + len(s)
	for _, e := range edits {
		size += len(e.with)
	}
	out, done := append(make([]byte, 0, size), prefix...), 0
	for _, e := range edits {
		if e.start >= done {
			out, done = append(append(out, s[done:e.start]...), e.with...), e.end
		}
	}
	return append(out, s[done:]...)
}
