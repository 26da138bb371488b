package conversation

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/redact"
)

// A scanner feeds a log, with its parents' and its subagents', to a Reader.
type scanner struct {
	Recorder
	format Format
	reader Reader
	log    string
}

func newScanner(f Format, log string, sink func(Event)) *scanner {
	s := &scanner{format: f, reader: f.NewReader(), log: log}
	s.sink, s.Offsets = sink, map[string]int64{}
	return s
}

// readAll reads what is new, and reports whether there was time for all of it.
// However late it is, something gets read, so that repeated calls make progress.
func (s *scanner) readAll(deadline time.Time) (complete bool, err error) {
	checked := s.scanned
	late := func() bool {
		if s.scanned-checked < 2*chunkSize {
			return false
		}
		checked = s.scanned
		return !deadline.IsZero() && time.Now().After(deadline)
	}
	if s.Offset == 0 && !s.readParents(late) {
		return false, nil
	}
	if complete, err = s.read(s.log, &s.Offset, func() bool { return !s.readDue(late) || late() }); err != nil || !complete {
		return false, err
	}
	s.Due = append(s.Due, "") // and those that are still at work
	return s.readDue(late), s.check()
}

// read feeds the lines from *offset on, and moves it. It reports whether stop let it reach the end.
func (s *scanner) read(path string, offset *int64, stop func() bool) (complete bool, err error) {
	log, err := openLog(path, *offset)
	if err != nil {
		return false, err
	}
	defer log.close()
	complete = true
	err = log.lines(func(line string, size int64) bool {
		s.feed(line)
		*offset += size
		s.scanned += size
		complete = !stop()
		return complete && (s.Known+s.Strange > 0 || s.Stray <= maxStrayLines)
	})
	return complete, err
}

func (s *scanner) feed(line string) {
	verdict := Stray
	switch line = strings.TrimSpace(line); {
	case line == "":
		return
	case line[0] == '{' && (s.Known > 0 || !strings.Contains(line, "}\r{")): // or the wrong line ends would pass for one record
		s.Delegated = s.inSubagent
		verdict = s.reader.Line(&s.Recorder, line)
	}
	switch verdict {
	case Known:
		s.Known++
	case Strange:
		s.Strange++
	case Stray:
		s.Stray++
	}
}

// readOther reads a parent's or a subagent's log. One that cannot be read is
// passed over, since the main log still tells most of the story.
func (s *scanner) readOther(path string, size int64, late func() bool) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".zst")
	offset := s.Offsets[name]
	if offset >= size {
		return true
	}
	complete, err := s.read(path, &offset, func() bool { return offset >= size || late() })
	s.Offsets[name] = offset
	return complete || offset >= size || err != nil
}

func (s *scanner) readParents(late func() bool) bool {
	for _, parent := range s.format.Parents(s.log) {
		if !s.readOther(parent.Path, parent.Size, late) {
			return false
		}
		s.ID, s.Folder = "", "" // the next log names its own
	}
	return true
}

// readDue reads the logs of the subagents that have reported, so that their edits stand where they belong.
func (s *scanner) readDue(late func() bool) bool {
	if len(s.Due) == 0 {
		return true
	}
	now := s.Now
	s.inSubagent = true
	defer func() { s.inSubagent, s.Delegated, s.Now = false, false, now }()
	for ; len(s.Due) > 0; s.Due = s.Due[1:] {
		for _, path := range s.format.Subagents(s.log, s.Due[0]) {
			if info, err := statLog(path); err == nil && !s.readOther(path, info.Size(), late) {
				return false
			}
		}
	}
	return true
}

// readEnd leaves the rest of the log for later, and reads only its end.
func (s *scanner) readEnd() {
	log, err := openLog(s.log, 0)
	if err != nil {
		return
	}
	if log.close(); log.encoded {
		return
	}
	if start := log.size - partialTail; start > s.Offset {
		s.release()
		s.Offset, s.Calls, s.Queue, s.Turns, s.Todo = start, nil, nil, nil, nil
	}
	// The first line may be part of one, which a Reader takes for stray.
	_, _ = s.read(s.log, &s.Offset, func() bool { return false }) // the next update meets the same error
}

// check tells a log with nothing in it from one that could not be read.
func (s *scanner) check() error {
	switch {
	case s.Strange > 0 && s.Seq == 0 && s.Held == nil && !s.Spoken:
		return fmt.Errorf("%s: %w; look for a newer release", s.log, ErrUnknownFormat)
	case s.Known == 0 && s.Stray > 0:
		return fmt.Errorf("%s is %w: expected one JSON record of a conversation on each line, ended by LF or CRLF", s.log, ErrNotTranscript)
	}
	return nil
}

// header is the Header as it would be if the log ended here.
func (s *scanner) header() Header {
	h := s.Header
	h.Agent, h.ID = s.format.Agent(), cmp.Or(s.format.ID(s.log), h.ID)
	h.Log, _ = filepath.Abs(s.log) // without a working folder, the path goes unsaid
	for _, e := range s.unsettled() {
		h.Secrets += secretsIn(e)
	}
	return h
}

func secretsIn(e Event) int { return redact.Markers(e.Text) + redact.Markers(e.Output) }
