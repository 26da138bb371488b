package handover

import (
	"strings"

	"takeover/internal/text"
)

// fence is a line that opens or closes a code block. The zero value is no fence.
type fence struct {
	char    byte
	length  int
	labeled bool // "```go" can only open
}

// fenceIn accepts any indent, because fences sit inside list items.
func fenceIn(line string) fence {
	marks, label := text.CutFence(strings.TrimLeft(line, " \t"))
	if marks == "" {
		return fence{}
	}
	return fence{char: marks[0], length: len(marks), labeled: strings.TrimSpace(label) != ""}
}

func (f fence) matches(open fence) bool { return f.char == open.char && f.length >= open.length }

func (f fence) closes(open fence) bool { return f.matches(open) && !f.labeled }

// closeFence adds the closing fence that body lacks, if any.
func closeFence(body string) string {
	var open fence
	for line := range strings.Lines(body) {
		switch found := fenceIn(line); {
		case open.length == 0:
			open = found
		case found.closes(open):
			open = fence{}
		}
	}
	if open.length == 0 {
		return body
	}
	return body + "\n" + strings.Repeat(string(open.char), open.length)
}
