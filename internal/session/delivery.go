package session

import (
	"slices"
	"time"

	"takeover/internal/handover"
)

// How long an automatic entry is offered.
const (
	UnfinishedFor = 7 * 24 * time.Hour
	finishedFor   = 24 * time.Hour
)

// Source is why a session starts, in Claude Code's words.
type Source string

// The sources.
const (
	Startup Source = "startup"
	Clear   Source = "clear"
	Compact Source = "compact"
	Resume  Source = "resume"
	Fork    Source = "fork"
)

// Start describes a starting session.
type Start struct {
	Source    Source
	Headless  bool
	SessionID string
	Branch    string
	Previous  string // the session just cleared or restarted in this terminal
	Now       time.Time
}

// Candidate is an entry that a starting session might get.
type Candidate struct {
	handover.Entry
	Automatic bool
	Running   bool // its session has not stopped
	Lost      bool // its file has gone, so it comes from the archive
}

// Delivery is what becomes of a candidate: all of it, nothing, or a pointer for some reason.
type Delivery string

// The deliveries.
const (
	Nothing Delivery = ""
	InFull  Delivery = "full"

	PointUnattended  Delivery = "headless"
	PointResumed     Delivery = "resumed"
	PointElsewhere   Delivery = "elsewhere"
	PointOtherBranch Delivery = "branch"
	PointFinished    Delivery = "finished"
	PointPlain       Delivery = "plain"
	PointLost        Delivery = "lost"
	PointNoRoom      Delivery = "no-room"
)

// Decision is a candidate and what becomes of it.
type Decision struct {
	Candidate
	Delivery Delivery
}

// Plan applies the delivery rules to candidates, each kind newest first. It
// returns those that get something: the previous session's first, then the
// others in order. Whether all that is due in full will fit is the caller's to
// find out.
func Plan(start Start, candidates []Candidate) []Decision {
	candidates = slices.Clone(candidates)
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return start.rank(a) - start.rank(b) })

	var decisions []Decision
	var taken turns
	for _, c := range candidates {
		delivery := start.decide(c, &taken)
		// Both kinds from one session make one brief, under the written entry.
		if c.Automatic && slices.ContainsFunc(decisions, func(d Decision) bool {
			return !d.Automatic && d.SessionID == c.SessionID && d.Delivery != PointLost
		}) {
			continue
		}
		if delivery != Nothing {
			decisions = append(decisions, Decision{c, delivery})
		}
	}
	return decisions
}

func (s Start) rank(c Candidate) int {
	if s.follows(c) {
		return 0
	}
	return 1
}

func (s Start) follows(c Candidate) bool { return s.Previous != "" && c.SessionID == s.Previous }

// turns records which "the newest" rules have had their entry.
type turns struct{ unfinished, unanswered, otherBranch, finished bool }

// first reports whether the turn was free, and takes it.
func first(turn *bool) bool {
	free := !*turn
	*turn = true
	return free
}

func (s Start) decide(c Candidate, taken *turns) Delivery {
	switch {
	case c.Undecided:
		return Nothing
	case c.Automatic:
		return s.decideAutomatic(c, taken)
	case s.Source == Clear && s.follows(c) && !s.Headless:
		return InFull
	case c.Lost && !s.continues():
		return PointLost
	case c.Read, c.Plain && s.continues():
		return Nothing
	case s.Headless:
		return PointUnattended
	case s.Source == Compact, s.continues() && c.SessionID == s.SessionID:
		return Nothing
	case s.continues():
		return PointResumed
	case c.Plain:
		return PointPlain
	case s.Source == Clear && c.Running:
		return PointElsewhere
	case s.onOtherBranch(c):
		return PointOtherBranch
	}
	return InFull
}

func (s Start) decideAutomatic(c Candidate, taken *turns) Delivery {
	if s.continues() || c.Read || c.Running {
		return Nothing
	}
	age := s.Now.Sub(c.Created)
	if !c.Outcome.IsOpen() {
		worthIt := s.follows(c) || c.Outcome == handover.Edited && age < finishedFor
		if first(&taken.finished) && worthIt {
			return PointFinished
		}
		return Nothing
	}
	// A lone request goes with the entry that it answered, not in its place.
	turn := &taken.unfinished
	if c.Outcome == handover.Unanswered {
		turn = &taken.unanswered
	}
	switch {
	case age >= UnfinishedFor && !s.follows(c):
	case s.onOtherBranch(c):
		if first(&taken.otherBranch) {
			return PointOtherBranch
		}
	case !first(turn):
	case s.Source == Clear && !s.follows(c):
		return PointElsewhere
	default:
		return InFull
	}
	return Nothing
}

// continues reports whether the session already has its own work to do.
func (s Start) continues() bool {
	return s.Headless || s.Source == Compact || s.Source == Resume || s.Source == Fork
}

func (s Start) onOtherBranch(c Candidate) bool {
	return c.Branch != "" && s.Branch != "" && c.Branch != s.Branch
}
