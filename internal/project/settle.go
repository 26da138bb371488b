package project

import (
	"errors"
	"time"

	"takeover/internal/safefile"
	"takeover/internal/session"
)

// Settle does what is owed to a session that has ended or failed: it gives back
// entries that reached no model and, if capture is on, saves its automatic entry.
// Whatever it leaves undone, the next start does.
func (p *Project) Settle(record *session.Record, capture bool, patience Patience, now time.Time) error {
	err := p.withLedger(func(l *ledger) error {
		if !record.Headless || len(record.Claims) > 0 {
			l.list(record.ID)
		}
		if err := l.save(); err != nil {
			return err
		}
		// An API failure reaches the log after its hook, so only an end is final.
		return p.settle(l, record, capture, record.State == session.Ended, patience, now)
	})
	if errors.Is(err, safefile.ErrLocked) {
		return nil
	}
	return err
}

func (p *Project) settle(l *ledger, record *session.Record, capture, final bool, patience Patience, now time.Time) error {
	var releaseErr, captureErr error
	release := len(record.Claims) > 0 && !record.Released && !reachedModel(record)
	if release {
		releaseErr = p.markClaims(l, record.Claims, false, now)
		record.Released = releaseErr == nil
	}
	complete := true
	if capture {
		complete, captureErr = p.capture(l, record, patience, now)
	}
	_, err := session.Update(record.ID, func(r *session.Record) {
		if r.Since.After(record.Since) {
			return // it has come back to life meanwhile
		}
		if record.State == session.Ended {
			r.State = session.Ended
		}
		if !release && !r.Released {
			r.Claims = nil
		}
		r.Released = record.Released
		r.Worked = r.Worked && !complete
		r.Settled, r.Listed = final && complete, false
	})
	return errors.Join(releaseErr, captureErr, l.save(), err)
}
