package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"

	"takeover/internal/text"
)

// Pauses, in beats.
const (
	pausePerKey   = 0.02
	pausePerLine  = 0.6
	pausePerBlock = 2.0
)

// screen draws the demo at reading speed. It falls silent after an error.
type screen struct {
	out   io.Writer
	beat  time.Duration // zero in a pipe
	width int           // zero in a pipe
	err   error
}

func (s *screen) print(content string, beats float64) {
	if s.err == nil {
		_, s.err = fmt.Fprint(s.out, content)
		time.Sleep(time.Duration(beats * float64(s.beat)))
	}
}

func (s *screen) lines(margin, content string, beats float64) {
	content = ansi.Wrap(strings.TrimRight(content, "\n"), s.width-ansi.StringWidth(margin), "")
	for line := range strings.SplitSeq(content, "\n") {
		s.print(margin+line+"\n", pausePerKey)
	}
	s.print("", beats)
}

func faint(content string) string { return color.New(color.Faint).Sprint(content) }

func (s *screen) aside(content string) { s.print(faint(content)+"\n", pausePerLine) }

func (s *screen) heading(title string) {
	s.print("\n"+color.New(color.Bold, color.FgCyan).Sprint(title)+"\n\n", pausePerLine)
}

func (s *screen) typed(prompt, line string) {
	s.print(color.New(color.Bold).Sprint(prompt)+" ", pausePerLine)
	for _, key := range line {
		s.print(string(key), pausePerKey)
	}
	s.print("\n", pausePerLine)
}

func (s *screen) claude(line string) { s.print("● "+line+"\n", pausePerLine) }

// notice shows a hook's message for the person, as Claude Code does.
func (s *screen) notice(message string) {
	if color.NoColor {
		message = text.Printable(message)
	}
	if message != "" {
		s.lines("  ", message, pausePerBlock)
	}
}

func (s *screen) quote(title, content string) {
	s.print("\n"+faint("  ╭─ "+title)+"\n", pausePerLine)
	s.lines(faint("  │ "), content, 0)
	s.print(faint("  ╰─")+"\n", 2*pausePerBlock)
}
