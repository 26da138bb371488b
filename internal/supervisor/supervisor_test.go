//go:build unix

package supervisor

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/charmbracelet/x/xpty"
	"golang.org/x/term"

	"takeover/internal/config"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
	"takeover/internal/testhome"
)

// launch is a supervisor in a terminal of its own, above the stand-in client.
type launch struct {
	*testing.T
	home   string
	cmd    *exec.Cmd
	pty    *xpty.UnixPty
	cooked *term.State
	screen *screen
	wait   func() int
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLaunch(t *testing.T) *launch {
	l := &launch{T: t, home: testhome.Set(t), screen: newScreen(100, 24)}
	self, err := os.Executable()
	must(t, err)
	for _, role := range []string{"run", "claude"} {
		must(t, os.Symlink(self, filepath.Join(l.home, role)))
	}
	t.Setenv("PATH", l.home+":"+os.Getenv("PATH"))
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return l
}

func (l *launch) start(args ...string) *launch {
	var err error
	l.pty, err = xpty.NewUnixPty(100, 24)
	must(l.T, err)
	l.cooked, _ = term.GetState(int(l.pty.Fd()))
	l.cmd = exec.Command(filepath.Join(l.home, "run"), args...)
	l.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(l.T, l.pty.Start(l.cmd))
	l.wait = sync.OnceValue(func() int {
		timeout := time.AfterFunc(time.Minute, func() { _ = l.cmd.Process.Kill() })
		defer timeout.Stop()
		_ = l.cmd.Wait()
		return l.cmd.ProcessState.ExitCode()
	})
	go func() {
		buffer := make([]byte, 4096)
		for n, err := l.pty.Read(buffer); err == nil; n, err = l.pty.Read(buffer) {
			l.screen.write(buffer[:n])
		}
	}()
	l.Cleanup(func() {
		_ = l.cmd.Process.Signal(syscall.SIGTERM)
		l.wait()
		_ = l.pty.Close()
		l.screen.close()
	})
	return l
}

func (l *launch) eventually(what string, done func() bool) {
	l.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.Fatalf("no %s; the screen:\n%s", what, l.screen.text())
		}
	}
}

func (l *launch) shows(text string) {
	l.Helper()
	l.eventually(text, func() bool { return strings.Contains(l.screen.text(), text) })
}

// client waits for a client other than old, and returns its pid.
func (l *launch) client(old int) (pid int) {
	l.Helper()
	l.eventually("new client", func() bool {
		_, err := fmt.Sscanf(l.screen.text(), "pid %d got", &pid)
		return err == nil && pid != old
	})
	return pid
}

func (l *launch) press(keys string) { _, _ = io.WriteString(l.pty, keys) }

// tell has the client obey a word, and returns the client's pid.
func (l *launch) tell(word string) int {
	l.Helper()
	pid := l.client(0)
	l.press(word + "\r")
	l.shows(fmt.Sprintf("got %q", word))
	return pid
}

func (l *launch) restart(how control.Restart) (string, error) {
	launches, err := control.Launches()
	must(l.T, err)
	return control.SendRestart(launches[0].ID, how)
}

func (l *launch) restarts(how control.Restart, want string) {
	l.Helper()
	if outcome, err := l.restart(how); err != nil || !strings.Contains(outcome, want) {
		l.Fatalf("restart: %q, %v; want %q", outcome, err, want)
	}
}

func (l *launch) refuses(how control.Restart, reason string) {
	l.Helper()
	if outcome, err := l.restart(how); err == nil || !strings.Contains(err.Error(), reason) {
		l.Fatalf("restart: %q, %v; want it refused with %q", outcome, err, reason)
	}
}

func (l *launch) started(want ...string) {
	l.Helper()
	data, _ := os.ReadFile(filepath.Join(l.home, "starts"))
	if got := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n"); !slices.Equal(got, want) {
		l.Errorf("the client was started with %q, want %q", got, want)
	}
}

func (l *launch) ends(want int) {
	l.Helper()
	if status := l.wait(); status != want {
		l.Errorf("status = %d, want %d", status, want)
	}
	if now, _ := term.GetState(int(l.pty.Fd())); !reflect.DeepEqual(now, l.cooked) {
		l.Error("the terminal's settings were not restored")
	}
	if launches, _ := os.ReadDir(filepath.Join(l.home, "state", "launches")); len(launches) > 0 {
		l.Errorf("left behind: %v", launches)
	}
}

func resume(pid int) string { return "--resume new-" + strconv.Itoa(pid) }

func TestKeysAndSizePassThrough(t *testing.T) {
	l := newLaunch(t).start()
	l.tell("\x03\x1a\x13é")
	must(t, l.pty.Resize(90, 20))
	l.shows("size 90x20")
	l.press("quit\r")
	l.ends(0)
	l.started("")
}

func TestEndsThatAreNoCrash(t *testing.T) {
	t.Run("a wrong flag", func(t *testing.T) {
		l := newLaunch(t).start("--wrong")
		l.ends(1)
		l.started("--wrong")
	})
	t.Run("the client is terminated", func(t *testing.T) {
		l := newLaunch(t).start()
		must(t, syscall.Kill(l.client(0), syscall.SIGTERM))
		l.ends(143)
		l.started("")
	})
	t.Run("the supervisor is hung up on", func(t *testing.T) {
		l := newLaunch(t).start()
		l.client(0)
		must(t, l.cmd.Process.Signal(syscall.SIGHUP))
		l.ends(129)
		l.started("")
	})
}

