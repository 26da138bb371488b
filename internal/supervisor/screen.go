package supervisor

import (
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// Beyond this many unread chunks of output, the child waits for the emulator.
const screenBacklog = 1024

// screen turns the child's output into what the person sees. The emulator
// works in its own goroutine, so that it never delays an echo, and looks at it
// queue behind the output, so that they are never stale.
type screen struct {
	jobs   chan func(*vt.Emulator)
	closed chan struct{}
	filter stringFilter
}

func newScreen(width, height int) *screen {
	s := &screen{jobs: make(chan func(*vt.Emulator), screenBacklog), closed: make(chan struct{})}
	emulator := vt.NewEmulator(width, height)
	emulator.SetScrollbackSize(1)
	// The real terminal answers the child's queries. The emulator's answers block it unless read.
	go func() { _, _ = io.Copy(io.Discard, emulator) }()
	go func() {
		for {
			select {
			case job := <-s.jobs:
				survive(job, emulator)
			case <-s.closed:
				// Emulator.Close races with Read; closing the pipe does not.
				if pipe, ok := emulator.InputPipe().(io.Closer); ok {
					_ = pipe.Close()
				}
				return
			}
		}
	}()
	return s
}

// survive keeps a fault in the emulator, such as a scroll region that outlived
// a resize, from ending the person's session.
func survive(job func(*vt.Emulator), emulator *vt.Emulator) {
	defer func() {
		if recover() != nil {
			_, _ = emulator.WriteString("\x18\x1b7\x1b[r\x1b8")
		}
	}()
	job(emulator)
}

func (s *screen) enqueue(job func(*vt.Emulator)) {
	select {
	case s.jobs <- job:
	case <-s.closed:
	}
}

func (s *screen) close() { close(s.closed) }

func (s *screen) write(output []byte) {
	output = slices.Clone(output)
	s.enqueue(func(e *vt.Emulator) {
		s.filter.apply(output)
		_, _ = e.Write(output)
	})
}

func (s *screen) resize(width, height int) {
	s.enqueue(func(e *vt.Emulator) { e.Resize(width, height) })
}

// look returns the zero value once the screen is closed.
func look[T any](s *screen, read func(*vt.Emulator) T) (value T) {
	result := make(chan T, 1)
	s.enqueue(func(e *vt.Emulator) {
		defer close(result)
		result <- read(e)
	})
	select {
	case value = <-result:
	case <-s.closed:
	}
	return value
}

func (s *screen) text() string { return look(s, readText) }

// readText leaves out trailing spaces and runs of empty lines, and shortens
// rules. It rejoins a word too long for one row, which may be a secret that
// redaction has to see whole.
func readText(e *vt.Emulator) string {
	const margin, ruleLength = 8, 40
	var lines []string
	full := false
	for y := range e.Height() {
		line := strings.TrimRight(strings.ReplaceAll(rows(e, y, y+1), "\u00a0", " "), " \n")
		last := len(lines) - 1
		switch rest := strings.TrimLeft(line, " "); {
		case full && isBrokenWord(lines[last], rest, e.Width()/2):
			lines[last] += rest
		case isRule(e, y) && strings.Trim(line, "─") == "":
			lines = append(lines, strings.Repeat("─", ruleLength))
		case line != "" || last >= 0 && lines[last] != "":
			lines = append(lines, line)
		}
		full = line != "" && ansi.StringWidth(line) >= e.Width()-margin
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

func isBrokenWord(before, after string, minLength int) bool {
	outside := func(r rune) bool { return r <= ' ' || r > '~' }
	head := len(before) - len(strings.TrimRightFunc(before, func(r rune) bool { return !outside(r) }))
	tail := strings.IndexFunc(after+" ", outside)
	return head > 0 && tail > 0 && head+tail >= minLength
}

// stringFilter blanks non-ASCII bytes inside control strings. The emulator
// takes 0x9C for their end, and that byte is in the "✳" of Claude Code's window
// title, the rest of which would be printed into the prompt box.
type stringFilter struct{ afterEscape, inString bool }

func (f *stringFilter) apply(output []byte) {
	for i, b := range output {
		switch {
		case f.afterEscape:
			f.inString = strings.IndexByte("]PX^_", b) >= 0
		case b == '\a', b == 0x18, b == 0x1a:
			f.inString = false
		case f.inString && b >= 0x80:
			output[i] = '?'
		}
		f.afterEscape = b == 0x1b
	}
}
