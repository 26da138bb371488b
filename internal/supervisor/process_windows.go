package supervisor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"sync"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/windows"
)

// process is Claude Code and everything that it starts, held in a job object.
type process struct {
	pid     int
	stopped chan struct{} // Windows has no job control
	exited  chan struct{}
	exit    exit // set once exited is closed

	mu  sync.Mutex
	job windows.Handle
}

func startProcess(pty xpty.Pty, path string, args, env []string) (*process, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	p := &process{job: job, exited: make(chan struct{})}
	cmd := exec.Command(path, args...)
	cmd.Env = env
	if err = pty.Start(cmd); err == nil {
		p.pid = cmd.Process.Pid
		if err = p.joinJob(); err != nil {
			_ = cmd.Process.Kill()
		}
	}
	if err != nil {
		p.release()
		return nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	go func() {
		_ = xpty.WaitProcess(context.Background(), cmd)
		p.exit = exit{Code: cmd.ProcessState.ExitCode()}
		close(p.exited)
	}()
	return p, nil
}

func (p *process) joinJob() error {
	handle, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(p.pid))
	if err != nil {
		return err
	}
	return errors.Join(windows.AssignProcessToJobObject(p.job, handle), windows.CloseHandle(handle))
}

func (p *process) release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = windows.CloseHandle(p.job)
	p.job = 0
}

// signal ends the client: the console is closing, and there is no gentler way to pass that on.
func (p *process) signal(os.Signal) { _ = p.kill() }

func terminate(int) error {
	return errors.New("it cannot be typed into, and Windows has no gentler way")
}

func (p *process) resume() {}

// sharesTerminal cannot tell here, so the first interactive client to report is taken for ours.
func (p *process) sharesTerminal(int) bool { return true }

func (p *process) kill() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.job == 0 {
		return nil
	}
	return windows.TerminateJobObject(p.job, 1)
}

// Lead is not needed on Windows.
func Lead([]string) error { return errors.ErrUnsupported }

// replaceSelf runs the program at path on our own streams.
func replaceSelf(path string, args, env []string) (int, error) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is the client's to handle
	cmd := exec.Command(path, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env, os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 1, err
	}
	return cmd.ProcessState.ExitCode(), nil
}
