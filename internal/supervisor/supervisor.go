// Package supervisor runs Claude Code on a pseudo-terminal, so that it can be
// watched, typed into and restarted while it feels as if it ran directly.
// It stores nothing; package control says where a launch is found.
package supervisor

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"
	"golang.org/x/term"

	"takeover/internal/agent/claude"
	"takeover/internal/events"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
)

// LeaderCommand is the hidden command that must call Lead with its arguments.
const LeaderCommand = "run-leader"

// Watcher follows a launch from outside the terminal.
type Watcher interface {
	// Hook reports a hook call of our own client, and what it made of the conversation. It must not block.
	Hook(control.Hook, session.Step)
	// Permission waits for a decision. When ctx ends, its cause says why none is needed.
	Permission(ctx context.Context, request control.Hook) control.Decision
	// Relaunching reports that the client has gone and another starts. The
	// message is empty if someone asked for that. It must not block.
	Relaunching(message string)
}

// Options describe a launch.
type Options struct {
	Args    []string // for Claude Code
	Secrets []string // variables that hold one are not passed on
	In, Out *os.File
}

// Interactive reports whether Claude Code will show its terminal interface.
func (o Options) Interactive() bool {
	return term.IsTerminal(int(o.In.Fd())) && term.IsTerminal(int(o.Out.Fd())) && claude.OpensInterface(o.Args)
}

// RunDirectly runs Claude Code in place of this process, for when there is no
// terminal interface to supervise.
func RunDirectly(o Options) (status int, err error) {
	path, err := claude.FindProgram()
	if err != nil {
		return 1, err
	}
	return replaceSelf(path, o.Args, childEnvironment(os.Environ(), o.Secrets))
}

// Supervisor is one launch: a series of clients in one terminal.
type Supervisor struct {
	options  Options
	dir      string
	terminal *terminal
	server   *control.Server
	watcher  Watcher // may be nil
	finished chan struct{}

	steering sync.Mutex // held for a graceful restart or a submitted line

	mu           sync.Mutex
	child        *child // nil between clients
	client       clientState
	conversation conversation
	plan         plan             // how the current client was started
	wanted       *control.Restart // set only while a restart waits for the client to end
	requests     map[*permissionRequest]struct{}
}

// New prepares a launch. Call Run, or else Close.
func New(o Options) (*Supervisor, error) {
	if _, err := claude.FindProgram(); err != nil {
		return nil, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	server, err := control.Listen()
	if err != nil {
		return nil, err
	}
	return &Supervisor{
		options:  o,
		dir:      dir,
		terminal: &terminal{in: o.In, out: o.Out},
		server:   server,
		finished: make(chan struct{}),
		requests: map[*permissionRequest]struct{}{},
	}, nil
}

// Close ends the launch.
func (s *Supervisor) Close() {
	close(s.finished)
	s.server.Close()
}

// Run runs clients until one ends for good, and returns its exit status.
func (s *Supervisor) Run(watcher Watcher) (status int, err error) {
	defer s.Close()
	s.watcher = watcher
	s.server.Serve(s)

	quit := make(chan os.Signal, 1)
	signal.Notify(quit, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT)
	defer signal.Stop(quit)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	resized := s.terminal.resizes(ctx)
	if err := s.terminal.makeRaw(); err != nil {
		return 1, fmt.Errorf("cannot use the terminal: %w", err)
	}
	defer s.terminal.restore()

	var crashes crashLog
	var input sync.Once
	for next := (plan{args: s.options.Args}); ; {
		c, err := s.start(next)
		if err != nil {
			return 1, err
		}
		input.Do(func() { go s.copyInput(quit) })
		quitting := s.attend(c, quit, resized)
		ended := s.retire(c)
		if quitting {
			return c.exit.status(), nil
		}
		var again bool
		if next, again, err = s.planAfter(ended, &crashes); !again {
			return c.exit.status(), err
		}
	}
}

func (s *Supervisor) start(p plan) (*child, error) {
	path, err := claude.FindProgram() // again, since an update may have moved it
	if err != nil {
		return nil, err
	}
	env := append(childEnvironment(os.Environ(), s.options.Secrets), events.TagVariable+"="+s.server.ID)
	s.mu.Lock() // the first hook must find the child in place
	defer s.mu.Unlock()
	s.child, err = startChild(s.terminal, path, p.args, env)
	s.client, s.plan = clientState{}, p
	return s.child, err
}

// attend serves c until it ends, and reports whether we were told to quit.
func (s *Supervisor) attend(c *child, quit, resized <-chan os.Signal) (quitting bool) {
	for {
		select {
		case <-c.exited:
			return quitting
		case sig := <-quit:
			quitting = true
			c.signal(sig)
		case <-resized:
			c.resize(s.terminal)
		case <-c.stopped:
			c.drain()
			if !quitting {
				s.terminal.suspend()
				c.resize(s.terminal)
			}
			c.resume()
		}
	}
}

func (s *Supervisor) retire(c *child) ending {
	s.mu.Lock()
	s.readReport(c)
	ended := ending{exit: c.exit, ran: time.Since(c.started), plan: s.plan, opened: s.client.opened, moved: s.client.moved, wanted: s.wanted}
	s.child, s.wanted = nil, nil
	s.mu.Unlock()

	c.release()
	c.drain()
	onAlternateScreen := look(c.screen, (*vt.Emulator).IsAltScreen)
	killed := onAlternateScreen || c.exit.status() > 128 || c.box().visible && c.exit.failed()
	c.close()
	if killed {
		s.terminal.tidy(onAlternateScreen)
	}
	return ended
}

func (s *Supervisor) copyInput(quit chan<- os.Signal) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := s.terminal.in.Read(buffer)
		if c := s.current(); c != nil && n > 0 {
			c.press(buffer[:n])
		}
		if err != nil {
			select {
			case quit <- syscall.SIGHUP:
			case <-s.finished:
			}
			return
		}
	}
}

func (s *Supervisor) current() *child {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.child
}
