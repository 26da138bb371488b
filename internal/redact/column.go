package redact

import "strings"

// maxPlainRows is how many rows in a row may hold no secret before a column is given up.
const maxPlainRows = 12

// column is the part of a Markdown table or of CSV text that a label heads.
type column struct {
	head      name
	separator byte
	index     int
	cells     int // in each row; 0 for Markdown, which need not be regular
}

// columnUnder returns the column that n heads, and where its first row begins.
func columnUnder(s string, n name) (c column, rows int, ok bool) {
	const (
		underline pattern = `[* ]*\|.*\n *\|[ :|-]+\r?\n`
		title             = `"?[^\s",;:=|<>(){}][^\t\r",;:=|<>{}]{0,40}"?`
		csvHeader pattern = title + `(?:(?:,` + title + `)+|(?:;` + title + `)+|(?:\t` + title + `)+)\r?`
	)
	next := byteAt(s, skipBytes(s, n.end, `* "`))
	if n.sensitivity > password || !oneOf(next, "|,;\t\r\n") {
		return column{}, 0, false
	}
	before := lastLine(s[max(0, n.start-window):n.start])
	if next == '|' {
		rows = underline.skip(s, n.end)
		return column{n, '|', strings.Count(before, "|"), 0}, rows, rows > n.end
	}
	start := n.start - len(before)
	header, _, ends := strings.Cut(clip(s[start:], window), "\n")
	first := strings.IndexAny(header, ",;\t")
	if rows = start + len(header) + 1; first < 0 || !ends {
		return column{}, 0, false
	}
	separator := header[first : first+1]
	c = column{n, separator[0], strings.Count(before, separator), strings.Count(header, separator) + 1}
	_, _, isRow := c.cell(firstLine(clip(s[rows:], window)))
	return c, rows, isRow && csvHeader.is(header)
}

// cell returns the column's place in a line, if that is one of its rows.
func (c column) cell(line string) (start, end int, ok bool) {
	index, inQuotes := 0, false
	end = len(line)
	for i := range len(line) {
		if inQuotes = inQuotes != (line[i] == '"' && c.cells > 0); line[i] != c.separator || inQuotes {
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

// secretFrom returns the next secret that fills a cell, in the row that begins at at or below it.
func (c column) secretFrom(s string, at int) span {
	for range maxPlainRows {
		line := firstLine(clip(s[at:], window))
		start, end, ok := c.cell(line)
		if !ok {
			break
		}
		start, end, at = at+start, at+end, min(len(s), at+len(line)+1)
		secret := judge(s[:end], c.head, mention, skipBytes(s[:end], start, " "), false)
		if secret.found() && skipBytes(s[:end], secret.end, "`\" .;:\r") == end && !touchesMarker(s, secret.start, secret.end) {
			secret.column, secret.nextRow = c, at
			return secret
		}
	}
	return span{}
}
