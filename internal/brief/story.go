package brief

import (
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/prose"
)

type event = conversation.Event

// A story is a conversation with those that it carried on, as one run of events.
type story struct {
	Options
	conversation.Header
	events []event
	own    int    // the first event of the conversation itself
	turns  []turn // never empty

	request turn // the last whose prompt says more than "continue"

	standing      []failure
	failuresFound bool

	// For a supplement: the written entry, and the first event after it.
	written string
	since   int
}

// A turn is a prompt that the model waited for, and all that followed it.
type turn struct {
	start, end int // in events
	prompt     *event
	weight     prose.Weight
}

func newStory(r *conversation.Record, o Options) *story {
	s := &story{Options: o, Header: r.Header, events: r.Events}
	s.Root = rootFor(o.Root, r.Folder)
	if len(o.Earlier) > 0 {
		s.events = nil
		for _, earlier := range o.Earlier {
			s.events = append(s.events, earlier.Events...)
		}
		s.own, s.events = len(s.events), append(s.events, r.Events...)
	}
	s.turns = []turn{{}}
	for i := range s.events {
		e := &s.events[i]
		if beginsTurn(e) {
			if s.lastTurn().prompt != nil {
				s.turns = append(s.turns, turn{start: i})
			}
			s.lastTurn().prompt, s.lastTurn().weight = e, prose.Weigh(e.Text)
		}
		s.lastTurn().end = i + 1
	}
	s.request = *s.lastTurn()
	for _, t := range s.turns {
		if t.weight != prose.CarryOn {
			s.request = t
		}
	}
	return s
}

func beginsTurn(e *event) bool {
	return e.Kind == conversation.Prompt && !e.Delegated && !asksForHandover(e) &&
		(e.Via == conversation.Typed || e.Via == conversation.Channel || e.Via == conversation.Goal)
}

func asksForHandover(e *event) bool {
	command, _, _ := strings.Cut(e.Text, " ")
	return command == "/handover" || command == "/takeover:handover"
}

func (s *story) lastTurn() *turn { return &s.turns[len(s.turns)-1] }

// turnStart returns the first event of the kth turn from the end.
func (s *story) turnStart(k int) int { return s.turns[max(0, len(s.turns)-k)].start }

// turnAfter returns the number of the first turn with work or words from event at onwards, or 0.
func (s *story) turnAfter(at int) int {
	for number, t := range s.turns {
		for i := max(at, t.start); i < t.end; i++ {
			if e := &s.events[i]; labelOf(e) != "" && e.Kind != conversation.Summary || isEdit(e) || isCommit(e) {
				return number + 1
			}
		}
	}
	return 0
}

// isTold reports whether the written entry came after event at, and mentions what.
func (s *story) isTold(at int, what string) bool {
	return at < s.since && strings.Contains(s.written, what)
}

// last returns the place of the last event that matches, or -1.
func (s *story) last(matches func(*event) bool) int {
	for i := len(s.events) - 1; i >= 0; i-- {
		if matches(&s.events[i]) {
			return i
		}
	}
	return -1
}

func isEdit(e *event) bool { return e.Kind == conversation.Edit && e.Outcome == conversation.Passed }

func isCommit(e *event) bool { return e.Kind == conversation.Commit && !isLink(e) }

func isLink(e *event) bool {
	return e.Kind == conversation.Commit && e.Name == "" && strings.HasPrefix(e.Text, "https://")
}

func isReply(e *event) bool { return e.Kind == conversation.Reply && !e.Delegated }

func isOwnCommand(e *event) bool { return e.Kind == conversation.Command && !e.Delegated }

func tail[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }
