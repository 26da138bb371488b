package handover

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"takeover/internal/text"
)

// maxTitleLines is the most text above the first entry that still counts as the file's title.
const maxTitleLines = 3

// Document is the content of a HANDOVER.md.
type Document struct {
	text     string
	mark     string // its byte-order mark
	onlyCR   bool   // its lines end in CR, which text has as LF
	spans    []*span
	top      int  // where a new entry goes: below the title, if there is one
	loose    bool // the text at top has no front matter
	conflict int  // the offset of the first conflict marker, or -1
	unclosed []int
	unsplit  int

	idsChecked     bool
	counted, lines int // lineOf's place
}

// span is where one entry lies.
type span struct {
	extent
	view   *view
	header *header      // nil for plain text
	front  *frontMatter // once it is decoded
	id     string       // set by idOf
	copied bool         // another entry would inherit its ID if it left
}

// Parse splits a file into entries. Their front matter is decoded on demand.
func Parse(data string) (*Document, error) {
	d := &Document{mark: markOf(data), conflict: -1}
	decoded, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	if strings.Contains(decoded[:min(len(decoded), 2)], "\x00") {
		return nil, errors.New("this is not text; save it as UTF-8")
	}
	if d.onlyCR = !strings.Contains(decoded, "\n") && strings.Contains(decoded, "\r"); d.onlyCR {
		decoded = strings.ReplaceAll(decoded, "\r", "\n")
	}
	d.load(decoded)
	return d, nil
}

func (d *Document) load(s string) {
	found := split(s, false)
	d.text, d.unclosed, d.unsplit = s, found.unclosed, found.unsplit
	d.spans, d.top = spansOf(&view{text: s}, found.headers)
	d.loose = len(d.spans) > 0 && d.spans[0].header == nil
	if len(found.conflicts) > 0 {
		d.loadSides(found.conflicts[0])
	}
}

// loadSides reads the entries of both sides of a merge conflict.
func (d *Document) loadSides(conflict int) {
	var spans []*span
	seen, top, loose := map[string]bool{}, conflict, false
	for _, theirs := range []bool{false, true} {
		v, closed := side(d.text, theirs)
		if !closed {
			return
		}
		own, ownTop := spansOf(v, split(v.text, false).headers)
		top = min(top, v.origin(ownTop))
		loose = loose || len(own) == 0 || own[0].header == nil || strings.TrimSpace(v.text[min(conflict, ownTop):ownTop]) != ""
		for _, span := range own {
			if content := tidy(v.text[span.start:span.end]); !seen[content] {
				seen[content] = true
				spans = append(spans, span)
			}
		}
	}
	d.conflict = conflict
	if slices.ContainsFunc(spans, func(s *span) bool { return s.header != nil }) {
		slices.SortStableFunc(spans, func(a, b *span) int { return a.view.origin(a.start) - b.view.origin(b.start) })
		d.spans, d.top, d.loose = spans, top, loose
	} else { // what looked like front matter was made of lines from both sides
		d.spans, d.top = spansOf(&view{text: d.text}, nil)
		d.loose = true
	}
}

func spansOf(v *view, headers []*header) (spans []*span, top int) {
	spans = make([]*span, 0, len(headers)+1)
	above := v.text
	if len(headers) > 0 {
		above = v.text[:headers[0].start]
	}
	if strings.TrimSpace(above) == "" || len(headers) > 0 && isTitle(above) {
		top = len(above)
	} else {
		spans = append(spans, &span{extent: extent{0, len(above)}, view: v})
	}
	for i, h := range headers {
		end := len(v.text)
		if i+1 < len(headers) {
			end = headers[i+1].start
		}
		spans = append(spans, &span{extent: extent{h.start, end}, view: v, header: h})
	}
	return spans, top
}

func isTitle(above string) bool {
	lines := 0
	for line := range strings.Lines(above) {
		if strings.TrimSpace(line) != "" {
			lines++
		}
		if lines > maxTitleLines || headingLevel(line) > 1 || strings.HasPrefix(line, "- ") || PriorityOf(line) != "" || fenceIn(line).length > 0 {
			return false
		}
	}
	return true
}

// All yields the entries, newest first.
func (d *Document) All() iter.Seq[Entry] {
	return d.entries(func(*span) bool { return true })
}

// Newest yields the first entry, if there is one.
func (d *Document) Newest() iter.Seq[Entry] {
	return d.entries(func(s *span) bool { return s == d.spans[0] })
}

// Unread yields the entries not flagged as read, newest first. That includes
// plain text, and entries whose flag is unclear.
func (d *Document) Unread() iter.Seq[Entry] {
	return d.entries(func(s *span) bool { return !s.isRead() })
}

// WithPrefix yields the entries whose ID begins with prefix.
func (d *Document) WithPrefix(prefix string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for entry := range d.entries(func(s *span) bool { return d.idOf(s) == "" || strings.HasPrefix(d.idOf(s), prefix) }) {
			if strings.HasPrefix(entry.ID, prefix) && !yield(entry) {
				return
			}
		}
	}
}

// Find returns the entry with that ID.
func (d *Document) Find(id string) (Entry, bool) {
	for entry := range d.WithPrefix(id) {
		if entry.ID == id {
			return entry, true
		}
	}
	return Entry{}, false
}

func (d *Document) entries(wanted func(*span) bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, span := range d.spans {
			if wanted(span) && !yield(d.decode(span)) {
				return
			}
		}
	}
}
