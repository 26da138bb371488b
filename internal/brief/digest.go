package brief

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/prose"
	"takeover/internal/text"
)

// moreBudget is what Digest.Second can use and still arrive whole.
const moreBudget = 9180

// The headings of the dialogue say how to read it.
const (
	howToRead      = " (excerpts in order; [n] is the turn, … a gap; later words overrule earlier)\n"
	summaryHeading = "## " + handover.SectionSummary + howToRead
	lackedHeading  = "### What was said" + howToRead
	moreHeading    = "## More of what was said (it belongs among the excerpts above, by turn)\n"
)

// Options are what the record cannot tell.
type Options struct {
	Root           string   // paths are given relative to it
	Stopped        string   // why it stopped, if the hooks know better than the record
	Changed        []string // uncommitted files by git status, relative to Root
	ChangedUnknown bool     // git was too slow to say
	// Earlier are the conversations that this one carried on, oldest first.
	Earlier []*conversation.Record
	// EarlierWritten is the body of the written handover that it carried on.
	EarlierWritten string
}

// Digest is a conversation as two Markdown bodies. First stands alone, and Second may be empty.
type Digest struct{ First, Second string }

// Automatic returns the body of an automatic entry.
func Automatic(r *conversation.Record, o Options) Digest {
	s := newStory(r, o)
	overall, inHand := s.goals()
	opening := joined(handover.Heading+" - "+s.title(overall), lines(goalLines(overall, inHand), s.stopped(), s.caveat()))
	d := newDialogue(s, "")
	d.omit(overall)
	return d.compose(opening, summaryHeading, s.lists(), BodyBudget, moreBudget)
}

// Supplement returns what a written entry lacks, and what happened after it.
// It takes the room that the entry leaves in both parts.
func Supplement(r *conversation.Record, written handover.Entry, o Options) Digest {
	s := newStory(r, o)
	s.written = written.Body
	s.since = 1 + s.last(func(e *event) bool { return !e.Time.After(written.Created) })
	opening, lists := "", []list{s.tasks(), s.failures(), s.jobs(), s.files()}
	if t := s.turnAfter(s.since); t > 0 {
		opening, lists = lines(wentOn(t, len(s.turns)), s.stopped()), s.lists()
	}
	spare := BodyBudget - len(afterHeading) - text.Units(written.Body)
	first := max(spare, minAfter-len(afterHeading))
	d := newDialogue(s, written.Body)
	return d.compose(opening, lackedHeading, demoted(lists), first, moreBudget+spare-first)
}

// AfterCompaction returns what the last summary lacks, in at most budget units.
func AfterCompaction(r *conversation.Record, o Options, budget int) string {
	s := newStory(r, o)
	// A summary that work has followed is an older one, and the model no longer has it.
	summary := ""
	if i := s.last(func(e *event) bool { return e.Kind == conversation.Summary || isReply(e) || isOwnCommand(e) }); i >= 0 && s.events[i].Kind == conversation.Summary {
		summary = s.events[i].Text
	}
	overall, inHand := s.goals()
	d := newDialogue(s, summary)
	d.omit(overall)
	lists := []list{s.tasks(), s.failures(), s.jobs(), s.files(), s.checks(), s.refusals()}
	return d.compose(goalLines(overall, inHand), lackedHeading, demoted(lists), budget, 0).First
}

// compose gives the lists their share of each part, and the dialogue the rest.
func (d *dialogue) compose(opening, heading string, lists []list, firstRoom, secondRoom int) Digest {
	opening = text.Clip(opening, firstRoom)
	firstRoom -= text.Units(opening) + 2*len(gap)
	state, lists := layOut(lists, firstRoom*3/5, true)
	moreState, _ := layOut(lists, secondRoom*2/3, false)
	said, moreSaid := d.choose(firstRoom-text.Units(state+heading), secondRoom-text.Units(moreState+moreHeading+gap))
	return Digest{
		First:  joined(opening, titled(heading, said), state),
		Second: joined(titled(moreHeading, moreSaid), moreState),
	}
}

func (s *story) lists() []list {
	return []list{s.lastSteps(), s.tasks(), s.failures(), s.jobs(), s.priorities(), s.files(), s.commits(), s.checks(), s.refusals()}
}

// Overview is what a list of conversations shows of one.
type Overview struct {
	Title, Next string
	Critical    int
}

// Outline describes a conversation without ranking its sentences.
func Outline(r *conversation.Record, o Options) Overview {
	s := newStory(r, o)
	overall, _ := s.goals()
	overview := Overview{Title: s.title(overall)}
	failing := ""
	for _, f := range s.standingFailures() {
		if f.critical {
			overview.Critical++
			failing = s.command(noiseless(f.Text), nameLength) + " failed"
		}
	}
	if request := s.request; s.Ending != conversation.Finished && request.prompt != nil {
		overview.Next = gist(request.prompt.Text, highlightLength)
	}
	overview.Next = prose.Head(cmp.Or(s.nextTask(), overview.Next, failing, s.openQuestion()), highlightLength)
	return overview
}

// NextStep returns the first thing that a written entry says to do, or "".
func NextStep(body string) string {
	var heading handover.Line
	step, urgency := "", 0
	for _, line := range handover.Lines(body) {
		if line.Level > 0 {
			heading = line
		}
		item := itemText(line.Text)
		if line.Level > 0 || line.Code || item == "" || isFinished(line, heading) {
			continue
		}
		signs := []bool{line.Priority() == handover.Critical, line.Section == handover.SectionTasks, saysNext(heading.Text), line.Section == handover.SectionPriorities}
		for i, sign := range signs {
			if sign && i+1 > urgency {
				step, urgency = item, i+1
			}
		}
	}
	step, _ = Clean(step)
	return prose.Head(text.OneLine(step), highlightLength)
}

// itemText returns a line without its list mark, box, priority or emphasis.
func itemText(line string) string {
	line = strings.TrimLeft(line, "-*+ \t")
	if rest := strings.TrimLeft(line, "0123456789"); text.HasAnyPrefix(rest, ". ", ") ") {
		line = rest[2:]
	}
	return strings.TrimLeft(prose.WithoutEmphasis(strings.TrimPrefix(line, "[ ]")), " 🔴🟡🟢🔵⏳")
}

// HasOpenTasks reports whether the model's to-do list has anything left on it.
func HasOpenTasks(r *conversation.Record) bool {
	tasks, _ := (&story{events: r.Events}).taskList()
	return slices.ContainsFunc(tasks, conversation.Task.Open)
}

func lines(parts ...string) string { return joinedBy("\n", parts) }
