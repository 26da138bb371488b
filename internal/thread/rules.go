package thread

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/prose"
	"takeover/internal/text"
)

// subjects begin a clause that tells what happens, so that an "and never" after it is no order.
var subjects = prose.NewPhrasebook(map[uint8]string{1: "^the|it|it's|they|this|these|that|my|i|our|he|she|there|why|what|how|when"})

// rulingsOf returns the wordings of a sentence, and the offset of the first clause that gives an order.
func rulingsOf(sentence string) (found ruling, from int) {
	const orders = standing | habit | directs | wishes
	clauses := prose.Clauses(sentence)
	for i, c := range clauses {
		says := rulings.In(c)
		if says&idiom != 0 || describes(c) || c.Joined && subjects.In(clauses[i-1]) != 0 && rulings.In(clauses[i-1])&orders == 0 && c.Words[0] == "and" {
			says &^= orders
		}
		if says&orders != 0 && found&orders == 0 {
			from = c.Start
		}
		found |= says
	}
	if found&moots != 0 {
		found &^= habit | directs | wishes
	} else if found&habit != 0 && found&passing == 0 {
		found |= standing
	}
	return found, from
}

// describes tells "always fails" from "always test", by the form of the verb.
func describes(c prose.Clause) bool {
	words := c.Words[c.Lead:]
	if len(words) < 2 || words[0] != "always" && words[0] != "never" {
		return false
	}
	verb := words[1]
	return text.HasAnySuffix(verb, "s", "ed", "ing") &&
		!strings.HasSuffix(verb, "ss") && !slices.Contains([]string{"focus", "alias", "embed", "seed", "feed", "proceed", "exceed", "bring", "ping"}, verb)
}

// asks reports whether a sentence is a real question, and not a polite order.
func asks(sentence string) bool {
	if !prose.IsQuestion(sentence) {
		return false
	}
	clauses := prose.Clauses(sentence)
	return len(clauses) == 0 || !slices.Contains(clauses[0].Words[:clauses[0].Lead], "you")
}

// said returns the item that sentences[i] of a prompt gives, if any, and what else the sentence asks for.
func (o origin) said(sentences []prose.Sentence, i int) (item Item, rest string) {
	sentence := sentences[i].Text
	says, from := rulingsOf(sentence)
	if says == 0 || asks(sentence) {
		return Item{}, sentence
	}
	item = o.item(Rule, i, sentence)
	lasts := says&passing == 0
	switch {
	case says&withdraws != 0:
		if item.Kind = Withdrawal; says&namesRule != 0 {
			item.Weight = certain
		}
		return item, ""
	case says&letsGo != 0 && lasts:
		item.Kind, item.Weight = Withdrawal, faint
		return item, ""
	case says&permits != 0 && says&directs == 0 && (says&standing == 0 || !binds(sentence)):
		if item.Kind = Permission; !lasts {
			return Item{}, sentence
		} else if says&changesMind != 0 {
			item.Weight = certain
		}
		item.Topic = cmp.Or(topicOf(permitted(sentence)), item.Topic)
		return item, sentence
	case says&standing != 0 && (lasts || says&directs == 0):
		item.Weight = certain
	case says&directs != 0 && lasts, says&wishes != 0 && says&replaces != 0 && lasts:
	case says&triedInVain != 0 && item.Topic.size() > 2:
		item.Kind = DeadEnd
		return item, sentence
	case says&chooses != 0 && item.Topic.size() > 1:
		item.Kind = Choice
		return item, sentence
	case says&wishes != 0 && lasts && item.Topic.size() > 0:
		item.Weight = faint
	default:
		return Item{}, sentence
	}
	item.Replaces = says&replaces != 0
	rest = strings.TrimRight(sentence[:from], " ,;:-—–(，、；：（")
	switch order := topicOf(sentence[from:]); {
	case isOfTheMoment(sentence[from:]) && item.Weight < certain && !item.Replaces:
		return Item{}, sentence
	case order != "":
		item.Topic = order
	case item.Topic == "" && i > 0: // "The client is generated. Never edit it."
		item.Text, item.Topic = prose.Head(prose.Inline(sentences[i-1].Text), 160)+" "+item.Text, topicOf(sentences[i-1].Text)
	case item.Topic == "":
		return Item{}, sentence
	}
	if item.Weight == faint {
		rest = sentence
	}
	return item, rest
}

var momentary = prose.NewPhrasebook(map[uint8]string{
	1: "don't|dont|not commit|push|merge|run|implement|start|fix|apply|code|reply|do$,don't|dont|not start coding|implementing|editing|writing,don't|dont|not commit|push|merge|run|implement|start|fix|apply|do|change|edit anything|that|this," +
		"don't|dont|not commit|push|merge|run|implement|start|fix|apply|do it,don't|dont|not make|write|do any changes|code|edits,don't|dont|not do a",
})

// isOfTheMoment reports whether an order only holds back the step in hand.
func isOfTheMoment(order string) bool { return momentary.In(prose.Clauses(order)...) != 0 }

// permitted returns the clause of a sentence that allows something.
func permitted(sentence string) string {
	clauses := append(prose.Clauses(sentence), prose.Clause{Start: len(sentence)})
	for i, c := range clauses {
		if rulings.In(c)&permits != 0 {
			return sentence[c.Start:clauses[i+1].Start]
		}
	}
	return sentence
}

var bindings = prose.NewPhrasebook(map[uint8]string{1: "never|always|must|only|not,必ず,絶対,禁止,不要,必须,不可以,不允许,只"})

// binds tells "from now on you may only" from "from now on you may".
func binds(sentence string) bool { return bindings.In(prose.Clauses(sentence)...) != 0 }
