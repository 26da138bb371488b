package thread

import (
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/prose"
)

// ItemsOf returns what a conversation gives to the notes. One that nobody attended gives nothing.
func ItemsOf(r *conversation.Record) []Item {
	if r.Unattended {
		return nil
	}
	d := drawing{id: conversation.ShortID(r.ID)}
	for _, e := range r.Events {
		if e.Delegated {
			continue
		}
		from := origin{d.id, e.Seq, e.Time}
		if from.at.IsZero() {
			from.at = r.Ended
		}
		switch e.Kind {
		case conversation.Prompt:
			d.prompt(from, e)
		case conversation.Reply:
			d.reply(from, e)
		case conversation.Plan:
			if e.Outcome == conversation.Passed {
				d.items = append(d.items, from.remarksIn(e.Text, true)...)
			}
		case conversation.Tasks:
			d.tasks, d.tasksAge = e.Tasks, 0
		case conversation.Edit, conversation.Commit:
			d.changed(from, e)
		}
	}
	progress := d.progress()
	return best(slices.Concat(d.items, progress, []Item{d.ending(r.Ending)}))
}

// staleAfter is after how many turns a task list that was not touched has been abandoned.
const staleAfter = 3

// drawing is what ItemsOf remembers from one event to the next.
type drawing struct {
	id    string
	items []Item

	tasks    []conversation.Task
	tasksAge int // in turns

	hasGoal   bool
	vagueGoal int  // counts from 1 the item that waits for an answer to explain it
	request   Item // the latest, until it leads to a change
	lastRule  Item
	ruleIsNew bool // it was in the latest prompt

	// Of the turn in hand:
	reviews, handsOver bool
	edits              int
	asked              string

	commits     []string
	firstCommit origin
	report      string // of the turn with most edits
	reportFrom  origin
	mostEdits   int

	lastAsked, lastReply string
	last                 origin
}

func (d *drawing) prompt(from origin, e conversation.Event) {
	switch {
	case e.Via == conversation.Answer:
		d.answer(from, e)
	case e.Via == conversation.Objection:
	case strings.HasSuffix(e.Name, "handover"):
		d.handsOver = true
		return
	default:
		d.reviews, d.handsOver, d.edits, d.asked = IntentOf(e.Text) == Review, false, 0, ""
		if d.tasksAge++; d.tasksAge > staleAfter {
			d.tasks = nil
		}
	}
	if e.Via == conversation.Channel {
		return
	}
	typed := e.Text
	if e.Name != "" && strings.HasPrefix(typed, "/") {
		_, typed, _ = strings.Cut(typed, " ")
	}
	asked := d.typed(from, prose.Typed(typed), e.Via == conversation.Objection)
	if e.Via == conversation.Answer || e.Via == conversation.Objection || prose.Weigh(asked) < prose.Request {
		return
	}
	intent := IntentOf(asked)
	if intent == OnlyCarriesOn {
		return
	}
	d.asked, d.lastAsked, d.lastReply, d.last = asked, asked, "", from
	switch request := from.item(Request, wholly, asked); {
	case d.reviews || request.Topic == "" || intent == PicksAStep:
	case e.Via == conversation.Goal, !d.hasGoal && request.Topic.size() > 1:
		request.Kind, d.hasGoal = Goal, true
		d.items, d.request, d.vagueGoal = append(d.items, request), Item{}, 0
		if pointsElsewhere(asked) {
			d.vagueGoal = len(d.items)
		}
	case !pointsElsewhere(asked) && !asks(asked) && len(subjectOf(asked)) > 1 && intent == Unstated:
		request.Weight, d.request = faint, request
	}
}

// pointsElsewhere reports whether a request leaves it to a link, a file or a paste to say what is wanted.
func pointsElsewhere(asked string) bool {
	const fewWords = 14
	words := strings.Fields(asked)
	return prose.LeadsIn(asked) || len(words) < fewWords && (strings.Contains(asked, "://") || strings.Contains(asked, "look at"))
}

// typed takes the rules and choices from a prompt's sentences, and returns the rest of them.
func (d *drawing) typed(from origin, sentences []prose.Sentence, objects bool) (asked string) {
	const enough = 600
	ruleIsNew := d.ruleIsNew
	d.ruleIsNew = false
	for i := range sentences {
		item, rest := from.said(sentences, i)
		if len(asked) < enough && rest != "" {
			asked += " " + rest
		}
		if objects && item.Kind == "" && !asks(rest) { // whatever is said with a refusal corrects the model
			if says, _ := rulingsOf(rest); says&passing == 0 && len(subjectOf(rest)) > 1 {
				item = from.item(Choice, i, rest)
			}
		}
		switch {
		case item.Kind == "", d.reviews && item.Weight < certain: // how to review is said of that review
			continue
		case item.Kind == Withdrawal && item.Topic == "" && (ruleIsNew || d.ruleIsNew || item.Weight == certain):
			item.Topic = d.lastRule.Topic
		case item.Kind == Rule:
			d.lastRule, d.ruleIsNew = item, true
		}
		d.items = append(d.items, item)
	}
	return strings.TrimSpace(asked)
}

func (d *drawing) answer(from origin, e conversation.Event) {
	const longestAnswer = 200 // more is a change of subject, or a paste
	if e.Question != "" && e.Text != "" && len(e.Text) <= longestAnswer && !prose.IsQuestion(e.Text) {
		d.items = append(d.items, from.item(Choice, wholly, prose.Head(prose.Inline(e.Question), 130)+" → "+e.Text))
	}
}

func (d *drawing) changed(from origin, e conversation.Event) {
	if e.Outcome == conversation.Failed || e.Outcome == conversation.Refused {
		return
	}
	if d.edits++; d.request.Kind != "" {
		d.items, d.request = append(d.items, d.request), Item{}
	}
	if e.Kind == conversation.Commit {
		if d.commits = append(d.commits, e.Text); len(d.commits) == 1 {
			d.firstCommit = from
		}
	}
}

func (d *drawing) reply(from origin, e conversation.Event) {
	// A handover speaks through its entry, which the user may correct or remove.
	if d.handsOver || strings.Contains(e.Text, handover.Heading) {
		return
	}
	d.lastAsked, d.lastReply, d.last = d.asked, e.Text, from
	if d.vagueGoal > 0 && e.Final {
		goal := &d.items[d.vagueGoal-1]
		if answer := from.item(Goal, wholly, beginning(e.Text)).Text; answer != "" {
			goal.Text, d.vagueGoal = prose.Head(goal.Text, 160)+firstAnswer+answer, 0
		}
	}
	if !d.reviews || d.edits > 0 {
		d.items = append(d.items, from.remarksIn(e.Text, d.edits > 0 && e.Final)...)
	}
	const fewestEdits = 3
	if e.Final && d.edits >= max(d.mostEdits, fewestEdits) {
		d.report, d.reportFrom, d.mostEdits = e.Text, from, d.edits
	}
}
