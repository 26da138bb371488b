package handover

import "strings"

const (
	keyID = "takeover_id"

	maxHeaderLines = 200
	maxStrayLines  = 2 // a typo or two; more is prose between two rules
)

// extent is a range of byte offsets.
type extent struct{ start, end int }

// header is front matter, found by its shape alone. Running YAML on every
// entry would cost more than the rest of a session start together.
type header struct {
	start     int    // of the opening rule
	keys      extent // the lines between the rules
	bodyStart int
	flags     []extent // the value of each "read" key
	id        string
	known     int // how many of the keys "created" and "session_id" it has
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
	if whole.id == "" && whole.isOurs(s) {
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
	if len(h.flags) == 0 {
		return h.known >= 2
	}
	_, clear := h.read(s)
	return h.known > 0 || clear && h.flags[0].end > h.flags[0].start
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
			whole.note(s, key, extent{offset, offset + len(line)})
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

func (h *header) note(s, key string, line extent) {
	switch key {
	case "read":
		h.flags = append(h.flags[:len(h.flags):len(h.flags)], valueIn(s, line))
	case keyID:
		if value := valueIn(s, line); isID(s[value.start:value.end]) {
			h.id = s[value.start:value.end]
		}
	case "created", "session_id":
		h.known++
	}
}

// isID keeps a stored ID safe as a file name and in a command line.
func isID(s string) bool {
	return (len(s) == 2*idBytes || len(s) == 2*idBytes+versionDigits) && strings.Trim(s, "0123456789abcdef") == ""
}

// valueIn finds a one-word value, inside its quotes and before any comment.
func valueIn(s string, line extent) extent {
	start := line.start + strings.IndexByte(s[line.start:line.end], ':') + 1
	value, _, _ := strings.Cut(s[start:line.end], "#")
	const padding = " \t\"'\u00a0\u3000“”‘’"
	word := strings.Trim(value, padding)
	if word != "" {
		start += len(value) - len(strings.TrimLeft(value, padding))
	}
	return extent{start, start + len(word)}
}

// read returns the flag, and whether it is a clear yes or no. An entry that
// nobody has flagged is unread.
func (h header) read(s string) (read, clear bool) {
	read = len(h.flags) > 0
	for _, flag := range h.flags {
		switch strings.ToLower(s[flag.start:flag.end]) {
		case "true", "yes", "y", "on", "1":
		case "false", "no", "n", "off", "0", "", "null", "~":
			read = false
		default:
			return false, false
		}
	}
	return read, true
}
