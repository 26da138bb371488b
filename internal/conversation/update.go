package conversation

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/redact"
	"takeover/internal/safefile"
)

// Update appends what is new in a log to the record of conversation id or, given none, of the
// log's own. If the deadline, unless zero, leaves no time for everything, the record is Partial:
// it has the start and the end, and a later call completes it. A log with no prompt leaves no record.
func (s Store) Update(f Format, id, log string, deadline time.Time) (Header, error) {
	stamp, err := stampOf(f, log)
	if err == nil && id == "" {
		id, err = ownID(f, log)
	}
	if err != nil {
		return Header{}, err
	}
	record := s.files(id)
	if h, err := record.readHead(false); err == nil && h.Stamp == stamp && h.Redaction >= redact.Version {
		return h.Header, nil
	}
	wait := lockWait
	if !deadline.IsZero() {
		deadline = deadline.Add(-partialReserve)
		wait = min(wait, time.Until(deadline))
	}
	unlock, err := record.lock(wait)
	if err != nil {
		return Header{}, err
	}
	defer unlock()
	if record.forgotten() {
		return Header{}, errors.Join(ErrForgotten, record.remove(""))
	}
	old, err := record.upgraded()
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errDamaged) {
		return Header{}, err
	}
	u := update{record: record, id: id, stamp: stamp, old: old}
	u.scanner = newScanner(f, log, u.out.add)
	if u.censor, err = s.censor(); err != nil {
		return Header{}, err
	}
	return u.run(deadline)
}

// stampOf changes whenever a log, or one of its subagents', does.
func stampOf(f Format, log string) (string, error) {
	info, err := statLog(log)
	if err != nil {
		return "", err
	}
	size := info.Size()
	for _, path := range f.Subagents(log, "") {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return fmt.Sprint(size, " ", info.ModTime().UnixNano(), " ", fileName(log)[:8]), nil
}

// ownID is the ID that a log gives itself, or else its name.
func ownID(f Format, log string) (string, error) {
	if id := f.ID(log); id != "" {
		return id, nil
	}
	h, err := Peek(f, log)
	name, _, _ := strings.Cut(filepath.Base(log), ".")
	return cmp.Or(h.ID, name), err
}

// An update is one run of a scanner from a record's cursor. It holds the record's lock.
type update struct {
	*scanner
	record    files
	id, stamp string
	old       *head // nil if there is no record
	out       appender
}

// resume takes up the old cursor, if the log and the events are still those that it describes.
func (u *update) resume() bool {
	if u.old == nil || u.old.Agent != u.format.Agent() || u.old.Checksum != checksum(u.log, u.old.State.Offset) {
		return false
	}
	if info, err := os.Stat(u.record.events(u.old.Generation)); err != nil || info.Size() < u.old.Size {
		return false
	}
	reader := u.format.NewReader()
	if json.Unmarshal(u.old.Reader, reader) != nil || u.old.State.Offsets == nil {
		return false
	}
	u.reader, u.state = reader, u.old.State
	u.Tail = nil
	return true
}

func (u *update) run(deadline time.Time) (Header, error) {
	next := head{cursor: cursor{Generation: 1}}
	resumed := u.resume()
	if resumed {
		next = *u.old
	} else if u.old != nil {
		next.Generation = u.old.Generation + 1
	}
	u.out.path, u.out.size = u.record.events(next.Generation), next.Size
	complete, err := u.readAll(deadline)
	if err = errors.Join(err, u.out.close()); err == nil {
		next.Size, next.Checksum, next.State, next.Stamp = u.out.size, checksum(u.log, u.Offset), u.state, u.stamp
		next.Reader, err = json.Marshal(u.reader)
	}
	if err == nil && !complete {
		err = u.addEnd(&next)
	}
	h := u.header()
	h.ID, h.Partial = u.id, !complete
	if !resumed && (err != nil || h.Prompts == 0 && complete) {
		_ = os.Remove(u.out.path) // it may never have been made
		if err == nil && u.old != nil {
			return u.old.Header, nil // a log that was emptied takes nothing with it
		}
		return h, err
	}
	if err != nil {
		return Header{}, err
	}
	next.Header = h
	if err := u.record.commit(&next, safefile.Unsynced); err != nil {
		return Header{}, err
	}
	if !resumed && u.old != nil {
		err = u.record.remove(u.out.path)
	}
	return next.Header, err
}

// addEnd gives next the end of the log. The scanner reads on with a copy of its state, which is not saved.
func (u *update) addEnd(next *head) error {
	saved, err := json.Marshal(u.state)
	if err != nil {
		return err
	}
	u.state = state{}
	if err := json.Unmarshal(saved, &u.state); err != nil {
		return err
	}
	var end []Event
	u.sink = func(e Event) { end = append(end, e) }
	u.readEnd()
	next.Stamp, next.State.Tail = "", u.standing(append(end, u.unsettled()...))
	return nil
}

// An appender writes events after the first size bytes of a file. What lay there was never committed.
type appender struct {
	path    string
	size    int64
	file    *os.File
	buffer  *bufio.Writer
	encoder *json.Encoder
	err     error
}

func (a *appender) add(e Event) {
	if a.file == nil && a.err == nil {
		a.open()
	}
	if a.err == nil {
		a.err = a.encoder.Encode(&e)
	}
}

func (a *appender) open() {
	if a.file, a.err = os.OpenFile(a.path, os.O_WRONLY|os.O_CREATE, safefile.PrivateFile); a.err != nil {
		return
	}
	if a.err = a.file.Truncate(a.size); a.err == nil {
		_, a.err = a.file.Seek(a.size, io.SeekStart)
	}
	a.buffer = bufio.NewWriterSize(a.file, chunkSize)
	a.encoder = json.NewEncoder(a.buffer)
	a.encoder.SetEscapeHTML(false)
}

func (a *appender) close() error {
	if a.file == nil && a.err == nil && a.size == 0 {
		a.open() // a record has the file, even with nothing in it
	}
	if a.file == nil {
		return a.err
	}
	if a.err = errors.Join(a.err, a.buffer.Flush()); a.err == nil {
		a.size, a.err = a.file.Seek(0, io.SeekCurrent)
	}
	return errors.Join(a.err, a.file.Close())
}