func TestCrashesRelaunchThreeTimesAndRestoreTheTerminal(t *testing.T) {
	l := newLaunch(t).start("--continue", "--model", "opus", "the prompt")
	first := l.tell("save")
	l.press("fail\r")
	for pid, i := first, 0; i < 3; i++ {
		pid = l.client(pid)
		must(t, syscall.Kill(pid, syscall.SIGKILL))
	}
	l.ends(137)
	again := "--model opus " + resume(first)
	l.started("--continue --model opus the prompt", again, again, again)
	l.shows("crashed 4 times in 10 minutes")
	if look(l.screen, func(e *vt.Emulator) bool { return e.IsAltScreen() || e.CursorHidden() }) {
		t.Error("the alternate screen is on, or the cursor hidden")
	}
}

func TestFailedResumeStartsOneNewConversation(t *testing.T) {
	l := newLaunch(t).start("--cannot-resume")
	first := l.tell("save")
	l.restarts(control.Restart{}, "could not be resumed")
	l.started("--cannot-resume", "--cannot-resume "+resume(first), "--cannot-resume")
	dir, err := config.StateDir("sessions")
	if record, _ := (session.Store{Dir: dir}).Load("new-" + strconv.Itoa(first)); !record.Restarted() {
		t.Errorf("the old session is not marked for a handover: %+v, %v", record, err)
	}
}

func TestRestartWithNothingToResume(t *testing.T) {
	for flag, want := range map[string]string{"--verbose": "nothing saved", "--bare": "no hook reported"} {
		t.Run(flag, func(t *testing.T) {
			l := newLaunch(t).start(flag)
			l.client(0)
			l.restarts(control.Restart{}, want)
			l.started(flag, flag)
		})
	}
}

func TestRefusedRestartIsForgotten(t *testing.T) {
	l := newLaunch(t).start("--asks")
	l.client(0)
	l.refuses(control.Restart{}, "needs a choice")
	l.shows(`got "/exit"`)
	l.press("qui")
	l.shows("❯ qui")
	l.refuses(control.Restart{}, "draft")
	l.press("t\r")
	l.ends(0)
	l.started("--asks")
}

func TestFailedForceIsForgotten(t *testing.T) {
	l := newLaunch(t).start("--unkillable")
	l.client(0)
	l.refuses(control.Restart{Force: true}, "cannot stop Claude Code")
	l.press("quit\r")
	l.ends(0)
	l.started("--unkillable")
}

func TestForceLetsTheClientSaveWhatWasJustSaid(t *testing.T) {
	l := newLaunch(t).start()
	first := l.tell("save late")
	l.restarts(control.Restart{Force: true}, "conversation new-")
	l.started("", resume(first))
}

func TestRestartGoesByTheHooks(t *testing.T) {
	t.Run("when the footer does not show work", func(t *testing.T) {
		l := newLaunch(t).start()
		l.tell("prompted")
		l.refuses(control.Restart{}, "working")
		l.tell("replied")
		l.restarts(control.Restart{}, "restarted")
	})
	t.Run("when the prompt box is not recognised", func(t *testing.T) {
		l := newLaunch(t).start("--plain")
		first := l.tell("save")
		l.refuses(control.Restart{}, "dialog") // which that line may have opened
		l.tell("prompted")
		l.refuses(control.Restart{}, "working")
		l.tell("asking")
		l.refuses(control.Restart{}, "dialog")
		l.press("replied\rdra")
		l.shows("❯ dra")
		l.refuses(control.Restart{}, "draft")
		l.press("\r")
		l.tell("replied")
		l.restarts(control.Restart{}, "conversation new-")
		l.started("--plain", "--plain "+resume(first))
	})
	t.Run("and leaves background work alone", func(t *testing.T) {
		l := newLaunch(t).start("--plain", "--tasks")
		l.tell("replied")
		l.refuses(control.Restart{}, "background work")
	})
}

func TestForceWithNeitherHooksNorPromptBox(t *testing.T) {
	l := newLaunch(t).start("--plain", "--bare")
	l.client(0)
	l.refuses(control.Restart{}, "dialog")
	l.restarts(control.Restart{Force: true}, "no hook reported")
}

func TestCrashesSoonAfterAResumeCountToo(t *testing.T) {
	l := newLaunch(t).start()
	for pid, i := 0, 0; i < 4; i++ {
		pid = l.client(pid)
		l.press("save\rfail\r")
	}
	l.ends(3)
	l.shows("crashed 4 times")
}

func TestForceThroughAWrapperScript(t *testing.T) {
	l := newLaunch(t)
	wrappers := t.TempDir()
	must(t, os.WriteFile(filepath.Join(wrappers, "claude"), []byte("#!/bin/sh\n\"$HOME/claude\" \"$@\"\nexit $?\n"), 0o700))
	t.Setenv("PATH", wrappers+":"+os.Getenv("PATH"))
	first := l.start().tell("save")
	l.tell("nest")
	l.press("a draft")

	l.restarts(control.Restart{Force: true}, "conversation new-")
	l.started("", resume(first))
	data, _ := os.ReadFile(filepath.Join(l.home, "nested"))
	nested, err := strconv.Atoi(string(data))
	must(t, err)
	l.eventually("end of the old tree", func() bool { return syscall.Kill(first, 0) != nil && syscall.Kill(nested, 0) != nil })
}
