package hook

import (
	"cmp"
	"time"

	"takeover/internal/project"
	"takeover/internal/session"
)

// endPatience keeps SessionEnd well inside its 1.5 s. The next start reads what it had no time for.
var endPatience = project.Patience{Transcript: 400 * time.Millisecond, Git: 300 * time.Millisecond}

func (c *call) sessionEnd() error {
	c.project.LockWait = endWait
	record, err := c.update(func(r *session.Record) {
		r.Enter(session.Ended, c.now)
		r.Cleared = c.in.Reason == string(session.Clear)
	})
	c.fail(err, c.project.Settle(record, c.config.Capture, endPatience, c.now))
	project.Prune(c.now)
	return nil
}

func (c *call) stopFailure() error {
	record, err := c.update(func(r *session.Record) {
		r.Enter(session.Working, c.now)
		r.Enter(session.Failed, c.now)
		r.Failure = cmp.Or(c.in.Error, "unknown")
	})
	c.fail(err)
	return c.project.Settle(record, c.config.Capture, compactPatience, c.now)
}
