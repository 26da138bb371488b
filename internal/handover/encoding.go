package handover

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// A file is written back with the byte-order mark and line endings that it had.
const (
	markUTF8    = "\xef\xbb\xbf"
	markUTF16LE = "\xff\xfe"
	markUTF16BE = "\xfe\xff"
)

func markOf(data string) string {
	for _, mark := range []string{markUTF8, markUTF16LE, markUTF16BE} {
		if strings.HasPrefix(data, mark) {
			return mark
		}
	}
	return ""
}

func (d *Document) encode(parts []string) ([]string, error) {
	if d.onlyCR {
		parts = []string{strings.ReplaceAll(strings.Join(parts, ""), "\n", "\r")}
	}
	order := unicode.LittleEndian
	switch d.mark {
	case "", markUTF8:
		return append([]string{d.mark}, parts...), nil
	case markUTF16BE:
		order = unicode.BigEndian
	}
	encoded, err := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(strings.Join(parts, ""))
	return []string{d.mark, encoded}, err
}

// withEndings gives new text the line ending of the document's first line.
func (d *Document) withEndings(s string) string {
	if i := strings.IndexByte(d.text, '\n'); i > 0 && d.text[i-1] == '\r' {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}
