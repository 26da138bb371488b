//go:build e2e && linux

package rig

import (
	"fmt"
	"image/color"
	"io"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"github.com/charmbracelet/x/vt"
	"github.com/charmbracelet/x/xpty"
)

// Keys to give to Type.
const (
	Enter  = "\r"
	Escape = "\x1b"
	Up     = "\x1b[A"
	Down   = "\x1b[B"
	CtrlC  = "\x03"
	CtrlU  = "\x15"
)

// The screen is tall, so that a test's whole conversation stays in view.
const columns, rows = 140, 120

// Terminal is a program on a pseudo-terminal, with an emulated screen.
type Terminal struct {
	w      *World
	cmd    *exec.Cmd
	pty    *xpty.UnixPty
	exited chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	output []byte
}

// Terminal starts a program in a new terminal, and does not wait for it.
func (w *World) Terminal(program string, args ...string) *Terminal {
	w.t.Helper()
	pty, err := xpty.NewUnixPty(columns, rows)
	must(w.t, err)
	term := &Terminal{w: w, cmd: w.Command(program, args...), pty: pty, exited: make(chan struct{}), screen: vt.NewEmulator(columns, rows)}
	term.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(w.t, pty.Start(term.cmd))

	go term.draw()
	go term.answerQueries()
	go func() {
		_ = term.cmd.Wait() // Wait reports the status
		close(term.exited)
	}()
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Logf("screen of %s:\n%s", term.cmd, term.Screen())
		}
		term.Kill()
		_ = pty.Close()
	})
	return term
}

func (term *Terminal) draw() {
	defer func() { _ = term.screen.InputPipe().(io.Closer).Close() }()
	buffer := make([]byte, 64<<10)
	for {
		n, err := term.pty.Read(buffer)
		if err != nil {
			return
		}
		term.mu.Lock()
		_, _ = term.screen.Write(buffer[:n])
		term.output = append(term.output, buffer[:n]...)
		term.mu.Unlock()
	}
}

// answerQueries passes on the emulator's answers. It blocks until they are read, so they are drained to the end.
func (term *Terminal) answerQueries() {
	_, _ = io.Copy(term.pty, term.screen)
	_, _ = io.Copy(io.Discard, term.screen)
}

// Type sends text or keys as they are.
func (term *Terminal) Type(keys string) {
	term.w.t.Helper()
	_, err := io.WriteString(term.pty, keys)
	must(term.w.t, err)
}

// Resize changes the terminal's size, as dragging its window would.
func (term *Terminal) Resize(width, height int) {
	term.w.t.Helper()
	term.mu.Lock()
	defer term.mu.Unlock()
	term.screen.Resize(width, height)
	must(term.w.t, term.pty.Resize(width, height))
}

// Screen returns the visible text, with each run of blank lines shortened to one.
func (term *Terminal) Screen() string {
	term.mu.Lock()
	screen := term.screen.String()
	term.mu.Unlock()
	for strings.Contains(screen, "\n\n\n") {
		screen = strings.ReplaceAll(screen, "\n\n\n", "\n\n")
	}
	return screen
}

// Output returns all that the program has written, with its control sequences.
func (term *Terminal) Output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return string(term.output)
}

// Shows reports whether text is on the screen, however it is spaced or wrapped.
func (term *Terminal) Shows(text string) bool {
	return strings.Contains(unspaced(term.Screen()), unspaced(text))
}

// WaitFor waits until the screen shows text.
func (term *Terminal) WaitFor(text string) {
	term.w.t.Helper()
	term.w.Eventually(fmt.Sprintf("%q on the screen", text), func() bool {
		if term.Exited() && !within(Patience/10, func() bool { return term.Shows(text) }) {
			term.w.t.Fatalf("the program ended (%s) without showing %q", term.cmd.ProcessState, text)
		}
		return term.Shows(text)
	})
}

// Colour returns the colour in which text begins, where it last appears within one line. The default colour is nil.
func (term *Terminal) Colour(text string) color.Color {
	term.w.t.Helper()
	term.WaitFor(text)
	term.mu.Lock()
	defer term.mu.Unlock()
	for y := term.screen.Height() - 1; y >= 0; y-- {
		rest := ""
		for x := term.screen.Width() - 1; x >= 0; x-- {
			cell := term.screen.CellAt(x, y)
			if rest = cell.Content + rest; strings.HasPrefix(rest, text) {
				return cell.Style.Fg
			}
		}
	}
	term.w.t.Fatalf("%q is not within one line", text)
	return nil
}

// PID returns the id of the program that the terminal started.
func (term *Terminal) PID() int { return term.cmd.Process.Pid }

// Signal sends a signal to that program alone.
func (term *Terminal) Signal(signal syscall.Signal) {
	term.w.t.Helper()
	must(term.w.t, term.cmd.Process.Signal(signal))
}

// Kill is `kill -9`. It returns once the program is gone.
func (term *Terminal) Kill() {
	_ = term.cmd.Process.Kill() // fails only if it has ended
	<-term.exited
}

// Exited reports whether the program has ended.
func (term *Terminal) Exited() bool {
	select {
	case <-term.exited:
		return true
	default:
		return false
	}
}

// Wait waits for the program to end and returns its status, -1 after a signal.
func (term *Terminal) Wait() int {
	term.w.t.Helper()
	term.w.Eventually("the program to end", term.Exited)
	return term.cmd.ProcessState.ExitCode()
}

func unspaced(text string) string {
	return strings.Join(strings.Fields(text), "")
}
