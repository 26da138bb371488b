package conversation

import (
	"errors"
	"strings"
	"time"

	"takeover/internal/handover"
	"takeover/internal/text"
)

var (
	// ErrNotTranscript means that the file is something else.
	ErrNotTranscript = errors.New("not a transcript of a coding agent")
	// ErrUnknownFormat means that the file holds a conversation in a format not yet known.
	ErrUnknownFormat = errors.New("the transcript is in a format that this version of takeover cannot read")
)

// Format is how one agent writes its logs: one JSON record a line.
type Format interface {
	// Agent returns the agent's name, as records store it.
	Agent() string
	// ID returns the ID that the name of a log gives, if it gives one.
	ID(log string) string
	// NewReader returns a Reader for the start of a log.
	NewReader() Reader
	// Parents returns the logs that hold the history of log, oldest first.
	Parents(log string) []Parent
	// Subagents returns the log of the subagent with that ID or, given none, of all.
	Subagents(log, id string) []string
}

// Parent is the part of another log from which a conversation was forked.
type Parent struct {
	Path string
	Size int64
}

// Reader turns the lines of one log into calls on a Recorder. Its exported
// fields are saved as JSON between updates, so they must hold no text.
type Reader interface {
	Line(r *Recorder, line string) Line
}

// Line is what a Reader made of a line.
type Line int

// The verdicts on a line.
const (
	Stray   Line = iota // none of this agent's
	Strange             // part of a conversation, in a form that is not understood
	Known
)

// Read returns the record of a log, as Update and Load would, with nothing on disk.
func Read(f Format, log string) (*Record, error) {
	var kept keeper
	s := newScanner(f, log, kept.add)
	if _, err := s.readAll(time.Time{}); err != nil {
		return nil, err
	}
	for _, e := range s.unsettled() {
		kept.add(e)
	}
	return &Record{Header: s.header(), Events: s.standing(kept.events())}, nil
}

// Knows reports whether a line, taken alone, is one of a format's.
func Knows(f Format, line string) bool {
	s := newScanner(f, "", func(Event) {})
	s.feed(line)
	return s.Known > 0
}

// Peek returns what the first lines of a log tell: ID, Folder, Started, and
// whether it is Unattended. An empty log gives an empty Header.
func Peek(f Format, log string) (Header, error) {
	s := newScanner(f, log, func(Event) {})
	_, err := s.read(log, &s.Offset, func() bool { return s.ID != "" && s.Folder != "" || s.Offset > maxPeek })
	if err == nil && s.Known == 0 {
		err = s.check()
	}
	h := s.header()
	return Header{ID: h.ID, Agent: h.Agent, Log: h.Log, Folder: h.Folder, Branch: h.Branch, Client: h.Client, Started: h.Started, Unattended: h.Unattended}, err
}

// Dialogue returns the prompts and replies of a log in full, as Markdown, without
// markup, thinking, tool calls, handovers or rewound turns. It is not redacted.
func Dialogue(f Format, log string) (string, error) {
	var (
		s          *scanner
		said       []Event
		handingOff bool
	)
	keep := func(e Event) {
		switch {
		case e.Kind == Prompt && e.Via != Unsent:
			if handingOff = e.Name == "handover"; !handingOff {
				said = append(said, e)
			}
		case e.Kind != Reply:
		case handingOff:
			handingOff = !e.Final
		case !s.nudged || !strings.Contains("\n"+e.Text, "\n"+handover.Heading):
			said = append(said, e)
		}
	}
	s = newScanner(f, log, keep)
	s.verbatim = true
	if _, err := s.readAll(time.Time{}); err != nil {
		return "", err
	}
	s.release()
	var out strings.Builder
	var speaker Kind
	for _, e := range s.standing(said) {
		if speaker != "" {
			out.WriteString("\n")
		}
		if e.Kind != speaker && e.Kind == Prompt {
			out.WriteString("## User\n\n")
		} else if e.Kind != speaker {
			out.WriteString("## Assistant\n\n")
		}
		if speaker = e.Kind; e.Question != "" {
			out.WriteString("> " + text.FirstLine(e.Question) + "\n\n")
		}
		out.WriteString(e.Text + "\n")
	}
	return strings.ToValidUTF8(out.String(), "\uFFFD"), nil
}
