package supervisor

import (
	"context"
	"errors"
	"time"

	"takeover/internal/agent/claude"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
)

const (
	// Someone who pressed a key this recently is taken to be at the terminal.
	presenceWindow = 30 * time.Second
	// The dialog appears within this time of its hook.
	dialogDelay = 2 * time.Second
)

// Why a permission request no longer needs an answer from outside.
var (
	errAnsweredInTerminal = errors.New("answered in the terminal")
	errMovedToTerminal    = errors.New("moved to the terminal, where someone is typing")
	errClientEnded        = errors.New("withdrawn, since Claude Code ended")
)

type permissionRequest struct {
	opened   time.Time
	withdraw context.CancelCauseFunc
}

// relayPermission returns nil for a request that is left to the terminal.
func (s *Supervisor) relayPermission(c *child, hook control.Hook) func(context.Context) control.Decision {
	if claude.IsQuestion(hook.Logged.ToolName) {
		return nil
	}
	// Claude Code shows a background subagent's dialog only after the hook has
	// returned, so waiting would hide it from a person at the terminal.
	if hook.Subagent && c.keySince(time.Now().Add(-presenceWindow)) {
		return nil
	}
	return func(ctx context.Context) control.Decision {
		ctx, withdraw := context.WithCancelCause(ctx)
		defer withdraw(nil)
		request := &permissionRequest{opened: time.Now(), withdraw: withdraw}
		defer s.track(c, request)()
		go s.watchDialog(ctx, c, request, hook.Subagent)
		return s.watcher.Permission(ctx, hook)
	}
}

// track also withdraws the requests that a key has answered: one dialog can
// follow another too quickly for the prompt box to be seen between them.
func (s *Supervisor) track(c *child, request *permissionRequest) (untrack func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for earlier := range s.requests {
		if c.keySince(earlier.opened) {
			earlier.withdraw(errAnsweredInTerminal)
		}
	}
	s.requests[request] = struct{}{}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.requests, request)
	}
}

// watchDialog reads the terminal's answer off the screen, since Claude Code
// does not tell a waiting hook about it.
func (s *Supervisor) watchDialog(ctx context.Context, c *child, request *permissionRequest, subagent bool) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for shown := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-c.exited:
			request.withdraw(errClientEnded)
			return
		case <-ticker.C:
		}
		_, report := s.observe(c)
		switch box, pressed := c.box(), c.keySince(request.opened); {
		case report.Hidden: // the screen and the keys are about something else
		case subagent:
			if pressed {
				request.withdraw(errMovedToTerminal)
			}
		case !box.visible:
			shown = shown || report.Phase != session.Working // or it is a frame half drawn
		case shown, pressed && !box.draft && time.Since(request.opened) > dialogDelay:
			request.withdraw(errAnsweredInTerminal)
		}
	}
}
