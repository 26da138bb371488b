package handover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// decode reads one entry, and notes what is wrong with it.
func (d *Document) decode(s *span) Entry {
	e, bodyStart := Entry{Plain: true}, s.start
	if s.header != nil {
		front := s.frontMatter()
		e, bodyStart = front.Entry, s.header.bodyStart
		e.ID, e.Files = d.idOf(s), slices.Clone(e.Files)
		if front.fault != "" {
			e.Problem = fmt.Sprintf("line %d: %s", d.lineOf(s.view.origin(front.faultAt)), front.fault)
		}
	}
	e.Body, e.span = tidy(s.view.text[bodyStart:s.end]), s
	e.Problem = cmp.Or(d.encodingFault(s), e.Problem)
	if e.ID == "" {
		e.ID = e.contentID()
	}
	return e
}

func (s *span) frontMatter() *frontMatter {
	if s.front == nil {
		s.front = decodeHeader(s.view.text, s.header.keys)
	}
	return s.front
}

func (s *span) isRead() bool {
	return s.header != nil && (s.header.cannotBeUnread(s.view.text) || s.frontMatter().Read)
}

// idOf returns the ID that an entry carries, if it is its own: an entry copied
// as a template repeats the ID of the older one below it.
func (d *Document) idOf(s *span) string {
	if s.header == nil || !s.header.hasID {
		return ""
	}
	if !d.idsChecked {
		d.idsChecked = true
		owners := map[string]*span{}
		for _, other := range slices.Backward(d.spans) {
			if other.header == nil || !other.header.hasID {
				continue
			}
			if id := other.frontMatter().ID; owners[id] != nil {
				owners[id].copied = true
			} else {
				owners[id], other.id = other, id
			}
		}
	}
	return s.id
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
