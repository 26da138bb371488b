package handoff

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"takeover/internal/safefile"
)

// query looks for a substring, in any case, in one handoff after another. It
// reuses its buffers, since making them anew costs more than the search.
type query struct {
	store *Store
	lower []byte
	file  bytes.Buffer
	piece []byte
}

func (s *Store) newQuery(phrase string) *query {
	return &query{store: s, lower: appendLower(nil, []byte(phrase))}
}

// matches is false for a conversation that cannot be read.
func (q *query) matches(h *head) bool {
	details := slices.Concat([]string{h.Key, h.Title, h.Summary, h.NextAction}, h.Tags)
	if q.isIn([]byte(strings.Join(details, "\x00"))) {
		return true
	}
	if h.Size >= minFilteredBytes {
		if filter := decodeFilter(q.read(q.store.filterPath(h.Key)), h); filter == nil {
			q.store.restoreFilter(h.Key)
		} else if !filter.mayHold(q.lower) {
			return false
		}
	}
	parts, whole := splitRecord(q.read(q.store.recordPath(h.Key)))
	return whole && q.isIn(parts.conversation)
}

// restoreFilter reads the record under the lock, so that one erased meanwhile gets none.
func (s *Store) restoreFilter(key string) {
	_ = s.locked(func() error {
		r, err := readRecord(s.recordPath(key))
		if err == nil {
			s.writeFilter(r)
		}
		return err
	})
}

// read returns as much of the file as can be read, until the next call.
func (q *query) read(path string) []byte {
	q.file.Reset()
	_ = q.store.reading(func() error {
		file, err := safefile.Open(path)
		if err != nil {
			return err
		}
		_, _ = q.file.ReadFrom(file)
		return file.Close()
	})
	return q.file.Bytes()
}

// isIn lowers a piece at a time, so that an early match spares the rest.
func (q *query) isIn(text []byte) bool {
	const pieceBytes = 16 << 10
	for q.piece = q.piece[:0]; len(text) > 0; {
		end := min(pieceBytes, len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		overlap := q.piece[max(len(q.piece)-len(q.lower), 0):]
		q.piece, text = appendLower(append(q.piece[:0], overlap...), text[:end]), text[end:]
		if bytes.Contains(q.piece, q.lower) {
			return true
		}
	}
	return false
}

// appendLower is [bytes.ToLower] without its allocation, and leaves invalid bytes as they are.
func appendLower(lower, text []byte) []byte {
	const (
		eachByte          = 0x0101010101010101
		topBits           = 0x80 * eachByte
		firstCJK, lastCJK = 0x2E80, 0x9FFF // these have no case, and are slow to look up
	)
	for len(text) > 0 {
		if len(text) >= 8 {
			if ascii := binary.LittleEndian.Uint64(text); ascii&topBits == 0 {
				// Eight letters at once: a byte's top bit is left set only from A to Z.
				upper := (ascii + (0x80-'A')*eachByte) &^ (ascii + (0x7F-'Z')*eachByte) & topBits
				lower, text = binary.LittleEndian.AppendUint64(lower, ascii|upper>>2), text[8:]
				continue
			}
		}
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError || firstCJK <= r && r <= lastCJK {
			lower = append(lower, text[:size]...)
		} else {
			lower = utf8.AppendRune(lower, unicode.ToLower(r))
		}
		text = text[size:]
	}
	return lower
}
