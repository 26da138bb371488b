package viewer

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"takeover/internal/text"
)

// These bound what is rendered and laid out at once, however long the text.
const (
	pieceBytes    = 12 << 10 // a longer text is cut at its next paragraph
	maxPieceBytes = 24 << 10 // or, if none comes, at a line or within one
	pageBytes     = 64 << 10
	pageBlocks    = 150
	listRows      = 100
)

// cut splits Markdown into pieces that can be rendered apart. A code block that
// is cut is opened again in the next piece.
func cut(markdown string) (pieces []string) {
	var (
		piece      strings.Builder
		fence      text.Fence
		afterBlank bool
	)
	flush := func() {
		pieces = append(pieces, piece.String())
		piece.Reset()
		if open := fence.Open(); open != "" && len(open) < pieceBytes {
			piece.WriteString(open + "\n")
		}
	}
	for line := range strings.Lines(markdown) {
		startsBlock := afterBlank && fence.Open() == "" && !strings.ContainsAny(line[:1], " \t\r\n")
		if piece.Len() >= pieceBytes && (startsBlock || piece.Len()+len(line) > maxPieceBytes) {
			flush()
		}
		rest := line
		for piece.Len()+len(rest) > maxPieceBytes {
			end := wordEnd(rest, maxPieceBytes-piece.Len())
			piece.WriteString(rest[:end])
			rest = rest[end:]
			flush()
		}
		piece.WriteString(rest)
		fence.Read(line)
		afterBlank = strings.TrimSpace(line) == ""
	}
	if piece.Len() > 0 {
		flush()
	}
	return pieces
}

// wordEnd returns where to cut s so that at most limit bytes come first.
func wordEnd(s string, limit int) int {
	if space := strings.LastIndexByte(s[:limit], ' '); space > limit/2 {
		return space + 1
	}
	for back := range utf8.UTFMax {
		if utf8.RuneStart(s[limit-back]) {
			return limit - back
		}
	}
	return limit
}

// add appends a text to the document, in as many blocks as its length needs.
func (d *document) add(b block, markdown string) {
	for _, b.source = range cut(markdown) {
		d.Blocks = append(d.Blocks, b)
		b.Continues = true
	}
}

// turnTo keeps and renders one page: that which the query names, else that of its match, else the first.
func (d *document) turnTo(query url.Values) {
	found := d.locate(query)
	starts, size := []int{0}, 0
	for i, b := range d.Blocks {
		if size >= pageBytes || i-starts[len(starts)-1] >= pageBlocks {
			starts, size = append(starts, i), 0
		}
		if size += len(b.source); i == found {
			d.Blocks[i].Found, d.Page = true, len(starts)
		}
	}
	if asked, err := strconv.Atoi(query.Get("page")); err == nil {
		d.Page = asked
	}
	d.Pages = len(starts)
	d.Page = min(max(d.Page, 1), d.Pages)
	d.Blocks = d.Blocks[starts[d.Page-1]:append(starts, len(d.Blocks))[d.Page]]
	for i := range d.Blocks {
		if b := &d.Blocks[i]; b.Role == roleActions || b.Role == roleFailure {
			b.Text = b.source
		} else {
			b.HTML = render(b.source)
		}
	}
}

// locate returns the block that a search hit came from, or -1. A hit is named by
// its words, so that its address still serves when text is added above it.
func (d *document) locate(query url.Values) int {
	event, _ := strconv.Atoi(query.Get("event"))
	for _, words := range slices.Concat(query["near"], query["mark"]) {
		phrase := text.NewPhrase(words)
		for i, b := range d.Blocks {
			if b.event < event {
				continue
			}
			if start, _ := phrase.Find(b.source); start >= 0 {
				return i
			}
		}
	}
	return slices.IndexFunc(d.Blocks, func(b block) bool { return event > 0 && b.event >= event })
}

// shorten keeps as many rows as the query asks for, and counts the others.
func (l *list) shorten(query url.Values) {
	asked, _ := strconv.Atoi(query.Get("rows"))
	kept := min(max(asked, listRows), len(l.Rows))
	l.Rows, l.More = l.Rows[:kept], len(l.Rows)-kept
}
