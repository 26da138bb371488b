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

const (
	goalLabel   = "Goal: "
	goalLength  = 320
	titleLength = 60
)

// A goal is the request behind the work in hand.
type goal struct {
	text   string
	prompt *event // nil if it comes from a written handover
}

func (s *story) goal() goal {
	i := s.last(func(e *event) bool { return e.Kind == conversation.Prompt && e.Via == conversation.Goal })
	if i >= 0 {
		return goal{gist(strings.TrimPrefix(s.events[i].Text, "/goal "), goalLength), &s.events[i]}
	}
	start := s.workInHand()
	if s.EarlierWritten != "" && s.turns[start].start <= s.own {
		return goal{text: writtenGoal(s.EarlierWritten)}
	}
	if prompt := s.requestFrom(start); prompt != nil {
		return goal{gist(prompt.Text, goalLength), prompt}
	}
	return goal{}
}

func writtenGoal(body string) string {
	for _, line := range handover.Lines(body) {
		if stated, found := strings.CutPrefix(itemText(line.Text), strings.TrimSpace(goalLabel)); found && !line.Code && stated != "" {
			return gist(stated, goalLength)
		}
	}
	return inline(handover.Title(body))
}

// workInHand returns the turn that began the latest piece of work. A piece ends with a commit that
// leaves no task open, once a new request is followed by edits to none of its files.
func (s *story) workInHand() (start int) {
	files, committed, tasksOpen, request := map[string]bool{}, false, false, 0
	for number, t := range s.turns {
		if committed && statesWork(t) {
			request = number
		}
		events := s.events[t.start:t.end]
		edits := slices.ContainsFunc(events, func(e event) bool { return isEdit(&e) })
		if edits && committed && !tasksOpen && request > start && !slices.ContainsFunc(events, func(e event) bool { return isEdit(&e) && files[e.Path] }) {
			start, files = request, map[string]bool{}
		}
		for i := range events {
			switch e := &events[i]; {
			case isEdit(e):
				files[e.Path], committed, request = true, false, 0
			case isCommit(e):
				committed, request = len(files) > 0, 0
			case e.Kind == conversation.Tasks:
				tasksOpen = slices.ContainsFunc(e.Tasks, conversation.Task.Open)
			}
		}
	}
	return start
}

// statesWork reports whether a turn's prompt says what it wants without the reply before it.
func statesWork(t turn) bool {
	const fewestWords, inResponse = 7, 14
	if t.prompt == nil || t.weight < prose.Request {
		return false
	}
	said := gist(t.prompt.Text, goalLength)
	first, _, _ := strings.Cut(said, " ")
	words := len(prose.Words(said))
	responds := prose.Weigh(first) != prose.Request && countLetters(first) > 1
	return (words >= inResponse || words >= fewestWords && !responds) && !isPasted(said)
}

func isOutput(s prose.Sentence) bool { return s.Kind != prose.Text && s.Kind != prose.Heading }

func isPasted(said string) bool {
	return len(slices.DeleteFunc(prose.Sentences(said), isOutput)) == 0
}

// requestFrom returns the first prompt from that turn on, other than small talk and
// questions that were answered before the work began.
func (s *story) requestFrom(start int) *event {
	turns := s.turns[start:]
	first := slices.IndexFunc(turns, func(t turn) bool { return t.weight >= prose.Request })
	if first < 0 {
		return turns[0].prompt
	}
	for first+1 < len(turns) && turns[first+1].weight >= prose.Request && s.isSmallTalk(turns[first]) {
		first++
	}
	request := first
	for i := first; i < len(turns); i++ {
		if i > first && statesWork(turns[i]) {
			request = i
		}
		if slices.ContainsFunc(s.events[turns[i].start:turns[i].end], func(e event) bool { return isEdit(&e) }) {
			return turns[request].prompt
		}
		if said := gist(turns[i].prompt.Text, goalLength); request == i && !strings.ContainsAny(said, "?？") && !isPasted(said) {
			return turns[i].prompt
		}
	}
	return turns[first].prompt
}

// isSmallTalk reports whether a prompt was dealt with in a few words and no
// work, and the reply did not ask about it.
func (s *story) isSmallTalk(t turn) bool {
	const shortPrompt, shortReply = 60, 300
	reply := &s.events[t.end-1]
	if t.end-t.start != 2 || !isReply(reply) || t.weight == prose.Constraint || text.Units(t.prompt.Text) > shortPrompt || text.Units(reply.Text) > shortReply {
		return false
	}
	return !isQuestion(reply.Text) || containsAny(strings.ToLower(reply.Text), "can i help", "to work on", "can i do for", "like to do", "手伝", "何をしま", "帮")
}

// gist returns the sentences of a prompt that say what it asks, without what was pasted, in about room units.
func gist(prompt string, room int) string {
	const reach = 4000 // bytes at each end
	if len(prompt) > 2*reach {
		_, end, _ := strings.Cut(prompt[len(prompt)-reach:], "\n")
		prompt = prompt[:reach] + "\n" + end
	}
	all := prose.Sentences(prompt)
	if len(all) == 0 {
		return head(inline(prompt), room)
	}
	if whole := inline(prompt); text.Units(whole) <= room && !slices.ContainsFunc(all, isOutput) {
		return strings.TrimLeft(whole, "# ")
	}
	typed := slices.DeleteFunc(slices.Clone(all), isOutput)
	if len(typed) == 0 {
		failure := slices.IndexFunc(all, func(s prose.Sentence) bool { return cuesOf(s.Text).has(cueTrouble) })
		return ends(inline(all[max(failure, 0)].Text), room)
	}
	// A request stands before what was pasted, or after it.
	out, closing := head(inline(typed[0].Text), room), ""
	if last := inline(typed[len(typed)-1].Text); len(typed) > 1 && isQuestion(last) && text.Units(out+last) < room {
		typed, closing = typed[:len(typed)-1], " "+last
	}
	for _, s := range typed[1:] {
		next := out + " " + inline(s.Text)
		if text.Units(next+closing) > room {
			return out + " " + skipped + closing
		}
		out = next
	}
	return out + closing
}

func (s *story) title(g goal) string {
	titles := []string{s.Title}
	if g.prompt == nil && s.EarlierWritten != "" {
		titles = []string{handover.Title(s.EarlierWritten)}
	} else if len(s.Earlier) > 0 {
		titles = []string{s.Earlier[0].Title}
	}
	// A client titles a conversation by its first prompt, even one that says nothing.
	if first := s.turns[0]; first.prompt != nil && g.prompt != nil && g.prompt != first.prompt && (first.weight < prose.Request || s.isSmallTalk(first)) {
		titles = nil
	}
	for _, title := range append(titles, g.text) {
		if title = inline(title); title != "" && prose.Weigh(title) >= prose.Request {
			return head(title, titleLength)
		}
	}
	if i := s.last(isEdit); i >= 0 {
		return head("Work on "+inline(s.relative(s.events[i].Path)), titleLength)
	}
	return head("Work in "+cmp.Or(inline(s.Root[strings.LastIndexByte(s.Root, '/')+1:]), "this folder"), titleLength)
}

// omit leaves out an opening prompt that the goal has just quoted in full.
func (d *dialogue) omit(g goal) {
	if len(d.messages) > 0 && d.messages[0].event == g.prompt && g.text == inline(g.prompt.Text) {
		d.messages, d.quotes = d.messages[1:], d.quotes[len(d.messages[0].quotes):]
	}
}
