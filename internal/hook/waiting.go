package hook

import "takeover/internal/session"

// waiting notes that the client needs the person, for `takeover status`.
func (c *call) waiting() error {
	state := session.Waiting
	if c.in.NotificationType == "idle_prompt" {
		state = session.Idle
	} else if c.in.NotificationType != "" && !c.in.event().AsksForInput() {
		return nil
	}
	_, err := c.update(func(r *session.Record) {
		if r.State != session.Failed && r.State != session.Ended {
			r.Enter(state, c.now)
		}
	})
	return err
}
