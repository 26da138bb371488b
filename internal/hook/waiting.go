package hook

import "takeover/internal/session"

// waiting notes that the client needs the person, for `takeover status`.
func (c *call) waiting() error {
	state := session.Waiting
	switch c.in.NotificationType {
	case "", "permission_prompt", "elicitation_dialog", "elicitation_url_dialog", "agent_needs_input":
	case "idle_prompt":
		state = session.Idle
	default:
		return nil
	}
	_, err := c.update(func(r *session.Record) {
		if r.State != session.Failed && r.State != session.Ended {
			r.Enter(state, c.now)
		}
	})
	return err
}
