package supervisor

import (
	"errors"
	"time"

	"takeover/internal/agent/claude"
)

const (
	pollInterval = 100 * time.Millisecond
	// How long the prompt box gets to show a paste, and to take an Enter.
	pasteWait = 15 * time.Second
	enterWait = 3 * time.Second
)

// BusyError means that nothing was typed.
type BusyError struct{ State State }

func (e BusyError) Error() string { return "Claude is " + string(e.State) }

// Say submits a message as plain text behind prefix, which must not be empty.
// It calls sending just before Enter, so ahead of any hook of that turn.
func (s *Supervisor) Say(prefix, message string, sending func()) error {
	return s.Command(prefix+claude.Inert(message), sending)
}

// Command submits line as it is, so it must be our own text.
func (s *Supervisor) Command(line string, sending func()) error {
	if !s.steering.TryLock() {
		return BusyError{Starting}
	}
	defer s.steering.Unlock()
	return s.submit(s.current(), line, sending)
}

func (s *Supervisor) submit(c *child, line string, sending func()) error {
	if c == nil {
		return BusyError{Starting}
	}
	if !c.input.TryLock() {
		return BusyError{Drafting}
	}
	defer c.input.Unlock()
	if state := s.stateOf(c); state != Idle {
		return BusyError{state}
	}
	if _, err := c.pty.Write(claude.Pastes(line)); err != nil {
		return err
	}
	// Enter answers a dialog, so it is pressed only on sight of the text.
	var last promptBox
	seen := time.Now()
	shown := c.await(pasteWait, func() bool {
		previous := last
		if last = c.box(); last.visible {
			seen = time.Now()
		}
		// A frame that is half drawn has no prompt box either.
		return last.draft && last == previous || time.Since(seen) > enterWait
	})
	if _, report := s.observe(c); !shown || !last.visible || report.Hidden {
		return errors.New("the text was not submitted, because the prompt box did not show it")
	}
	sending()
	if _, err := c.pty.Write([]byte{'\r'}); err != nil {
		return err
	}
	c.await(enterWait, func() bool { return c.box().text != last.text })
	return nil
}

// await polls until done, and gives up after limit or when the child ends.
func (c *child) await(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); {
		if c.endsWithin(pollInterval) {
			return false
		}
		if done() {
			return true
		}
	}
	return false
}
