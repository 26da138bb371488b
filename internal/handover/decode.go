package handover

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"takeover/internal/text"
)

// decode reads one entry, and notes what is wrong with it.
func (d *Document) decode(s *span) Entry {
	source, h := s.view.text, s.header
	if h == nil {
		e := Entry{Plain: true, Body: tidy(source[s.start:s.end]), span: s}
		e.ID, e.Problem = e.contentID(), d.encodingFault(s)
		return e
	}
	e := Entry{ID: h.id, Body: tidy(source[h.bodyStart:s.end]), Problem: d.encodingFault(s), span: s}
	if err := e.decodeKeys(source[h.keys.start:h.keys.end]); err != nil && e.Problem == "" {
		e.Problem = fmt.Sprintf("line %d: %v", d.lineOf(s.view.origin(h.start))+err.line, err)
	}
	var clear bool
	if e.Read, clear = h.read(source); !clear {
		flag := h.flags[len(h.flags)-1]
		e.Undecided = true
		e.Problem = fmt.Sprintf("line %d: read is %q; write true or false",
			d.lineOf(s.view.origin(flag.start)), text.Clip(source[flag.start:flag.end], titleLength))
	}
	if e.ID == "" {
		e.ID = e.contentID()
	}
	return e
}

// encodingFault names the first line of s that is not UTF-8, if there is one.
func (d *Document) encodingFault(s *span) string {
	if utf8.ValidString(s.view.text[s.start:s.end]) {
		return ""
	}
	offset := s.start
	for line := range strings.Lines(s.view.text[s.start:s.end]) {
		if !utf8.ValidString(line) {
			break
		}
		offset += len(line)
	}
	return fmt.Sprintf("line %d: the text is not UTF-8; save it as UTF-8", d.lineOf(s.view.origin(offset)))
}

// Damage lists faults in the file's shape, each with its line. Faults in one
// entry's front matter are in Entry.Problem.
func (d *Document) Damage() []string {
	var problems []string
	if d.conflict >= 0 {
		problems = append(problems, fmt.Sprintf("line %d: a git conflict is not resolved; both sides are read", d.lineOf(d.conflict)))
	}
	if d.unsplit > 0 {
		problems = append(problems, fmt.Sprintf("line %d: over the limit of %d entries and code fences; the rest is read as part of one entry",
			d.lineOf(d.unsplit), maxLandmarks))
	}
	for _, offset := range d.unclosed {
		problems = append(problems, fmt.Sprintf("line %d: this code fence is never closed", d.lineOf(offset)))
	}
	return problems
}

// lineOf counts on from its last answer, so that a file full of faults stays linear.
func (d *Document) lineOf(offset int) int {
	if offset < d.counted {
		d.lines -= strings.Count(d.text[offset:d.counted], "\n")
	} else {
		d.lines += strings.Count(d.text[d.counted:offset], "\n")
	}
	d.counted = offset
	return d.lines + 1
}
