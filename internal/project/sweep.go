package project

import (
	"errors"
	"slices"
	"time"

	"takeover/internal/config"
	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/session"
	"takeover/internal/transcript"
)

// awaitSuccessor is how long a cleared session stays listed for the start that follows it.
const awaitSuccessor = time.Minute

// census is what a starting session learns of the others in its worktree.
type census struct {
	previous *session.Record // just cleared or restarted in this terminal
	running  map[string]*session.Record
	stopped  []*session.Record // since the last start
}

// sweep settles the listed sessions that have stopped, and takes them off the list.
func (p *Project) sweep(l *ledger, a Arrival, out *Delivery) census {
	found := census{running: map[string]*session.Record{}}
	deadline, listed := time.Now().Add(sweepTime), l.Sessions
	var kept []string
	for i, id := range listed {
		if id == a.Session.ID {
			kept = append(kept, id)
			continue
		}
		other, err := session.Load(id)
		if err != nil || other.Root != p.Root {
			continue
		}
		if a.succeeds(other) && (found.previous == nil || other.Since.After(found.previous.Since)) {
			found.previous = other
		}
		if a.replaces(other) {
			other.State = session.Ended
		}
		if !other.Stopped(a.Now) {
			found.running[id] = other
			// Off the list, a session puts itself back at its next prompt.
			if len(listed)-i > maxListed || !other.Process.Known() && !other.Worked && len(other.Claims) == 0 {
				_, _ = session.Update(id, func(r *session.Record) { r.Listed = false })
				continue
			}
			kept = append(kept, id)
			continue
		}
		found.stopped = append(found.stopped, other)
		left := time.Until(deadline)
		if l.err != nil || left <= 0 || !p.finish(l, other, a, Patience{left, min(left, time.Second)}, out) ||
			other.Cleared && !a.succeeds(other) && a.Now.Sub(other.Since).Abs() < awaitSuccessor {
			kept = append(kept, id)
		}
	}
	// Pruning is SessionEnd's job, which a killed session never reaches.
	if slices.ContainsFunc(found.stopped, func(r *session.Record) bool { return r.State != session.Ended }) {
		Prune(a.Now)
	}
	if !slices.Equal(kept, listed) {
		l.Sessions, l.changed = kept, true
	}
	return found
}

// finish settles a stopped session, and reports whether nothing more is owed to it.
func (p *Project) finish(l *ledger, record *session.Record, a Arrival, patience Patience, out *Delivery) bool {
	if record.Asked != "" {
		p.recoverReply(record, a.Now, out)
	}
	if record.Settled && (len(record.Claims) == 0 || record.Released) {
		return true
	}
	err := p.settle(l, record, a.Capture, true, patience, a.Now)
	out.fail(err)
	return !errors.Is(err, safefile.ErrLocked)
}

// recoverReply saves a handover that the model gave just before its session died.
func (p *Project) recoverReply(record *session.Record, now time.Time, out *Delivery) {
	asked := record.Asked
	if _, err := session.Update(record.ID, func(r *session.Record) { r.Asked = "" }); err != nil || asked != session.ByCommand {
		return
	}
	tail, _ := transcript.ReadTail(record.Transcript)
	body, ok := handoverIn("", record)
	if !ok || tail.Answered.Before(record.TurnAt) {
		out.Notices = append(out.Notices, NotSaved(record.Failure))
		return
	}
	written, err := p.Write(handover.Entry{SessionID: record.ID, Body: body}, now)
	if out.fail(err); err == nil {
		record.Wrote, record.Covered, record.Settled = written.ID, true, false
	}
}

func isRunning(sessionID string, now time.Time) bool {
	record, err := session.Load(sessionID)
	return err == nil && !record.Stopped(now)
}

// CatchUp captures the sessions that died since the last start, so that a person
// who looks after a crash finds them. It changes no flag.
func (p *Project) CatchUp(now time.Time) (err error) {
	dir, dirErr := p.stateDir()
	if settings, _ := config.Load(); dirErr != nil || !settings.Capture {
		return nil
	}
	for _, id := range shelf(dir).storedLedger().Sessions {
		record, loadErr := session.Load(id)
		if loadErr != nil || record.Root != p.Root || !record.Worked || !record.Dead(now) || len(record.Claims) > 0 && !reachedModel(record) {
			continue
		}
		err = errors.Join(err, p.withLedger(func(l *ledger) error {
			return p.settle(l, record, true, false, Patience{sweepTime, time.Second}, now)
		}))
	}
	return err
}
