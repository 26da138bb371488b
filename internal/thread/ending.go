package thread

import (
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/prose"
	"takeover/internal/text"
)

// ending tells how the conversation stopped.
func (d *drawing) ending(how conversation.Ending) Item {
	if d.last.n == 0 {
		return Item{}
	}
	var parts []string
	if how.MidWork() {
		parts = append(parts, "It was cut short.")
	}
	if d.lastAsked != "" {
		parts = append(parts, lastAsked+"“"+prose.Head(prose.Inline(d.lastAsked), 110)+"”")
	}
	if i := slices.IndexFunc(d.tasks, conversation.Task.Open); i >= 0 {
		parts = append(parts, "Next task: "+prose.Head(d.tasks[i].Subject, 100)+".")
	}
	if d.lastReply != "" {
		first, last := gist(d.lastReply, func(string) bool { return false })
		parts = append(parts, lastReply+first+last)
	}
	if d.lastReply == "" {
		return d.last.item(Ending, apart, strings.Join(parts, " "))
	}
	return d.last.item(Ending, wholly, strings.Join(parts, " "))
}

// beginning returns how a reply begins, once it has said "Done. Here is the summary:" and listed its commits.
func beginning(reply string) string {
	first, _ := gist(reply, func(sentence string) bool {
		return len(subjectOf(sentence)) < 2 || remarksOf(sentence)&(narrates|chore) != 0 || hasHash(sentence)
	})
	return first
}

func hasHash(sentence string) bool {
	return slices.ContainsFunc(strings.Split(sentence, "`"), func(span string) bool { return len(span) >= 7 && strings.Trim(span, "0123456789abcdef") == "" })
}

// gist returns how a reply begins, and its last sentence if that is not included: it tends to say what comes next.
func gist(reply string, leftOut func(sentence string) bool) (first, last string) {
	const firstLength, lastLength = 280, 140
	sentences := slices.DeleteFunc(prose.Sentences(reply), func(s prose.Sentence) bool { return s.Kind != prose.Text })
	if len(sentences) == 0 {
		return prose.Head(prose.Inline(reply), firstLength), ""
	}
	for i, s := range sentences {
		if leftOut(s.Text) {
			continue
		} else if s.Marker != "" && first != "" {
			first += "• "
		}
		if first += prose.WithoutFileLinks(s.Text) + " "; text.Units(first) > firstLength && i < len(sentences)-1 {
			return prose.Head(first, firstLength), " […] " + prose.Head(prose.WithoutFileLinks(sentences[len(sentences)-1].Text), lastLength)
		}
	}
	return first, ""
}

// progress tells what a conversation got done. Its commits say that better than its requests.
func (d *drawing) progress() []Item {
	const atEachEnd, length = 3, 64
	var done Item
	if d.report != "" && d.reportFrom != d.last { // or else the ending tells it
		done = d.reportFrom.item(Done, wholly, beginning(d.report))
	}
	if len(d.commits) == 0 {
		return []Item{done}
	}
	d.items = slices.DeleteFunc(d.items, func(item Item) bool { return item.Kind == Request })
	subjects := slices.Compact(d.commits)
	if len(subjects) > 2*atEachEnd {
		subjects = slices.Replace(subjects, atEachEnd, len(subjects)-atEachEnd, "…")
	}
	for i := range subjects {
		subjects[i] = prose.Head(Plain(subjects[i], ""), length)
	}
	return []Item{done, d.firstCommit.item(Commits, wholly, strings.Join(subjects, "; "))}
}
