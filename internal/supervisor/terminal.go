package supervisor

import (
	"io"
	"os"

	"golang.org/x/term"
)

// terminal is the person's terminal.
type terminal struct {
	in, out *os.File
	cooked  *term.State
}

func (t *terminal) makeRaw() error {
	enableSequences(t.out)
	before, err := term.MakeRaw(int(t.in.Fd()))
	if t.cooked == nil {
		t.cooked = before
	}
	return err
}

func (t *terminal) restore() { _ = term.Restore(int(t.in.Fd()), t.cooked) }

func (t *terminal) size() (width, height int) {
	width, height, err := term.GetSize(int(t.out.Fd()))
	if err != nil || width <= 0 || height <= 0 {
		return 80, 24
	}
	return width, height
}

// tidy switches off what a client that was killed left on.
func (t *terminal) tidy(onAlternateScreen bool) {
	const (
		cancelSequence = "\x18\x1b[?2026l"
		plainKeys      = "\x1b[<u\x1b[>4m" // each screen has its own keyboard mode
		noReports      = "\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[?2031l"
		plainText      = "\x1b[0m\x1b[?25h"
	)
	leave := "\r\n\x1b[J"
	if onAlternateScreen {
		leave = "\x1b[?1049l" + plainKeys
	}
	_, _ = io.WriteString(t.out, cancelSequence+plainKeys+noReports+leave+plainText)
}

func (t *terminal) say(message string) { _, _ = io.WriteString(t.out, "takeover: "+message+"\r\n") }
