package supervisor

import (
	"context"
	"os"
	"time"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/windows"
)

const resizePoll = 250 * time.Millisecond

func enableSequences(out *os.File) {
	var mode uint32
	if console := windows.Handle(out.Fd()); windows.GetConsoleMode(console, &mode) == nil {
		_ = windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	}
}

func (t *terminal) imitate(xpty.Pty) {}

func (t *terminal) resize(pty xpty.Pty) { _ = pty.Resize(t.size()) }

// resizes polls, because a console has no signal for it.
func (t *terminal) resizes(ctx context.Context) <-chan os.Signal {
	resized := make(chan os.Signal, 1)
	go func() {
		for width, height := t.size(); ctx.Err() == nil; time.Sleep(resizePoll) {
			if w, h := t.size(); w != width || h != height {
				width, height = w, h
				select {
				case resized <- nil:
				default:
				}
			}
		}
	}()
	return resized
}

func (t *terminal) suspend() {}
