package project

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"takeover/internal/handover"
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

	file, unlockFile, lockErr := p.fileAtStart(l, others, a.Now, out)
	defer unlockFile()

	start := session.Start{Source: a.Source, Headless: a.Session.Headless, SessionID: a.Session.ID, Branch: p.Head().Branch, Now: a.Now}
	if others.previous != nil {
		start.Previous = others.previous.ID
	}
	candidates := slices.Concat(writtenCandidates(file, a, start.Branch, others, out), p.lostCandidates(file, others), automaticCandidates(l, others))
	for i, c := range candidates {
		if c.Branch != "" && c.Branch != start.Branch && slices.Contains(p.FormerNames(start.Branch), c.Branch) {
			candidates[i].Branch = start.Branch
		}
	}
	composer := composer{surveyor: p.surveyor(), ledger: l, arrival: a, out: out}
	composer.compose(session.Plan(start, candidates))

	claimErr := p.claim(l, a, others, out)
	out.fail(errors.Join(claimErr, l.save()))
	out.Unmarked = unmarked(p.markDelivered(l, file, lockErr, out.Briefs, a.Now))
	return out
}

// fileAtStart loads HANDOVER.md, unless it is known to hold nothing for this
// start. If it cannot be locked it is still loaded, and the error says why.
func (p *Project) fileAtStart(l *ledger, others census, now time.Time, out *Delivery) (file *handover.File, unlock func(), lockErr error) {
	stamp := p.fileStamp(now)
	if stamp != "" && stamp == l.AllRead && (others.previous == nil || others.previous.Wrote == "") {
		return nil, func() {}, nil
	}
	if file, unlock, lockErr = p.lockFile(); lockErr != nil {
		var err error
		file, err = p.readFile()
		out.fail(err)
		unlock = func() {}
	}
	if file != nil && file.IsAllRead() && l.AllRead != stamp {
		l.AllRead, l.changed = stamp, true
	}
	return file, unlock, lockErr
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
