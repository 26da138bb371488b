package redact

import "strings"

// maxPlainRows is how many rows in a row may hold no secret before a column is given up.
const maxPlainRows = 12

// column is the part of a Markdown table or of CSV text that a label heads, from one row down.
type column struct {
	head      name
	separator byte
	index     int
	cells     int // in each row; 0 for Markdown, which need not be regular
	row       int // where that row begins
}

// findInColumn returns the first secret in the column that n heads.
func findInColumn(s string, n name) span {
	const (
		underline pattern = `[* ]*\|.*\n *\|[ :|-]+\r?\n`
		title             = `"?[^\s",;:=|<>(){}][^\t\r",;:=|<>{}]{0,40}"?`
		csvHeader pattern = title + `(?:(?:,` + title + `)+|(?:;` + title + `)+|(?:\t` + title + `)+)\r?`
	)
	next := byteAt(s, skipBytes(s, n.end, `* "`))
	if n.sensitivity > password || !oneOf(next, "|,;\t\r\n") {
		return span{}
	}
	before := lastLine(s[max(0, n.start-window):n.start])
	if next == '|' {
		if row := underline.skip(s, n.end); row > n.end {
			return column{n, '|', strings.Count(before, "|"), 0, row}.firstSecret(s)
		}
		return span{}
	}
	start := n.start - len(before)
	header, _, ends := strings.Cut(clip(s[start:], window), "\n")
	first := strings.IndexAny(header, ",;\t")
	if first < 0 || !ends || !csvHeader.is(header) {
		return span{}
	}
	separator := header[first : first+1]
	return column{n, separator[0], strings.Count(before, separator), strings.Count(header, separator) + 1, start + len(header) + 1}.firstSecret(s)
}

// cell returns the column's place in a line, if that is one of its rows.
func (c column) cell(line string) (start, end int, ok bool) {
	index, inQuotes := 0, false
	end = len(line)
	for i := range len(line) {
		if line[i] == '"' && c.cells > 0 {
			inQuotes = !inQuotes
		}
		if line[i] != c.separator || inQuotes {
			continue
		}
		if index++; index == c.index {
			start = i + 1
		} else if index == c.index+1 {
			end = i
		}
	}
	if c.cells == 0 {
		if index <= c.index { // a short row, such as a subheading, has nothing there
			start = end
		}
		return start, end, byteAt(line, skipBytes(line, 0, " ")) == '|'
	}
	return start, end, index+1 == c.cells
}

// firstSecret returns the first secret that fills a cell.
func (c column) firstSecret(s string) span {
	for range maxPlainRows {
		line := firstLine(clip(s[c.row:], window))
		start, end, ok := c.cell(line)
		if !ok {
			break
		}
		start, end, c.row = c.row+start, c.row+end, min(len(s), c.row+len(line)+1)
		secret := judge(s[:end], c.head, mention, skipBytes(s[:end], start, " "), false)
		if secret.found() && skipBytes(s[:end], secret.end, "`\" .;:\r") == end && !touchesMarker(s, secret.start, secret.end) {
			secret.below = new(c)
			return secret
		}
	}
	return span{}
}
