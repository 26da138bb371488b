package conversation

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"takeover/internal/redact"
	"takeover/internal/safefile"
)

const (
	formatVersion   = 1
	headSuffix      = ".head"
	forgottenSuffix = ".forgotten"
)

var (
	// ErrForgotten means that the user erased the conversation.
	ErrForgotten = errors.New("the conversation was forgotten")
	// ErrNewer means that a later release wrote the record.
	ErrNewer = errors.New("the record was written by a newer takeover; upgrade to read it")

	errDamaged = errors.New("the record is damaged")
)

// Store keeps the records of conversations in a folder.
type Store struct {
	Dir    string
	Ignore []Period // events in these are never recorded
}

// Period is a stretch of time. A zero To means that it has not ended.
type Period struct{ From, To time.Time }

// A summary is the first line of a head.
type summary struct {
	Version   int `json:"version"`
	Redaction int `json:"redaction"`
	Header
	Stamp string `json:"stamp,omitempty"` // of the logs, when they were last read to the end
}

// A cursor is the second.
type cursor struct {
	Generation int
	Size       int64  // how much of the events' file counts
	Checksum   string // of the log, as far as it was read
	Reader     json.RawMessage
	State      state
}

type head struct {
	summary
	cursor
}

// files is the path that all of a conversation's files begin with.
type files string

func (s Store) files(id string) files {
	name := fileName(id)
	return files(filepath.Join(s.Dir, name[:1], name))
}

func (f files) events(generation int) string {
	return string(f) + "." + strconv.Itoa(generation) + ".jsonl"
}

func (f files) lock(wait time.Duration) (unlock func(), err error) {
	return safefile.Lock(filepath.Dir(string(f)), wait)
}

func (f files) forgotten() bool {
	_, err := os.Lstat(string(f) + forgottenSuffix)
	return err == nil
}

// readHead reads the summary and, if asked to, the cursor.
func (f files) readHead(whole bool) (*head, error) {
	if f.forgotten() { // even if a kill kept its files from being removed
		return nil, ErrForgotten
	}
	file, err := safefile.Open(string(f) + headSuffix)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	var h head
	lines := bufio.NewReaderSize(file, 1024)
	line, _ := lines.ReadBytes('\n') // what is missing does not decode
	err = json.Unmarshal(line, &h.summary)
	if h.Version > formatVersion {
		return nil, fmt.Errorf("%s: %w", file.Name(), ErrNewer)
	}
	if err == nil && whole {
		line, _ = lines.ReadBytes('\n')
		err = json.Unmarshal(line, &h.cursor)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", file.Name(), errDamaged, err)
	}
	return &h, nil
}

// commit replaces the head, which makes what was written before it count.
func (f files) commit(h *head, durability safefile.Durability) error {
	state, err := json.Marshal(h.cursor)
	if err != nil {
		return err
	}
	unsettled, err := json.Marshal((&Recorder{state: h.State}).unsettled())
	if err != nil {
		return err
	}
	h.Version, h.Redaction = formatVersion, max(h.Redaction, redact.Version)
	h.Revision = fileName(fmt.Sprint(h.Generation, h.Size, h.State.Started, len(h.State.Withdrawn), len(h.State.Replaced), string(unsettled)))
	first, err := json.Marshal(h.summary)
	if err != nil {
		return err
	}
	content := bytes.Join([][]byte{first, state, nil}, []byte("\n"))
	return safefile.ReplaceFrom(string(f)+headSuffix, bytes.NewReader(content), safefile.PrivateFile, durability)
}

// Header returns what is known of a conversation. The error is fs.ErrNotExist if it has no record.
func (s Store) Header(id string) (Header, error) {
	h, err := s.files(id).current(false)
	if err != nil {
		return Header{}, err
	}
	return h.Header, nil
}

// Headers returns the header of every record that can be read, in no order.
func (s Store) Headers() []Header { return s.headers("") }

// Resolve returns the record with that agent's ID, or else those whose ShortID starts with prefix.
func (s Store) Resolve(prefix string) []Header {
	if h, err := s.Header(prefix); err == nil {
		return []Header{h}
	}
	if prefix == "" || len(prefix) > len(ShortID("")) {
		return nil
	}
	return s.headers(strings.ToLower(prefix))
}

func (s Store) headers(prefix string) []Header {
	var found []Header
	for _, digit := range "0123456789abcdef" {
		if prefix != "" && rune(prefix[0]) != digit {
			continue
		}
		folder := filepath.Join(s.Dir, string(digit))
		entries, _ := os.ReadDir(folder) // one that is missing holds none
		for _, entry := range entries {
			if name, isHead := strings.CutSuffix(entry.Name(), headSuffix); isHead && strings.HasPrefix(name, prefix) {
				if h, err := files(filepath.Join(folder, name)).current(false); err == nil {
					found = append(found, h.Header)
				}
			}
		}
	}
	return found
}
