package thread

import (
	"slices"
	"strings"
	"time"

	"takeover/internal/handover"
	"takeover/internal/session"
)

// For how long a conversation's work is news.
const (
	UnfinishedFor = 7 * 24 * time.Hour
	finishedFor   = 24 * time.Hour
)

// Spot is where a conversation is.
type Spot struct {
	Folder   string // within the worktree, with slashes; "" at the top
	Branch   string
	Detached bool
}

// Start describes a starting session.
type Start struct {
	Spot
	Source     session.Source
	Unattended bool
	Session    string
	Previous   string // the session just cleared or restarted in this terminal
	Now        time.Time
}

// Candidate is work that a conversation might be given.
type Candidate struct {
	Work
	Plain     bool // text with no front matter of ours
	Running   bool // the session that left it has not stopped
	Shown     bool // a running session had it at its start
	Held      bool // a running session has taken it up
	Elsewhere bool // it lies in another worktree, which still exists
}

// Delivery is what becomes of a candidate: all of it, nothing, or a pointer for some reason.
type Delivery string

// The deliveries.
const (
	Nothing Delivery = ""
	InFull  Delivery = "full"

	PointUnattended    Delivery = "headless"
	PointResumed       Delivery = "resumed"
	PointOtherTerminal Delivery = "elsewhere"
	PointOtherBranch   Delivery = "branch"
	PointOtherFolder   Delivery = "folder"
	PointFinished      Delivery = "finished"
	PointPlain         Delivery = "plain"
	PointOld           Delivery = "old"
	PointOpen          Delivery = "open"
	PointNoRoom        Delivery = "no-room"
)

// Decision is a candidate and what becomes of it.
type Decision struct {
	Candidate
	Delivery Delivery
}

// AtStart applies the start table to candidates, each kind newest first and the
// written ones first. It returns those that get something, the previous session's
// before the others. Whether all that is due will fit is the caller's to find out.
func AtStart(start Start, candidates []Candidate) []Decision {
	candidates = slices.Clone(candidates)
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return start.rank(a) - start.rank(b) })
	var decisions []Decision
	var taken turns
	for _, c := range candidates {
		decide := start.written
		if !c.Written {
			decide = taken.automatic(start)
		}
		delivery := decide(c)
		// A conversation and its handover make one brief, which is the handover's.
		twin := slices.IndexFunc(decisions, func(d Decision) bool { return d.Written && !c.Written && d.Session == c.Session })
		switch {
		case delivery == Nothing:
		case twin < 0:
			decisions = append(decisions, Decision{c, delivery})
		case delivery == InFull:
			decisions[twin].Delivery = InFull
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

func (s Start) follows(c Candidate) bool { return s.Previous != "" && c.Session == s.Previous }

// continues reports whether the session already has its own work to do.
func (s Start) continues() bool {
	return s.Unattended || s.Source == session.Compact || s.Source == session.Resume || s.Source == session.Fork
}

func (s Start) written(c Candidate) Delivery {
	switch {
	case s.Source == session.Clear && s.follows(c) && !s.Unattended:
		return InFull
	case c.Outcome == handover.Unfinished && (c.Running || s.continues()): // its conversation goes on
		return Nothing
	case !c.Unread:
		return s.leftOpen(c)
	case c.Plain && s.continues():
		return Nothing
	case s.Unattended:
		return PointUnattended
	case s.Source == session.Compact, s.continues() && c.Session == s.Session:
		return Nothing
	case s.continues():
		return PointResumed
	case c.Plain:
		return PointPlain
	case s.Source == session.Clear && c.Running:
		return PointOtherTerminal
	}
	if away := s.away(c); away != Nothing {
		return away
	}
	return InFull
}

// leftOpen is for work that has been shown, and that nobody took up.
func (s Start) leftOpen(c Candidate) Delivery {
	if s.continues() || !c.Open() || c.Running || c.Shown || c.Held {
		return Nothing
	}
	return PointOpen
}

// away returns the pointer that work from another place gets, if it is from one.
func (s Spot) away(c Candidate) Delivery {
	within := func(outer, inner string) bool { return outer == "" || strings.HasPrefix(inner+"/", outer+"/") }
	switch {
	case c.Branch != "" && c.Branch != s.Branch && (s.Branch != "" || s.Detached):
		return PointOtherBranch
	case c.Elsewhere, !within(c.Folder, s.Folder) && !within(s.Folder, c.Folder):
		return PointOtherFolder
	}
	return Nothing
}

// turns records which "the newest" rules have had their conversation.
type turns struct{ unfinished, unanswered, finished bool }

// first reports whether the turn was free, and takes it.
func first(turn *bool) bool {
	free := !*turn
	*turn = true
	return free
}

func (taken *turns) automatic(s Start) func(Candidate) Delivery {
	return func(c Candidate) Delivery {
		age, turn := s.Now.Sub(c.At), &taken.unfinished
		if c.Outcome == handover.Unanswered { // a lone request goes with the entry that it answered, not in its place
			turn = &taken.unanswered
		}
		switch {
		case s.continues() || c.Running || c.Held:
			return Nothing
		case !c.Unread:
			return s.leftOpen(c)
		case !c.Open():
			if first(&taken.finished) && (s.follows(c) || c.Outcome == handover.Edited && age < finishedFor && !c.Elsewhere) {
				return PointFinished
			}
			return Nothing
		case s.follows(c):
			*turn = true
			return InFull
		case s.away(c) != Nothing:
			return s.away(c)
		case !first(turn):
			return PointOpen
		case age >= UnfinishedFor:
			return PointOld
		case s.Source == session.Clear:
			return PointOtherTerminal
		}
		return InFull
	}
}
