package supervisor

import (
	"cmp"
	"context"
	"strings"
	"time"

	"takeover/internal/agent/claude"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
)

// clientState is what the current client has told us.
type clientState struct {
	session.State      // of all its conversations, as if they were one
	pid           int  // differs from the child's when `claude` is a wrapper script
	opened        bool // it has opened a conversation
	moved         claude.Report
}

// inTurn stays true after Esc, which fires no hook.
func (client clientState) inTurn() bool {
	unanswered := !client.Turn().Began.IsZero() && client.Turn().Replied.IsZero()
	return client.Phase() == session.Working || client.Phase() == session.Waiting && unanswered
}

// conversation is the one to resume.
type conversation struct {
	id       string
	parent   string // what it was forked from, which stands in until it has a log of its own
	worktree string // the name of the one that the client made
}

// Conversation returns the state of the current client's conversation.
func (s *Supervisor) Conversation() session.State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.client.State
}

func (s *Supervisor) ending() bool { return s.Conversation().Phase() == session.Ended }

// observe returns what the hooks have said, and what c says of itself now.
func (s *Supervisor) observe(c *child) (clientState, claude.Report) {
	s.mu.Lock()
	defer s.mu.Unlock()
	report := s.readReport(c)
	return s.client, report
}

// readReport remembers a job, since the report goes when the client does. The caller holds s.mu.
func (s *Supervisor) readReport(c *child) claude.Report {
	if c != s.child {
		return claude.Report{}
	}
	report := claude.ReportOf(cmp.Or(s.client.pid, c.pid))
	if report.Job != "" {
		s.client.moved = report
	}
	return report
}

// Hook takes note of a hook call, if it came from our own client.
func (s *Supervisor) Hook(hook control.Hook) (decide func(context.Context) control.Decision) {
	c, step := s.apply(hook)
	if c == nil || s.watcher == nil {
		return nil
	}
	if hook.AsksPermission() {
		return s.relayPermission(c, hook)
	}
	s.watcher.Hook(hook, step)
	return nil
}

// apply returns no child for the hook of another client.
func (s *Supervisor) apply(hook control.Hook) (*child, session.Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	step := session.Step{Before: s.client.State, After: s.client.State}
	if !s.recognise(hook) {
		return nil, step
	}
	if hook.Kind == "" {
		return s.child, step
	}
	hook.At = time.Now()                                   // to be compared with the times of keys
	step.After, _ = session.Apply(step.Before, hook.Event) // the hook has carried out the effects
	s.client.State = step.After
	if hook.Kind != session.Exited { // which also comes for a resume that failed
		s.client.opened = true
		s.conversation.follow(hook)
	}
	return s.child, step
}

// recognise reports whether a hook is our client's. Whatever that
// starts inherits the launch tag, so the tag alone does not tell.
func (s *Supervisor) recognise(hook control.Hook) bool {
	c, pid := s.child, hook.Logged.PID
	if c == nil || pid == 0 || hook.Headless {
		return false
	}
	if pid == s.readReport(c).Worker {
		return true
	}
	vacant := s.client.pid == 0 || s.client.Phase() == session.Ended
	if pid != c.pid && pid != s.client.pid && (!vacant || hook.Detached || !c.sharesTerminal(pid)) {
		return false
	}
	s.client.pid = pid
	return true
}

func (c *conversation) follow(hook control.Hook) {
	if hook.Kind == session.Started {
		c.worktree = cmp.Or(c.worktree, claude.Worktree(hook.Logged.Cwd))
	}
	// Other hooks can trail a /clear and still carry the old id.
	names := hook.Kind == session.Started || hook.Kind == session.Prompted || c.id == ""
	if id := hook.Logged.SessionID; names && id != c.id && isSessionID(id) {
		if c.parent = c.saved(); hook.Source != session.Fork {
			c.parent = ""
		}
		c.id = id
	}
}

// isSessionID keeps anything odd off the command line and out of paths.
func isSessionID(id string) bool {
	return id != "" && id[0] != '-' && strings.Trim(strings.ToLower(id), "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

// saved returns the ID under which the client can resume the conversation, if any.
func (c conversation) saved() string {
	if _, ok := claude.New().Logs.Locate(c.id); ok {
		return c.id
	}
	return c.parent
}
