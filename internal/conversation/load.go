package conversation

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"

	"github.com/tidwall/gjson"

	"takeover/internal/redact"
	"takeover/internal/safefile"
)

// Load returns a record. Past some megabytes it keeps the end, and of the rest
// the prompts, commits, each file's first edit, and the latest plan, tasks and summary.
func (s Store) Load(id string) (*Record, error) {
	h, file, err := s.files(id).open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	var kept keeper
	for e, err := range h.all(file, h.Size-recentEvents) {
		if err != nil {
			return nil, err
		}
		kept.add(e)
	}
	return &Record{Header: h.Header, Events: kept.events()}, nil
}

// Events yields all the events of a record, in order.
func (s Store) Events(id string) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		h, file, err := s.files(id).open()
		if err != nil {
			yield(Event{}, err)
			return
		}
		defer func() { _ = file.Close() }() // nothing was written
		h.all(file, 0)(yield)
	}
}

// open returns a head with its events. A writer may replace the generation between the two.
func (f files) open() (h *head, file *os.File, err error) {
	for range 3 {
		if h, err = f.current(true); err != nil {
			return nil, nil, err
		}
		if file, err = os.Open(f.events(h.Generation)); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return h, file, err
}

// all yields the events that stand, and then the unsettled ones.
func (h *head) all(file *os.File, skim int64) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for e, err := range h.written(file, skim) {
			if !yield(e, err) || err != nil {
				return
			}
		}
		for _, e := range (&Recorder{state: h.State}).unsettled() {
			if !yield(e, nil) {
				return
			}
		}
	}
}

// written yields the events in the file that stand. Of the first skim bytes, it decodes only those that last.
func (h *head) written(file *os.File, skim int64) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		lines := bufio.NewScanner(io.LimitReader(file, h.Size))
		lines.Buffer(make([]byte, min(h.Size+1, chunkSize)), maxLine)
		for lines.Scan() {
			line := lines.Bytes()
			if skim -= int64(len(line)); skim > 0 && !lasts(Kind(gjson.GetBytes(line, "kind").Str)) {
				continue
			}
			var e Event
			if err := json.Unmarshal(line, &e); err != nil {
				yield(Event{}, fmt.Errorf("%s: %w: %w", file.Name(), errDamaged, err))
				return
			}
			if h.State.stands(&e) && !yield(e, nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(Event{}, err)
		}
	}
}

// current reads a head, after redacting the record again if its rules are old.
func (f files) current(whole bool) (*head, error) {
	h, err := f.readHead(whole)
	if err != nil || h.Redaction >= redact.Version {
		return h, err
	}
	unlock, err := f.lock(lockWait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return f.upgraded()
}

// upgraded is current for one who holds the lock.
func (f files) upgraded() (*head, error) {
	h, err := f.readHead(true)
	if err != nil || h.Redaction >= redact.Version {
		return h, err
	}
	r := Recorder{state: h.State}
	r.redactState()
	h.State, h.Title, h.Branch = r.state, redacted("", h.Title), redacted("", h.Branch)
	asked := ""
	return h, f.rewrite(h, func(e *Event) bool {
		before := secretsIn(*e)
		if r.redactAgain(e, asked); e.Kind == Reply {
			asked = e.Text
		} else {
			asked = ""
		}
		h.Secrets += secretsIn(*e) - before
		h.State.Secrets += secretsIn(*e) - before
		return true
	})
}

// rewrite makes the next generation from the events that keep, which may change them, lets through.
func (f files) rewrite(h *head, keep func(*Event) bool) error {
	file, err := os.Open(f.events(h.Generation))
	if err != nil {
		return err
	}
	out := appender{path: f.events(h.Generation + 1)}
	for e, failure := range h.written(file, 0) {
		if err = failure; err == nil && keep(&e) {
			out.add(e)
		}
	}
	if err = errors.Join(err, file.Close(), out.close()); err == nil {
		err = safefile.Sync(out.path)
	}
	if err != nil {
		return err
	}
	h.Generation, h.Size, h.State.Withdrawn, h.State.Replaced = h.Generation+1, out.size, nil, nil
	if err := f.commit(h, safefile.Durable); err != nil {
		return err
	}
	return f.remove(out.path)
}
