package digest

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"takeover/internal/handover"
	"takeover/internal/transcript"
)

const (
	earlierRequest = "- The request before that: "
	earlierReply   = "- The last reply before that: "

	maxCarried = 20 // lines per section
	fewEdits   = 3
)

// continues reports whether the session began by merely taking up the handover it was given.
func (n *note) continues() bool {
	if n.Inherited == "" || !n.HasPrompt() {
		return false
	}
	first := n.Prompts[0]
	if first.Weight != transcript.Assent {
		return first.Weight == transcript.CarryOn || isOneWord(first.Text)
	}
	// "ok" or "hi" takes it up, unless a new request comes before any work.
	return len(n.Prompts) == 1 || n.Prompts[1].Weight <= transcript.Assent || len(n.Edited) > 0 && n.Edited[0].First < n.Prompts[1].Offset
}

// isOneWord covers the languages whose "continue" package transcript does not
// know: one word can hardly set a new goal. Scripts without spaces are no guide.
func isOneWord(s string) bool {
	const longest, firstUnspaced = 14, '\u2e80'
	return utf8.RuneCountInString(s) <= longest && !strings.ContainsAny(s, " \n/") &&
		!strings.ContainsFunc(s, func(r rune) bool { return r >= firstUnspaced })
}

// An inheritedLine is a line of prose in the handover that the session continues.
type inheritedLine struct{ section, heading, text string }

func (n *note) inheritedLines() (title string, lines []inheritedLine) {
	if !n.continues() {
		return "", nil
	}
	section, heading := "", ""
	for _, l := range handover.Lines(n.Inherited) {
		switch {
		case l.Level == 1 && title == "":
			title = strings.TrimLeft(strings.TrimPrefix(l.Text, handover.Heading), "#-–—: ")
		case l.Level == 1:
			return title, lines // an older entry follows
		case l.Level == 2:
			section, heading = l.Section, ""
		case l.Level > 2:
			heading = strings.TrimLeft(l.Text, "# ")
			section = cmp.Or(sectionOf(heading), l.Section)
		case l.Level == 0 && !l.Code && strings.TrimSpace(l.Text) != "" && !hasAnyPrefix(l.Text, "- (", "("):
			lines = append(lines, inheritedLine{section, heading, l.Text})
		}
	}
	return title, lines
}

func goalIn(line string) (goal string, ok bool) {
	rest, found := strings.CutPrefix(strings.TrimLeft(line, "-* "), "Goal")
	return strings.TrimLeft(rest, ":：* "), found && hasAnyPrefix(rest, ":", "**:", "：")
}

func (n *note) inheritedGoal() string {
	for _, l := range n.inherited {
		if goal, ok := goalIn(l.text); ok {
			return cmp.Or(goal, n.inheritedTitle)
		}
	}
	return n.inheritedTitle
}

// carryOver keeps what was open in the inherited handover, until a session does
// enough work to speak for itself. Lines keep their sections and lose their
// subheadings, so that a chain of sessions does not nest.
func (n *note) carryOver() {
	lines := n.inherited
	superseded := len(n.Commits) > 0 || len(n.Edited) >= fewEdits || len(n.Edited) > 0 && !n.MidWork()
	var to *block
	first := rules
	for _, l := range lines {
		if indented := strings.HasPrefix(l.text, " "); !indented {
			to, first = n.placeFor(l, superseded)
		} else if l.heading == promptsHeading {
			continue
		}
		if to != nil {
			carry(to, first, l.text)
		}
	}
	if superseded {
		return
	}
	for _, quote := range [][2]string{{latestHeading, earlierRequest}, {replyHeading, earlierReply}} {
		if said := quoteIn(lines, quote[0], quote[1]); said != "" {
			n.block(handover.SectionSummary, carriedHeading).add(form{core, quote[1] + ends(inline(said), 300, 200)})
		}
	}
}

// placeFor returns the block that takes an inherited line, if any does.
func (n *note) placeFor(l inheritedLine, superseded bool) (*block, rank) {
	_, isGoal := goalIn(l.text)
	first := useful
	switch l.section {
	case handover.SectionNotes: // the user's rules always stay
		if l.heading == refusalsHeading {
			return n.list(l.section, l.heading), useful
		}
		return n.list(l.section, carriedHeading), rules
	case handover.SectionSummary:
		if l.heading == promptsHeading && transcript.StatesRule(l.text) {
			return n.list(handover.SectionNotes, carriedHeading), rules
		}
		if isGoal || l.heading != "" && l.heading != carriedHeading || hasAnyPrefix(l.text, stoppedLabel, firstReplyLabel, earlierRequest, earlierReply) {
			return nil, 0
		}
	case handover.SectionTasks:
		switch {
		case len(n.Tasks) > 0 || strings.Contains(l.heading, completedHeading) || strings.Contains(l.text, "✅"):
			return nil, 0
		case l.heading == agedHeading && !superseded, l.heading != agedHeading && superseded:
			return n.list(l.section, agedHeading), useful
		}
		first = open
	case handover.SectionUnresolved, handover.SectionPriorities:
		if n.hasRun(l.text) || isOwnPriority(l.text) {
			return nil, 0
		}
		first = rules
	case handover.SectionFiles, handover.SectionContext, handover.SectionDiscoveries:
		if slices.Contains([]string{viewedHeading, changedHeading, reportsHeading}, l.heading) {
			return nil, 0
		}
	default:
		return nil, 0
	}
	if superseded {
		return nil, 0
	}
	return n.list(l.section, carriedHeading), first
}

// quoteIn returns the block quote under a heading or, if that says nothing, the one already carried under label.
func quoteIn(lines []inheritedLine, heading, label string) string {
	var own, carried string
	for _, l := range lines {
		if said, found := strings.CutPrefix(l.text, "> "); found && strings.HasPrefix(l.heading, heading) {
			own += said + " "
		} else if said, found := strings.CutPrefix(l.text, label); found {
			carried = said
		}
	}
	if transcript.Weigh(own) <= transcript.Assent || isOneWord(strings.TrimSpace(own)) {
		return carried
	}
	return own
}

// carry keeps a line, with its priority mark if it starts with one.
func carry(b *block, first rank, line string) {
	if len(b.items) >= maxCarried {
		b.missing++
		return
	}
	lead := "- "
	if rest, isQuote := strings.CutPrefix(line, "  > "); isQuote {
		lead, line = "  > ", unheaded(rest)
	} else {
		line = strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(line), "* "), "-># \t")
	}
	if mark := string(handover.PriorityOf(line)); mark != "" && strings.HasPrefix(line, mark) {
		lead, line = lead+mark+" ", line[len(mark):]
	}
	if line = inline(line); line != "" {
		b.add(form{first, lead + head(line, 160)}, form{fuller, lead + head(line, 400)})
	}
}

// hasRun reports whether this session ran a command that line names, and so knows better.
func (n *note) hasRun(line string) bool {
	return handover.PriorityOf(line) != "" && slices.ContainsFunc(n.Commands, func(c transcript.Command) bool {
		return c.Role != transcript.Look && c.Outcome != transcript.Unsettled &&
			containsAny(line, "`"+coreOf(c.Text)+"`", "`"+coreOf(c.Text)+" 2>", "`"+coreOf(c.Text)+" |")
	})
}
