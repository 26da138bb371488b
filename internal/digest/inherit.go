package digest

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/transcript"
)

const (
	carriedHeading = "Carried over from the previous handover"
	maxCarried     = 20 // lines per section
	fewEdits       = 3
)

// continues reports whether the session's first prompt only took up the
// handover it was given. A single word can hardly do anything else, which
// covers the languages that package transcript has no words for.
func (n *note) continues() bool {
	if n.Inherited == "" || !n.HasPrompt() {
		return false
	}
	first := n.Prompts[0]
	oneWord := len([]rune(first.Text)) <= 14 && !strings.ContainsAny(first.Text, " \n/") &&
		!strings.ContainsFunc(first.Text, func(r rune) bool { return r >= '\u2e80' })
	return first.Weight == transcript.CarryOn || oneWord && first.Weight != transcript.Assent ||
		first.Weight == transcript.Assent && (len(n.Prompts) == 1 || n.Prompts[1].Weight <= transcript.Assent || len(n.Edited) > 0 && n.Edited[0].First < n.Prompts[1].Offset)
}

func (n *note) inheritedGoal() string {
	if !n.continues() {
		return ""
	}
	for _, l := range handover.Lines(n.Inherited) {
		if goal, found := strings.CutPrefix(strings.TrimLeft(l.Text, "-* "), "Goal"); found && !l.Code && hasAnyPrefix(goal, ":", "**:", "：") {
			return cmp.Or(strings.TrimLeft(goal, ":：* "), n.inheritedTitle())
		}
	}
	return n.inheritedTitle()
}

func (n *note) inheritedTitle() string {
	if !n.continues() {
		return ""
	}
	for _, l := range handover.Lines(n.Inherited) {
		if l.Level == 1 {
			return strings.TrimLeft(strings.TrimPrefix(l.Text, handover.Heading), "#-–—: ")
		}
	}
	return ""
}

// carryOver keeps what was open in the inherited handover, unless this session
// has finished enough work to speak for itself. The user's rules always stay.
// Lines keep their sections and lose their subheadings, so a chain does not nest.
func (n *note) carryOver() {
	if !n.continues() {
		return
	}
	superseded := len(n.Commits) > 0 || len(n.Edited) >= fewEdits || len(n.Edited) > 0 && !n.MidWork()
	heading, request, dropped := "", "", false
	for _, l := range handover.Lines(n.Inherited) {
		if l.Level > 0 {
			heading = strings.TrimLeft(l.Text, "# ")
		}
		if l.Level > 0 || l.Code || strings.TrimSpace(l.Text) == "" || strings.HasPrefix(l.Text, "- (") {
			continue
		}
		if strings.HasPrefix(l.Text, " ") && dropped {
			continue
		}
		section, first := "", rules
		switch {
		case l.Section == handover.SectionNotes && !strings.HasPrefix(l.Text, "- "+previousRequest), heading == promptsHeading && !strings.HasPrefix(l.Text, " ") && transcript.StatesRule(l.Text):
			section = handover.SectionNotes
			if heading == refusalsHeading {
				l.Text = "- Refused: " + strings.TrimPrefix(l.Text, "- ")
			}
		case l.Section == handover.SectionTasks && len(n.Tasks) == 0 && !strings.Contains(heading, completedHeading) && !strings.Contains(l.Text, "✅"):
			if section, first = l.Section, open; superseded {
				section = ""
				if n.MidWork() {
					section, first = l.Section, useful
				}
			}
		case superseded:
		case heading == latestHeading && strings.HasPrefix(l.Text, "> "):
			request += " " + l.Text[2:]
		case l.Section == handover.SectionNotes:
			request = cmp.Or(strings.TrimSpace(request), strings.TrimPrefix(l.Text, "- "+previousRequest))
		case l.Section == handover.SectionUnresolved && !n.hasRun(l.Text),
			l.Section == handover.SectionPriorities && !isOwnPriority(l.Text):
			section = l.Section
		case l.Section == handover.SectionFiles && heading != viewedHeading && heading != changedHeading,
			l.Section == handover.SectionContext && heading != summaryHeading, l.Section == handover.SectionDiscoveries && heading != reportsHeading:
			section, first = l.Section, useful
		}
		if dropped = section == ""; !dropped {
			n.carry(section, first, l.Text)
		}
		if heading == latestHeading && transcript.Weigh(request) <= transcript.Assent {
			request = ""
		}
	}
	if request != "" {
		n.block(handover.SectionNotes, carriedHeading).add(form{core, "- " + previousRequest + head(inline(request), 500)})
	}
}

const previousRequest = "The request before that: "

// carry keeps a line with its priority mark, if it starts with one.
func (n *note) carry(section string, first rank, line string) {
	b := n.list(section, carriedHeading)
	if len(b.items) >= maxCarried {
		b.missing++
		return
	}
	lead := "- "
	if strings.HasPrefix(line, "  >") {
		lead = "  > "
	}
	line = strings.TrimLeft(line, "->#* \t")
	if mark := string(handover.PriorityOf(line)); mark != "" && strings.HasPrefix(line, mark) {
		lead, line = lead+mark+" ", line[len(mark):]
	}
	if line = inline(line); line != "" {
		b.add(form{first, lead + head(line, 160)}, form{fuller, lead + head(line, 400)})
	}
}

// hasRun reports whether this session ran a command that line names, and so knows better.
func (n *note) hasRun(line string) bool {
	return slices.ContainsFunc(n.Commands, func(c transcript.Command) bool {
		return c.Role != transcript.Look && c.Outcome != transcript.Unsettled && containsAny(line, "`"+coreOf(c.Text)+"`", n.command(c.Text, 100))
	})
}
