//go:build unix

package supervisor

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/unix"

	"takeover/internal/agent/claude"
	processes "takeover/internal/process"
)

const killWait = 5 * time.Second

// sendSignal is replaced by a test, which cannot have a real signal refused when it runs as root.
var sendSignal = syscall.Kill

// process is Claude Code and everything that it starts.
type process struct {
	pid     int
	stopped chan struct{}
	exited  chan struct{}
	exit    exit // set once exited is closed

	mu       sync.Mutex // keeps the leader, and so its pid, while its tree is killed
	leader   *exec.Cmd
	hold     *os.File // the leader ends when this closes
	released bool
}

func startProcess(pty xpty.Pty, path string, args, env []string) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	reports, reportsEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	holdEnd, hold, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, reports.Close(), reportsEnd.Close())
	}
	leader := exec.Command(self, append([]string{LeaderCommand, path}, args...)...)
	leader.Env = env
	leader.ExtraFiles = []*os.File{reportsEnd, holdEnd}
	leader.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	err = pty.Start(leader)
	_ = errors.Join(reportsEnd.Close(), holdEnd.Close(), pty.(*xpty.UnixPty).Slave().Close())

	p := &process{leader: leader, hold: hold, stopped: make(chan struct{}, 1), exited: make(chan struct{})}
	decoder := json.NewDecoder(reports)
	var first report
	if err == nil {
		err = decoder.Decode(&first)
	}
	if first.Error != "" {
		err = errors.New(first.Error)
	}
	if err != nil {
		p.release()
		_ = reports.Close()
		return nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	p.pid = first.PID
	go func() {
		p.exit = p.watch(decoder)
		_ = reports.Close()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) watch(reports *json.Decoder) exit {
	for {
		var r report
		if reports.Decode(&r) != nil {
			return exit{Signal: int(syscall.SIGHUP)} // which is what the leader's death sends
		}
		if r.Exit != nil {
			return *r.Exit
		}
		select {
		case p.stopped <- struct{}{}:
		default:
		}
	}
}

// release lets the leader go, after the client has ended.
func (p *process) release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.released = true
	_ = p.hold.Close()
	_ = p.leader.Wait()
}

func (p *process) signal(sig os.Signal) { _ = syscall.Kill(p.pid, sig.(syscall.Signal)) }

func terminate(pid int) error { return sendSignal(pid, syscall.SIGTERM) }

func (p *process) resume() { _ = syscall.Kill(-p.pid, syscall.SIGCONT) }

// sharesTerminal reports whether pid runs on the child's terminal. Commands of
// the Bash tool do not: the client gives them sessions of their own.
func (p *process) sharesTerminal(pid int) bool {
	session, err := unix.Getsid(pid)
	return err == nil && session == p.leader.Process.Pid
}

// kill stops every process below the leader, except the daemon with the jobs of other terminals.
// It fails only if the client itself lives on: a helper that runs as another user is beyond reach.
func (p *process) kill() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for deadline := time.Now().Add(killWait); !p.released && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		children, err := processes.Children()
		if err != nil {
			return err
		}
		killed := 0
		for below := children[p.leader.Process.Pid]; len(below) > 0; below = below[1:] {
			pid := below[0]
			if pid != p.pid && claude.IsDaemon(pid) {
				continue
			}
			below = append(below, children[pid]...)
			delete(children, pid)
			if err := sendSignal(pid, syscall.SIGKILL); err == nil {
				killed++
			} else if pid == p.pid && !errors.Is(err, syscall.ESRCH) {
				return err
			}
		}
		if killed == 0 {
			break
		}
	}
	return nil
}

// replaceSelf becomes the program at path.
func replaceSelf(path string, args, env []string) (int, error) {
	return 1, fmt.Errorf("cannot start %s: %w", path, syscall.Exec(path, append([]string{path}, args...), env))
}
