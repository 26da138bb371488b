package project

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/session"
)

const (
	// sweepTime bounds catching up on sessions that were killed. It is under the
	// time that another start waits for the ledger.
	sweepTime = 2500 * time.Millisecond
	// How many unread entries one start looks at: of its own branch, and in all.
	maxDue    = 30
	maxUnread = 1000
)

// Arrival is a session at its start.
type Arrival struct {
	Session *session.Record // with no ID, nothing is claimed
	ByHand  bool            // a person at a terminal reads it, so there is no budget
	Source  session.Source
	Capture bool
	Now     time.Time
}

// succeeds reports whether other was just cleared or restarted in this terminal.
func (a Arrival) succeeds(other *session.Record) bool {
	if a.Source == session.Clear {
		return other.Process == a.Session.Process && (other.Cleared || other.State != session.Ended && other.Process.Known())
	}
	return a.Source == session.Startup && other.Restarted && other.Tag == a.Session.Tag && !a.Session.Headless
}

// replaces reports whether this session begins in other's process, which ends other.
func (a Arrival) replaces(other *session.Record) bool {
	// A process has one startup, so a second cannot be grounds to take a claim back.
	unclaimed := len(other.Claims) == 0 || !other.Prompted.IsZero()
	return other.Process.Known() && other.Process == a.Session.Process && (a.Source != session.Startup || unclaimed)
}

// Begin decides what a starting session gets, and marks and claims what it gets in full.
func (p *Project) Begin(a Arrival) *Delivery {
	out := &Delivery{}
	l, unlock := p.openLedger()
	defer unlock()
	others := p.sweep(l, a, out)
	if a.Session.ID != "" && !a.Session.Headless {
		l.list(a.Session.ID)
	}

	var file *handover.File
	var lockErr error
	if stamp := p.fileStamp(a.Now); stamp == "" || stamp != l.AllRead || others.previous != nil && others.previous.Wrote != "" {
		var unlockFile func()
		if file, unlockFile, lockErr = p.lockFile(); lockErr == nil {
			defer unlockFile()
		} else {
			var err error
			file, err = p.readFile()
			out.fail(err)
		}
		if file != nil && file.IsAllRead() && l.AllRead != stamp {
			l.AllRead, l.changed = stamp, true
		}
	}

	survey := p.surveyor()
	start := session.Start{Source: a.Source, Headless: a.Session.Headless, SessionID: a.Session.ID, Branch: survey.head.Branch, Now: a.Now}
	if others.previous != nil {
		start.Previous = others.previous.ID
	}
	candidates := slices.Concat(writtenCandidates(file, a, start.Branch, others, out), p.lostCandidates(file, others), automaticCandidates(l, others))
	composer := composer{surveyor: survey, ledger: l, arrival: a, out: out}
	composer.compose(session.Plan(start, candidates))

	claimErr := p.claim(l, a, others, out)
	out.fail(errors.Join(claimErr, l.save()))
	out.Unmarked = unmarked(p.markDelivered(l, file, lockErr, out.Briefs, a.Now))
	return out
}

func unmarked(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("could not mark the handover as read, so it will be delivered again: %w", err)
}

func writtenCandidates(file *handover.File, a Arrival, branch string, others census, out *Delivery) []session.Candidate {
	if file == nil {
		return nil
	}
	var entries []handover.Entry
	if previous := others.previous; previous != nil && a.Source == session.Clear && previous.Wrote != "" {
		if entry, ok := file.Find(previous.Wrote); ok && entry.Read {
			entries = append(entries, entry)
		}
	}
	due := 0
	for entry := range file.Unread() {
		if entry.Plain {
			entry.Created = file.Modified
		}
		if entry.Branch == "" || entry.Branch == branch {
			due++
		}
		if entries = append(entries, entry); (due >= maxDue || len(entries) >= maxUnread) && !a.ByHand {
			break
		}
	}
	for _, problem := range problemsOf(file, entries) {
		out.fail(errors.New(problem))
	}
	candidates := make([]session.Candidate, len(entries))
	for i, entry := range entries {
		mine := others.previous != nil && others.previous.ID == entry.SessionID
		candidates[i] = session.Candidate{Entry: entry, Running: a.Source == session.Clear && !mine && isRunning(entry.SessionID, a.Now)}
	}
	return candidates
}

// lostCandidates are what sessions that just stopped wrote into a file that has
// gone since, as an ignored one does at "git clean".
func (p *Project) lostCandidates(file *handover.File, others census) []session.Candidate {
	if file == nil || !file.Modified.IsZero() {
		return nil
	}
	var candidates []session.Candidate
	for _, record := range slices.Backward(others.stopped) {
		if entry, ok := p.writtenBy(record); ok {
			candidates = append(candidates, session.Candidate{Entry: entry, Lost: true})
		}
	}
	return candidates
}

func automaticCandidates(l *ledger, others census) []session.Candidate {
	candidates := make([]session.Candidate, len(l.Offers))
	for i, o := range l.Offers {
		candidates[i] = session.Candidate{
			Entry:     handover.Entry{ID: o.id(), SessionID: o.Session, Branch: o.Branch, Created: o.At, Outcome: o.Outcome},
			Automatic: true,
			Running:   others.running[o.Session] != nil,
		}
	}
	return candidates
}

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
