package search

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"takeover/internal/conversation"
	"takeover/internal/text"
)

// Around prints part of a conversation, within the budget: the passage that ref names with what surrounds
// it, or a range from its start. It ends with the references that give more.
func Around(events iter.Seq2[conversation.Event, error], ref Ref, o Style) (string, error) {
	lastEvent := 0
	passages, err := FromEvents(func(yield func(conversation.Event, error) bool) {
		for event, err := range events {
			if lastEvent = max(lastEvent, event.Seq); !yield(event, err) {
				return
			}
		}
	})
	if err != nil {
		return "", err
	}
	return around(passages, lastEvent, ref, o)
}

// AroundText is Around for a handover or a handoff, whose references count lines.
func AroundText(markdown string, ref Ref, o Style) (string, error) {
	return around(FromText(markdown), strings.Count(markdown, "\n")+1, ref, o)
}

func around(passages []Passage, lastN int, ref Ref, o Style) (string, error) {
	if len(passages) == 0 {
		return "", fmt.Errorf("nothing was said in %s", ref.ID)
	}
	if ref.N > lastN {
		return "", fmt.Errorf("there is no %s: %s ends at %d", ref, ref.ID, lastN)
	}
	// after is the place of the first passage past one that begins at n and part.
	after := func(n, part int) int {
		i, _ := slices.BinarySearchFunc(passages, 0, func(p Passage, _ int) int { return cmp.Or(p.N-n, p.Part-part, -1) })
		return i
	}
	target, stop := max(0, after(ref.N, ref.Part)-1), len(passages)
	if ref.Last > 0 {
		stop = max(target+1, after(ref.Last+1, -1))
	}
	surround := ref.N > 0 && ref.Last == 0
	page := func(start, end int) string {
		return o.page(passages[start:end], ref.ID) + o.onward(passages, start, end, stop, ref)
	}
	// The page grows by turns in each direction, and twice as far forward, where the answer usually is.
	start, end := target, target+1
	used := size(page(start, end)) + len(ref.ID) + 40 // for references that grow longer
	cost := func(i int) int { return size(o.page(passages[i:i+1], ref.ID)) }
	for back, forward := 0, 0; ; {
		canBack := surround && start > 0 && o.fits(used+cost(start-1))
		switch {
		case end < stop && o.fits(used+cost(end)) && (!canBack || forward <= 2*back):
			forward, used, end = forward+cost(end), used+cost(end), end+1
		case canBack:
			back, used, start = back+cost(start-1), used+cost(start-1), start-1
		default:
			return page(start, end), nil
		}
	}
}

// page prints passages that follow each other. The parts of one event, like those of a text, are joined again.
func (o Style) page(passages []Passage, id string) string {
	var out strings.Builder
	for len(passages) > 0 {
		first := passages[0]
		var said strings.Builder
		for len(passages) > 0 && (first.Speaker == "" || passages[0].N == first.N) {
			said.WriteString(passages[0].Text)
			passages = passages[1:]
		}
		about := []string{string(first.Speaker), date(first.Time, time.Local, "2006-01-02 15:04"), first.Branch}
		out.WriteString(o.block(Ref{ID: id, N: first.N, Part: first.Part}, about, said.String(), nil))
	}
	return out.String()
}

// onward names what comes before start and after end.
func (o Style) onward(passages []Passage, start, end, stop int, ref Ref) string {
	at := func(i, last int) Ref { return Ref{ID: ref.ID, N: passages[i].N, Part: passages[i].Part, Last: last} }
	var s string
	if start > 0 && ref.Last == 0 {
		s = fmt.Sprintf("Earlier: %s %s\n", o.show(), at(start-1, 0))
	}
	switch {
	case end == len(passages):
		s += "That is the end of " + ref.ID + ".\n"
	case end < stop && ref.Last > 0:
		s += fmt.Sprintf("More: %s %s\n", o.show(), at(end, ref.Last))
	default:
		s += fmt.Sprintf("More: %s %s\n", o.show(), at(end, ToEnd))
	}
	return text.Printable(s)
}
