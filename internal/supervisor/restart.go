package supervisor

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"takeover/internal/control"
)

const (
	// A client that has just finished a turn needs a moment to look idle.
	idleGrace = time.Second
	exitWait  = 20 * time.Second
	// Once the client is ending, its SessionEnd hooks may take a minute.
	endingWait = 70 * time.Second
)

var errRestarting = errors.New("a restart is already under way")

// Restart ends the client, waits for the next, and says what that one opened.
// After an error, nothing is left that could cause a restart later.
func (s *Supervisor) Restart(how control.Restart) (outcome string, err error) {
	c := s.current()
	if c == nil {
		return "", errRestarting
	}
	if how.Force {
		err = s.endByForce(c, &how)
	} else {
		err = s.endGracefully(c, &how)
	}
	if err != nil && s.withdraw(c, &how) {
		return "", err
	}
	return s.awaitSuccessor(c)
}

func (s *Supervisor) want(c *child, how *control.Restart) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.child == c {
		s.wanted = how
	}
}

// withdraw reports false if it is too late, because c has ended.
func (s *Supervisor) withdraw(c *child, how *control.Restart) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.wanted == how {
		s.wanted = nil
	}
	return s.child == c
}

func (s *Supervisor) endByForce(c *child, how *control.Restart) error {
	s.want(c, how)
	if err := c.kill(); err != nil {
		return fmt.Errorf("cannot stop Claude Code: %w", err)
	}
	select {
	case <-c.exited:
		return nil
	case <-time.After(exitWait):
		return errors.New("cannot stop Claude Code: it outlived being killed")
	}
}

func (s *Supervisor) endGracefully(c *child, how *control.Restart) error {
	if !s.steering.TryLock() {
		return errors.New("a restart or a message is under way, so nothing was changed; try again, or force the restart")
	}
	defer s.steering.Unlock()
	if s.stateOf(c) != Idle {
		c.await(idleGrace, func() bool { return s.stateOf(c) == Idle })
	}
	if err := s.submit(c, "/exit", func() { s.want(c, how) }); err != nil {
		if _, busy := errors.AsType[BusyError](err); busy {
			return fmt.Errorf("%w, so nothing was changed; try again later, or force the restart", err)
		}
		return fmt.Errorf("%w; force the restart", err)
	}

	ending := func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.client.ending
	}
	asking := func() bool { return !c.box().visible && strings.Contains(c.screen.text(), "Esc to cancel") }
	if c.await(exitWait, func() bool { return ending() || asking() }) {
		if !ending() {
			_, _ = c.pty.Write([]byte{0x1b})
			return errors.New("exiting needs a choice about background work or a worktree, so nothing was changed; finish that, or force the restart")
		}
		c.await(endingWait, func() bool { return false })
	}
	select {
	case <-c.exited:
		return nil
	default:
		return errors.New("/exit had no effect, so Claude Code was not restarted; force the restart")
	}
}

func (s *Supervisor) awaitSuccessor(old *child) (outcome string, err error) {
	for deadline := time.Now().Add(2 * resumeWindow); time.Now().Before(deadline); {
		select {
		case <-s.finished:
			return "", errors.New("the launch has ended; its terminal says why")
		case <-time.After(pollInterval):
		}
		s.mu.Lock()
		c, began, p := s.child, s.client.began, s.plan
		s.mu.Unlock()
		// Without hooks, only the screen shows that it is up.
		if c != nil && c != old && (began || p.unheard && c.box().visible) {
			return p.outcome, nil
		}
	}
	return "", errors.New("the new client has not opened a conversation yet; it may be showing a dialog")
}
