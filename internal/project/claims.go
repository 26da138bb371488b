package project

import (
	"errors"
	"slices"
	"time"

	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/session"
	"takeover/internal/transcript"
)

// claim records what a session was given before any flag changes, so that a
// kill between the two loses nothing.
func (p *Project) claim(l *ledger, a Arrival, others census, out *Delivery) error {
	if a.Session.ID == "" || len(out.Briefs)+len(out.Pointers) == 0 || a.Session.Headless {
		return nil
	}
	var claims, began []string
	for _, b := range out.Briefs {
		began, claims = append(began, b.ID), append(claims, b.unread...)
		// A claim that another terminal has not used yet moves here, or its release would undo ours.
		for _, other := range others.running {
			if b.Read && slices.Contains(other.Claims, b.ID) {
				claims = append(claims, b.ID)
				p.cancelClaims(b.ID)
			}
		}
	}
	_, err := session.Update(a.Session.ID, func(r *session.Record) {
		if r.Receive(began, claims); len(out.Pointers) > 0 {
			r.Offered = out.Pointers[0].ID
		}
	})
	return err
}

// markDelivered flips the flags. file was loaded under its lock unless lockErr says why not.
func (p *Project) markDelivered(l *ledger, file *handover.File, lockErr error, briefs []Delivered, now time.Time) error {
	var errs []error
	var written []handover.Entry
	for _, b := range briefs {
		for _, id := range b.unread {
			if id == handover.AutomaticID(b.SessionID) {
				errs = append(errs, l.mark(id, true, now), l.save())
			} else {
				written = append(written, b.Entry)
			}
		}
	}
	if len(written) == 0 {
		return errors.Join(errs...)
	}
	if lockErr != nil {
		return lockErr
	}
	change := file.Change()
	for _, entry := range written {
		change.Mark(entry, true)
	}
	_ = p.archiveUnsynced(written) // the file has them; the next write tries again
	// If a power cut brings the old flag back, it has ended the session too.
	return errors.Join(append(errs, file.Save(change, safefile.Whole))...)
}

// reachedModel reports whether a model saw what a stopped session had claimed.
func reachedModel(record *session.Record) bool {
	if record.Prompted.IsZero() {
		return false
	}
	tail, err := transcript.ReadTail(record.Transcript)
	if record.Failure != "" {
		return err == nil && tail.Answered.After(record.Prompted)
	}
	return err != nil || !tail.Answered.IsZero()
}

// Reclaim marks again what a session gave back, once a model has answered it after all.
func (p *Project) Reclaim(ids []string, now time.Time) error {
	return p.withLedger(func(l *ledger) error { return p.markClaims(l, ids, true, now) })
}

// cancelClaims keeps sessions from giving these entries back, since their flags have been decided anew.
func (p *Project) cancelClaims(ids ...string) {
	dir, err := p.stateDir()
	if err != nil || len(ids) == 0 {
		return
	}
	cancelled := func(claim string) bool { return slices.Contains(ids, claim) }
	for _, id := range shelf(dir).storedLedger().Sessions {
		if record, err := session.Load(id); err == nil && slices.ContainsFunc(record.Claims, cancelled) {
			// If this fails, the entry is at worst delivered again.
			_, _ = session.Update(id, func(r *session.Record) { r.Claims = slices.DeleteFunc(r.Claims, cancelled) })
		}
	}
}
