//go:build unix

package supervisor

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

func enableSequences(*os.File) {}

// imitate gives pty the size and the settings that the terminal had.
func (t *terminal) imitate(pty xpty.Pty) {
	_ = term.Restore(int(pty.(*xpty.UnixPty).Slave().Fd()), t.cooked)
	t.resize(pty)
}

func (t *terminal) resize(pty xpty.Pty) {
	if size, err := unix.IoctlGetWinsize(int(t.out.Fd()), unix.TIOCGWINSZ); err == nil && size.Col > 0 {
		_ = pty.(*xpty.UnixPty).SetWinsize(int(size.Col), int(size.Row), int(size.Xpixel), int(size.Ypixel))
	}
}

func (t *terminal) resizes(ctx context.Context) <-chan os.Signal {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	context.AfterFunc(ctx, func() { signal.Stop(resized) })
	return resized
}

// suspend hands the terminal back to the shell, and returns after fg.
func (t *terminal) suspend() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	t.restore()
	_ = syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(time.Second): // with no shell above us, the system drops the signal
	}
	_ = t.makeRaw()
}
