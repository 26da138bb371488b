package digest

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/text"
	"takeover/internal/transcript"
)

const (
	goalLabel       = "Goal: "
	firstReplyLabel = "First reply: "
	titleLength     = 60
)

// goalPrompt returns the place of the first prompt that asks for something, or
// none if the goal is inherited.
func (n *note) goalPrompt() int {
	if n.inheritedGoal() != "" || !n.HasPrompt() {
		return none
	}
	requests := func(p transcript.Prompt) bool { return p.Weight >= transcript.Request && p.Kind <= transcript.Queued }
	first := max(0, slices.IndexFunc(n.Prompts, requests))
	for i := first; i < len(n.Prompts) && requests(n.Prompts[i]); i++ {
		if !isSmallTalk(n.Prompts[i]) {
			return i
		}
	}
	return first
}

// isSmallTalk reports whether a prompt was dealt with in a few words and no
// work, and the reply did not ask about it.
func isSmallTalk(p transcript.Prompt) bool {
	const shortPrompt, shortReply = 60, 300
	offersHelp := containsAny(strings.ToLower(p.Reply), "can i help", "to work on", "can i do for", "like to do", "手伝", "何をしま", "帮")
	return !p.Worked && p.Weight < transcript.Constraint && text.Units(p.Text) <= shortPrompt &&
		p.Reply != "" && text.Units(p.Reply) <= shortReply && (offersHelp || !asks(p.Reply))
}

func (n *note) goalText() string {
	if i := n.goalPrompt(); i != none {
		return n.Prompts[i].Text
	}
	return n.inheritedGoal()
}

// goalIsPlan reports whether the session began with a plan approved in the one before.
func (n *note) goalIsPlan() bool {
	i := n.goalPrompt()
	return i != none && n.Plan.Text != "" && n.Plan.Offset == n.Prompts[i].Offset
}

func (n *note) title() string {
	title := n.inheritedTitle
	if n.Named || n.goalPrompt() <= 0 || n.Prompts[0].Weight < transcript.Request { // else the client titled the small talk
		title = cmp.Or(title, n.Title)
	}
	if title == "" && n.goalIsPlan() {
		title = planTitle(n.Plan.Text)
	}
	return cmp.Or(head(strings.TrimLeft(inline(cmp.Or(title, n.goalText())), "# "), titleLength), "no prompt")
}

func (n *note) goal() {
	goal := inline(cmp.Or(passage(n.goalText()), n.goalText()))
	if goal == "" {
		return
	}
	b := n.block(handover.SectionSummary, "")
	it := b.add(form{essential, goalLabel + atLeastOpening(goal, 160)}, form{core, goalLabel + head(goal, 420)})
	if it.urge = len(n.Prompts); !n.goalIsPlan() { // a plan has a place of its own
		it.forms = append(it.forms, form{useful, goalLabel + ends(goal, 700, 200)}, form{background, goalLabel + ends(goal, 1800, 500)})
	}
	switch i := n.goalPrompt(); {
	case i == none:
		b.add(form{useful, "(That goal comes from the handover this session began with.)"})
	case n.worthTelling(i):
		b.add(form{background, firstReplyLabel + n.gist(n.Prompts[i].Reply, 300)})
	}
}
