package supervisor

import (
	"time"

	"takeover/internal/agent/claude"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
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

	// Away is idle, in a background job that the terminal does not show.
	Away State = "showing its list of agents, or another conversation"

	inDialogOrDrafting State = "showing a dialog or holding a draft"
	// Unreadable is idle by its hooks, on a screen that is drawn in a way we do not know.
	Unreadable State = "idle, but its prompt box is not recognised"
)

// State reads the screen, because hooks do not tell of Esc, drafts or most dialogs.
func (s *Supervisor) State() State { return s.stateOf(s.current()) }

func (s *Supervisor) stateOf(c *child) State {
	if c == nil || c != s.current() {
		return Starting
	}
	client, report := s.observe(c)
	// A job carries on a turn of which its own hooks saw no beginning. A narrow terminal cuts the footer's hint off.
	working := report.Phase == session.Working && report.Job != "" || client.inTurn() && report.Phase != session.Idle
	switch box := c.box(); {
	case report.Phase == session.Waiting && (report.Hidden || !box.visible):
		return InDialog
	case report.Hidden && working:
		return Working
	case report.Hidden:
		return Away
	case !box.visible:
		return client.stateWithoutBox(c, report, working)
	case box.working, working:
		return Working
	case box.draft, c.keySince(time.Now().Add(-keyQuiet)):
		return Drafting
	}
	return Idle
}

// stateWithoutBox takes the screen for a dialog unless the hooks and the keys rule that out.
func (client clientState) stateWithoutBox(c *child, report claude.Report, working bool) State {
	switch {
	case !client.opened && c.screen.text() == "":
		return Starting
	case !client.opened, report.Phase == "" && client.Phase() == session.Waiting:
		return InDialog
	case working:
		return Working
	case c.keySince(client.Since()), c.midLine.Load():
		return inDialogOrDrafting
	}
	return Unreadable
}

// Screen returns the text that the terminal shows.
func (s *Supervisor) Screen() string {
	if c := s.current(); c != nil {
		return c.screen.text()
	}
	return ""
}

// Status describes the launch.
func (s *Supervisor) Status() control.Status {
	state := s.State()
	s.mu.Lock()
	defer s.mu.Unlock()
	return control.Status{
		ID:        s.server.ID,
		Dir:       s.dir,
		SessionID: s.conversation.id,
		State:     string(state),
	}
}
