package supervisor

import (
	"time"

	"takeover/internal/agent/claude"
	proc "takeover/internal/process"
	"takeover/internal/session"
)

// A key this recent may not have been drawn yet.
const keyQuiet = 500 * time.Millisecond

// State completes "Claude is ...".
type State string

// Only an Idle client is typed into.
const (
	Idle     State = "idle"
	Starting State = "starting"
	Working  State = "working"
	InDialog State = "showing a dialog"
	Drafting State = "holding a draft in its prompt box"

	inDialogOrDrafting State = "showing a dialog or holding a draft"
	// Unreadable is idle by its hooks, on a screen that is drawn in a way we do not know.
	Unreadable State = "idle, but its prompt box is not recognised"
)

// State reads the screen, because hooks do not tell of Esc, drafts or most dialogs.
func (s *Supervisor) State() State { return s.stateOf(s.current()) }

func (s *Supervisor) stateOf(c *child) State {
	s.mu.Lock()
	client, leaving := s.client, c != s.child
	s.mu.Unlock()
	if c == nil || leaving {
		return Starting
	}
	switch box := c.box(); {
	case !box.visible:
		return client.stateWithoutBox(c)
	// A narrow terminal cuts the footer's hint off.
	case box.working, client.inTurn && client.reported() != session.Idle:
		return Working
	case box.draft, c.keySince(time.Now().Add(-keyQuiet)):
		return Drafting
	}
	return Idle
}

// stateWithoutBox takes the screen for a dialog unless the hooks and the keys rule that out.
func (client clientState) stateWithoutBox(c *child) State {
	switch reported := client.reported(); {
	case !client.began && c.screen.text() == "":
		return Starting
	case !client.began, reported == session.Waiting, reported == "" && client.asking:
		return InDialog
	case client.inTurn && reported != session.Idle:
		return Working
	case c.keySince(client.heard), c.midLine.Load():
		return inDialogOrDrafting
	}
	return Unreadable
}

func (client clientState) reported() session.Phase {
	return claude.New().Hooks.Reported(proc.Process{PID: client.pid})
}
