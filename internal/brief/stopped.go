package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/prose"
)

const (
	stepsSection = "Last steps"
	maxSteps     = 8
	recentTurns  = 3
)

// stopped says how the conversation stopped, unless it simply finished.
func (s *story) stopped() string {
	reason, how := strings.TrimSuffix(clipped(s.Stopped, 240), "."), ""
	switch s.Ending {
	case conversation.MidTurn:
		how = "The log ends in the middle of a turn, so the latest request is unfinished."
	case conversation.Limited, conversation.Errored:
		if reason == "" {
			reason = "An API failure cut the last turn short"
		}
		if i := s.last(func(e *event) bool { return e.Kind == conversation.Stop }); i >= 0 && !strings.Contains(s.Stopped, s.events[i].Text) {
			how = clipped(s.events[i].Text, 200)
		}
	case conversation.Interrupted:
		how = "The user interrupted the last turn."
	case conversation.Declined:
		how = "The user refused or interrupted the last action, and the turn ended there."
	}
	if reason != "" {
		reason += "."
	}
	return titled("Stopped: ", joinedBy(" ", []string{reason, how}))
}

func (s *story) caveat() string {
	if !s.Partial {
		return ""
	}
	return string(handover.Important) + " Part of the log was skipped for lack of time, so some prompts, files and tasks may be missing."
}

func wentOn(turn, turns int) string {
	if turns == 1 {
		return "The work went on after the handover was written."
	}
	return fmt.Sprintf("The work went on after the handover was written, from turn %d.", turn)
}

func isStep(e *event) bool {
	return !e.Delegated && (e.Kind == conversation.Command || e.Kind == conversation.Edit || e.Kind == conversation.View || e.Kind == conversation.Tool)
}

// stepsFrom returns the first event that Last steps may show.
func (s *story) stepsFrom() int {
	if s.Ending == conversation.Finished {
		return len(s.events)
	}
	from, steps := len(s.events), 0
	for ; from > max(s.since, s.request.start) && steps < maxSteps; from-- {
		if isStep(&s.events[from-1]) {
			steps++
		}
	}
	return from
}

// lastSteps gives the last calls of a turn that did not finish.
func (s *story) lastSteps() list {
	l := list{section: stepsSection, share: 800, newest: true}
	for i := len(s.events) - 1; i >= s.stepsFrom(); i-- {
		e := &s.events[i]
		onlyLooks := e.Kind == conversation.View || e.Role == conversation.Looks
		if isStep(e) && (!onlyLooks || len(l.items) < 2) {
			length := 110
			if len(l.items) == 0 {
				length = 240
			}
			l.items = append(l.items, "- "+s.step(e, length)+outcomeOf(e))
		}
	}
	l.items = slices.Compact(l.items)
	return l
}

func (s *story) step(e *event, length int) string {
	switch e.Kind {
	case conversation.Command:
		return "Run " + s.command(noiseless(e.Text), length)
	case conversation.Edit:
		verb := map[conversation.Change]string{conversation.Created: "Create ", conversation.Deleted: "Delete "}[e.Change]
		return cmp.Or(verb, "Edit ") + code(prose.Head(s.relative(e.Path), 200))
	case conversation.View:
		return "Read " + code(prose.Head(s.relative(e.Path), 200))
	}
	return strings.TrimSuffix(clipped(e.Name, nameLength)+": "+clipped(s.shortPaths(e.Text), length), ": ")
}

func outcomeOf(e *event) string {
	switch e.Outcome {
	case conversation.Failed:
		return " (failed)"
	case conversation.NoMatch:
		return " (no match)"
	case conversation.Refused:
		return " (refused)"
	case conversation.Pending:
		return " (no result recorded)"
	}
	if e.Role == conversation.Checks {
		return " (" + verdictOf(e) + tallyOf(e) + ")"
	}
	return ""
}

func (s *story) refusals() list {
	l := list{section: handover.SectionNotes, share: 320, newest: true}
	for i := len(s.events) - 1; i >= s.since; i-- {
		if e := &s.events[i]; isStep(e) && e.Outcome == conversation.Refused {
			l.items = append(l.items, fmt.Sprintf("- The user refused or interrupted%s: %s", s.inTurn(i), s.step(e, 100)))
		}
	}
	return l
}

// inTurn places an event among the excerpts.
func (s *story) inTurn(at int) string {
	if len(s.turns) == 1 {
		return ""
	}
	number, _ := slices.BinarySearchFunc(s.turns, at+1, func(t turn, end int) int { return t.end - end })
	return fmt.Sprintf(" in turn %d", number+1)
}

// jobs names what was still going on by itself.
func (s *story) jobs() list {
	l := list{section: handover.SectionUnresolved, share: 600, lasting: true}
	for i := len(s.events) - 1; i >= s.own; i-- {
		switch e := &s.events[i]; {
		case e.Outcome != conversation.Pending:
		case e.Kind == conversation.Schedule:
			l.items = append(l.items, "- A scheduled job was still active: "+clipped(e.Name+" "+e.Text, 160))
		case e.Kind == conversation.Report && i >= s.turnStart(recentTurns):
			l.items = append(l.items, "- A subagent had not reported back: "+clipped(cmp.Or(e.Name, e.Text), 120))
		}
	}
	return l
}

// openQuestion returns the question that the last reply ends with, if nothing followed it.
func (s *story) openQuestion() string {
	i := s.last(func(e *event) bool { return isReply(e) || e.Kind == conversation.Prompt })
	if i < 0 || s.Ending != conversation.Finished || !isReply(&s.events[i]) || !prose.IsQuestion(s.events[i].Text) {
		return ""
	}
	for _, last := range tail(prose.Sentences(s.events[i].Text), 1) {
		return prose.Inline(prose.WithoutEmphasis(last.Text))
	}
	return ""
}

// priorities names only what the record shows to be open.
func (s *story) priorities() list {
	l := list{section: handover.SectionPriorities, share: 400}
	switch {
	case s.Ending == conversation.Interrupted || s.Ending == conversation.Declined:
		l.items = append(l.items, "- The user stopped the last step. Ask before taking it up again.")
	case s.Ending.MidWork():
		l.items = append(l.items, "- Finish the latest request. Part of it may be done, so look at the files first.")
	case s.openQuestion() != "":
		l.items = append(l.items, "- The user has not answered the last reply's question.")
	}
	if next := s.nextTask(); next != "" {
		l.items = append(l.items, "- Next task: "+prose.Head(next, 120))
	}
	return l
}
