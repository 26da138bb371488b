package supervisor

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"takeover/internal/agent/claude"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
)

const (
	// A key or a dialog's end needs a moment to be drawn, and a turn that has replied to run its last hooks.
	idleGrace  = time.Second
	finishWait = 10 * time.Second
	exitWait   = 20 * time.Second
	// Once the client is ending, its SessionEnd hooks may take a minute.
	endingWait = 70 * time.Second
	// A client with no hooks and no prompt box in sight counts as started after this long.
	silentStart = 3 * time.Second
	// A dialog ignores keys for its first moments.
	maxEscapes = 3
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
		s.readReport(c)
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
	c.endsWithin(claude.SaveTime) // a kill loses what it has not written, which may be the whole conversation
	if err := c.kill(); err != nil {
		return fmt.Errorf("cannot stop Claude Code: %w", err)
	}
	if !c.endsWithin(exitWait) {
		return errors.New("cannot stop Claude Code: it outlived being killed")
	}
	return nil
}

func (s *Supervisor) endGracefully(c *child, how *control.Restart) error {
	// A message holds the lock until the prompt box clears, which a quick answer can outrun.
	if !s.steering.TryLock() && !c.await(enterWait+idleGrace, s.steering.TryLock) {
		return errors.New("a restart or a message is under way, so nothing was changed; try again, or force the restart")
	}
	defer s.steering.Unlock()
	if s.stateOf(c) != Idle {
		c.await(finishWait, func() bool { return s.stateOf(c) != Working || s.Conversation().Phase() != session.Idle })
		c.await(idleGrace, func() bool { return s.stateOf(c) == Idle })
	}
	// In a background job, the command would only return to the list of agents.
	_, report := s.observe(c)
	if state := s.stateOf(c); state == Unreadable || state == Away || state == Idle && report.Job != "" {
		return s.endBySignal(c, how)
	}
	return s.endByTyping(c, how)
}

func (s *Supervisor) endByTyping(c *child, how *control.Restart) error {
	if err := s.submit(c, claude.ExitCommand, func() { s.want(c, how) }); err != nil {
		if _, busy := errors.AsType[BusyError](err); busy {
			return fmt.Errorf("%w, so nothing was changed; try again later, or force the restart", err)
		}
		return fmt.Errorf("%w; force the restart", err)
	}

	// A client that reports nothing is taken to ask if it has neither ended nor shown its prompt box in all this time.
	c.await(exitWait, func() bool {
		_, report := s.observe(c)
		return s.ending() || report.Phase == session.Waiting && !c.box().visible
	})
	noDialog := func() bool { return s.ending() || c.box().visible }
	for tries := 0; tries < maxEscapes && !c.endsWithin(keyQuiet) && !noDialog(); tries++ {
		_, _ = c.pty.Write([]byte{0x1b})
		if c.await(enterWait, noDialog) && !s.ending() {
			return errors.New("exiting needs a choice about background work or a worktree, so nothing was changed; finish that, or force the restart")
		}
	}
	if !c.endsWithin(pollInterval) && (!s.ending() || !c.endsWithin(endingWait)) {
		return errors.New("/exit had no effect, so Claude Code was not restarted; force the restart")
	}
	return nil
}

// endBySignal is as orderly as /exit, but the client asks no question first.
func (s *Supervisor) endBySignal(c *child, how *control.Restart) error {
	client, _ := s.observe(c)
	if client.Turn().Background {
		return errors.New("background work may be running, so nothing was changed; finish that, or force the restart")
	}
	s.want(c, how)
	if err := terminate(cmp.Or(client.pid, c.pid)); err != nil {
		return fmt.Errorf("cannot end Claude Code: %w; force the restart", err)
	}
	if !c.endsWithin(exitWait) && (!s.ending() || !c.endsWithin(endingWait)) {
		return errors.New("the request to end had no effect, so Claude Code was not restarted; force the restart")
	}
	return nil
}

func (s *Supervisor) awaitSuccessor(old *child) (outcome string, err error) {
	for deadline := time.Now().Add(2 * resumeWindow); time.Now().Before(deadline); {
		select {
		case <-s.finished:
			return "", errors.New("the launch has ended; its terminal says why")
		case <-time.After(pollInterval):
		}
		s.mu.Lock()
		c, opened, p := s.child, s.client.opened, s.plan
		s.mu.Unlock()
		if c != nil && c != old && (opened || p.unheard && (c.box().visible || time.Since(c.started) > silentStart)) {
			return p.outcome, nil
		}
	}
	return "", errors.New("the new client has not opened a conversation yet; it may be showing a dialog")
}
