package conversation

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/conversation/logtext"
	"takeover/internal/redact"
	"takeover/internal/safefile"
)

const marksFile = "forgotten.jsonl"

// Remove deletes a record. It can be made again from the log.
func (s Store) Remove(id string) error {
	record := s.files(id)
	unlock, err := record.lock(lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := record.readHead(false); errors.Is(err, ErrNewer) {
		return err
	}
	return record.remove("")
}

// Forget erases a record, if there is one, and keeps the conversation from being recorded again.
func (s Store) Forget(id string) error {
	record := s.files(id)
	unlock, err := record.lock(lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	if err := safefile.Replace(string(record)+forgottenSuffix, nil, safefile.PrivateFile); err != nil {
		return err
	}
	return record.remove("")
}

// remove deletes a record's files or, given the events to keep, those left over from other generations.
func (f files) remove(keep string) error {
	folder, name := filepath.Split(string(f))
	entries, err := os.ReadDir(folder)
	for _, entry := range slices.Backward(entries) { // the head goes first
		path := folder + entry.Name()
		if strings.Contains(entry.Name(), name) && !strings.HasSuffix(path, forgottenSuffix) && path != keep && (keep == "" || !strings.HasSuffix(path, headSuffix)) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// ForgetEvent erases one event. It is never recorded again, from this log or from a fork of it.
func (s Store) ForgetEvent(id string, seq int) error {
	record := s.files(id)
	unlock, err := record.lock(lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	h, err := record.upgraded()
	if err != nil {
		return err
	}
	target, err := record.find(h, seq)
	if err != nil {
		return err
	}
	if err := s.addMark(markOf(target)); err != nil {
		return err
	}
	h.State.forget(target)
	if target.Kind == Prompt && target.Via != Unsent {
		h.Prompts, h.State.Prompts = h.Prompts-1, h.State.Prompts-1
	}
	return record.rewrite(h, func(e *Event) bool { return e.Seq != seq })
}

func (f files) find(h *head, seq int) (Event, error) {
	file, err := os.Open(f.events(h.Generation))
	if err != nil {
		return Event{}, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	for e, err := range h.all(file, 0) {
		if err != nil || e.Seq == seq {
			return e, err
		}
	}
	return Event{}, fmt.Errorf("conversation %s has no event %d: %w", ShortID(h.ID), seq, fs.ErrNotExist)
}

// forget drops the copies of an event that wait in the state.
func (s *state) forget(target Event) {
	same := func(e Event) bool { return markOf(e) == markOf(target) }
	if s.Held != nil && same(*s.Held) {
		s.Held, s.Seq = nil, s.Seq+1
	}
	s.Calls = slices.DeleteFunc(s.Calls, func(c *Call) bool { return same(c.Event) })
	s.Queue = slices.DeleteFunc(s.Queue, func(q queued) bool { return same(q.Event) })
	s.Tail = slices.DeleteFunc(s.Tail, same)
	s.Todo = slices.DeleteFunc(s.Todo, func(t todo) bool { return slices.Contains(target.Tasks, t.Task) })
}

// A mark knows an erased event again, and says too little to bring it back.
type mark struct {
	Time      int64  `json:"at"`
	Kind      Kind   `json:"kind"`
	Sum       uint16 `json:"sum"`
	Redaction int    `json:"redaction"`
}

func markOf(e Event) mark {
	return mark{e.Time.UnixMilli(), e.Kind, uint16(logtext.Hash(e.Text + e.Path)), redact.Version}
}

func (s Store) addMark(m mark) error {
	unlock, err := safefile.Lock(s.Dir, lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	path := filepath.Join(s.Dir, marksFile)
	marks, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	line, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return safefile.Replace(path, append(append(marks, line...), '\n'), safefile.PrivateFile)
}

// A censor knows what must not be recorded. Its zero value allows everything.
type censor struct {
	store     Store
	marks     map[int64][]mark
	id        string // the conversation last asked about
	forgotten bool
}

func (s Store) censor() (censor, error) {
	c := censor{store: s, marks: map[int64][]mark{}}
	path := filepath.Join(s.Dir, marksFile)
	marks, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	for line := range bytes.Lines(marks) {
		var m mark
		if err := json.Unmarshal(line, &m); err != nil {
			return c, fmt.Errorf("%s is damaged, so what was forgotten could return: %w", path, err)
		}
		c.marks[m.Time] = append(c.marks[m.Time], m)
	}
	return c, err
}

// covers reports whether a moment is ignored, or belongs to a forgotten conversation, as the start of a fork may.
func (c *censor) covers(at time.Time, id string) bool {
	if id != c.id && c.store.Dir != "" {
		c.id, c.forgotten = id, c.store.files(id).forgotten()
	}
	return c.forgotten || slices.ContainsFunc(c.store.Ignore, func(p Period) bool {
		return !at.Before(p.From) && (p.To.IsZero() || !at.After(p.To))
	})
}

// erased reports whether e was forgotten. Newer rules may have changed its text, and then its time and kind decide.
func (c *censor) erased(e Event) bool {
	return slices.ContainsFunc(c.marks[e.Time.UnixMilli()], func(m mark) bool {
		return m == markOf(e) || m.Kind == e.Kind && m.Redaction != redact.Version && !e.Time.IsZero()
	})
}
