package brief

import (
	"fmt"
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/prose"
	"takeover/internal/text"
)

// maxFailures is how many are followed at once. The oldest go first.
const maxFailures = 40

// A failure is a command whose last outcome was bad. It is critical only while nothing later speaks against it.
type failure struct {
	*event
	at           int
	steps        []conversation.Step // those not seen to pass since
	critical     bool
	edited       bool
	acknowledged bool   // the model ended a turn saying that a check fails
	doubt        string // what speaks against it
}

func (s *story) standingFailures() []failure {
	if s.failuresFound {
		return s.standing
	}
	var failures []failure
	for at := range s.events {
		e := &s.events[at]
		if isOwnCommand(e) && e.Outcome == conversation.Failed && e.Role != conversation.Looks {
			steps := suspects(conversation.Steps(e.Text))
			failures = slices.DeleteFunc(failures, func(old failure) bool { return len(uncovered(old.steps, steps)) == 0 })
			failures = tail(append(failures, failure{event: e, at: at, steps: steps}), maxFailures)
		} else if len(failures) > 0 && (!isReply(e) || !holdsHandover(e.Text)) {
			failures = follow(failures, e)
		}
	}
	for i := range failures {
		f := &failures[i]
		f.critical = f.doubt == "" && (f.Role == conversation.Checks || f.at >= s.turnStart(2))
	}
	// What is in doubt and long past would only be noise.
	failures = slices.DeleteFunc(failures, func(f failure) bool {
		if f.Role == conversation.Checks {
			return !f.critical && f.at < s.turnStart(recentTurns)
		}
		return !f.critical && f.at < s.turnStart(1)
	})
	s.standing, s.failuresFound = failures, true
	return failures
}

// follow drops the failures that e puts right, and notes those that it speaks against.
func follow(failures []failure, e *event) []failure {
	passed := isOwnCommand(e) && e.Outcome == conversation.Passed && e.Role != conversation.Looks
	var steps []conversation.Step
	if passed {
		steps = conversation.Steps(e.Text)
		failures = slices.DeleteFunc(failures, func(f failure) bool { return len(f.steps) > 0 && len(uncovered(f.steps, steps)) == 0 })
	}
	settles := isReply(e) && slices.ContainsFunc(failures, func(f failure) bool { return f.doubt == "" }) && saysSettled(e.Text)
	for i := range failures {
		f := &failures[i]
		f.edited = f.edited || isEdit(e)
		left := uncovered(f.steps, steps)
		partly := len(left) < len(f.steps)
		switch f.steps = left; {
		case partly:
			f.doubt = "part of it has passed since"
		case isCommit(e):
			f.doubt = "work was committed since"
		case f.doubt != "":
		case passed && f.Role != conversation.Checks:
			f.doubt = "other commands worked since"
		case passed && e.Role == conversation.Checks && f.edited && !slices.ContainsFunc(steps, func(s conversation.Step) bool { return isNarrower(s, f.steps) }):
			f.doubt = "files were edited and another check passed since"
		case settles:
			f.doubt = "the model then called something fixed or expected"
		case !isReply(e) || !e.Final || f.acknowledged && !f.edited:
		case f.edited:
			f.doubt = "files were edited since"
		case f.Role == conversation.Checks && saysFailing(e.Text):
			f.acknowledged = true
		default:
			f.doubt = "the model went on to finish its turn"
		}
	}
	return failures
}

// saysSettled reports whether a reply calls something fixed or expected, and nothing still wrong.
func saysSettled(reply string) bool {
	const reach = 400 // the verdict comes first
	cues := cuesOf(reply[:min(len(reply), reach)])
	return cues.has(cueMeant) || cues.has(cueSettled) && !cues.has(cueTrouble|cueContrast|cueIntent)
}

// saysFailing reports whether some sentence of a reply has a check going wrong.
func saysFailing(reply string) bool {
	return slices.ContainsFunc(prose.Sentences(reply), func(s prose.Sentence) bool {
		if !text.ContainsAny(strings.ToLower(s.Text), "test", "lint", "build", "check", "compil", "テスト", "ビルド", "测试", "编译") {
			return false
		}
		cues := cuesOf(s.Text)
		return cues.has(cueTrouble) && !cues.has(cueMeant)
	})
}

// failures lists the critical ones, the newest with their errors.
func (s *story) failures() list {
	l := list{section: handover.SectionUnresolved, share: 1800, newest: true, lasting: true}
	for _, f := range slices.Backward(s.standingFailures()) {
		if f.critical && !s.isTold(f.at, strings.Trim(s.command(noiseless(f.Text), lineLength), "`")) {
			l.items = append(l.items, "- "+string(handover.Critical)+" "+s.failed(f, max(0, 6-3*len(l.items))))
		}
	}
	return l
}

func (s *story) failed(f failure, errorLines int) string {
	out := s.command(f.Text, 160) + " failed"
	if f.Exit > 0 {
		out += fmt.Sprintf(" (exit %d)", f.Exit)
	}
	switch out += s.inTurn(f.at); {
	case f.doubt != "":
		out += ", but " + f.doubt
	case f.edited:
		out += "; files were edited since, but it was not seen to pass"
	}
	for line := range strings.Lines(f.Output) {
		if line = prose.Inline(s.shortPaths(line)); line != "" && errorLines > 0 {
			out, errorLines = out+"\n  > "+prose.Head(line, 200), errorLines-1
		}
	}
	return out
}
