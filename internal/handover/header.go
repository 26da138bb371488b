package handover

import (
	"cmp"
	"strings"
)

const (
	keyID = "takeover_id"

	maxHeaderLines = 200
	maxStrayLines  = 2 // a typo or two; more is prose between two rules
)

// extent is a range of byte offsets.
type extent struct{ start, end int }

// header is where an entry's front matter lies. Its shape tells it from prose
// between two rules; what it says is for decodeHeader.
type header struct {
	start     int    // of the opening rule
	keys      extent // the lines between the rules
	bodyStart int
	firstKey  int // where a new key can go without taking an indented line for its value
	readKeys  int // how many lines have the key "read"
	knownKeys int // and "created" or "session_id"
	hasID     bool
}

// lineAt returns the line that begins at offset, without its ending, and the offset of the next.
func lineAt(s string, offset int) (line string, next int) {
	line, next = s[offset:], len(s)
	if i := strings.IndexByte(line, '\n'); i >= 0 {
		line, next = line[:i], offset+i+1
	}
	return strings.TrimSuffix(line, "\r"), next
}

// isRule allows for the byte-order mark that joining two files leaves in the middle.
func isRule(line string) bool {
	line = strings.TrimPrefix(line, markUTF8)
	return strings.HasPrefix(line, "---") && strings.TrimSpace(line[3:]) == ""
}

// headerAt reads the front matter whose opening rule is at start.
func headerAt(s string, start int) (header, bool) {
	whole, lead, closing := scanHeader(s, start)
	if closing < 0 {
		return lead, lead.isOurs(s)
	}
	// A header that was never closed runs into the opening rule of the next.
	if !whole.hasID && whole.isOurs(s) {
		if next, _, nextClosing := scanHeader(s, closing); nextClosing >= 0 && next.isOurs(s) {
			whole.bodyStart = closing
			if lead.isOurs(s) {
				return lead, true
			}
		}
	}
	return whole, whole.isOurs(s)
}

// isOurs tells front matter from other programs' and from prose between rules.
func (h header) isOurs(s string) bool {
	if h.readKeys == 0 || h.knownKeys > 0 {
		return min(h.readKeys, 1)+h.knownKeys >= 2
	}
	front := decodeHeader(s, h.keys) // "read: false" is enough, but "Read: the manual" is prose
	return len(front.flags) > 0 && front.flags[0].word != "" && !front.Undecided
}

// scanHeader returns the header up to its closing rule, the offset of that rule
// or -1, and the header as it stands if only its first run of keys counts.
func scanHeader(s string, start int) (whole, lead header, closing int) {
	_, offset := lineAt(s, start)
	whole = header{start: start, keys: extent{offset, offset}}
	afterBlank, inLead, strays := false, true, 0
	for range maxHeaderLines {
		if offset == len(s) {
			break
		}
		line, next := lineAt(s, offset)
		if isRule(line) || line == "..." {
			whole.keys.end, whole.bodyStart = offset, next
			return whole, lead, offset
		}
		trimmed := strings.TrimSpace(line)
		switch key, ok := keyOf(line); {
		case ok:
			whole.count(key)
			whole.firstKey = cmp.Or(whole.firstKey, offset)
			if inLead {
				lead = whole
				lead.keys.end, lead.bodyStart = next, next
			}
		case trimmed == "":
			inLead = inLead && lead.bodyStart == 0
		case endsHeader(s, line, next, afterBlank):
			return whole, lead, -1
		case line[0] != ' ' && line[0] != '\t' && line[0] != '#' && line[0] != '-':
			if strays++; afterBlank || strays > maxStrayLines {
				return whole, lead, -1
			}
			inLead = false
		case line[0] == ' ' && offset == lead.bodyStart && strings.HasSuffix(strings.TrimSpace(s[start:offset]), ":"):
			lead.keys.end, lead.bodyStart = next, next // a value on the line after its key
		case line[0] == '#':
			inLead = inLead && lead.bodyStart == 0
		}
		afterBlank, offset = trimmed == "", next
	}
	return whole, lead, -1
}

// endsHeader tells Markdown from YAML comments and values.
func endsHeader(s, line string, next int, afterBlank bool) bool {
	if line[0] != '#' {
		return line[0] != ' ' && fenceIn(line).length > 0
	}
	if following, _ := lineAt(s, next); strings.HasPrefix(line, "##") || afterBlank && strings.TrimSpace(following) == "" {
		return true
	}
	_, isHeading := cutHeading(line)
	return isHeading
}

// keyOf returns the normal form of the top-level key on line.
func keyOf(line string) (string, bool) {
	key, _, found := strings.Cut(line, ":")
	if key = strings.Trim(strings.TrimRight(key, " \t"), `"'`); !found || key == "" {
		return "", false
	}
	for i, c := range []byte(key) {
		letter := 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_'
		if !letter && (i == 0 || c != '-' && c != ' ' && (c < '0' || c > '9')) {
			return "", false
		}
	}
	return normalKey(key), true
}

func normalKey(key string) string {
	switch key = strings.ToLower(key); key {
	case "session-id", "session id", "sessionid":
		return "session_id"
	}
	return key
}

func (h *header) count(key string) {
	switch key {
	case "read":
		h.readKeys++
	case keyID:
		h.hasID = true
	case "created", "session_id":
		h.knownKeys++
	}
}

// cannotBeUnread spares a start from decoding the entries that we have marked.
// It holds if the only flag is a whole line that nothing above can have quoted
// and nothing below continues.
func (h header) cannotBeUnread(s string) bool {
	above, below, found := strings.Cut(s[h.keys.start-1:h.keys.end], "\nread: true")
	below, ends := strings.CutPrefix(strings.TrimPrefix(below, "\r"), "\n")
	return found && ends && h.readKeys == 1 && !strings.ContainsAny(above, `"'[{`) && (below == "" || 'a' <= below[0] && below[0] <= 'z')
}
