package brief

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/prose"
)

const (
	goalLabel   = "Goal: "
	goalLength  = 320
	titleLength = 60
)

// A goal is a request that work was done for.
type goal struct {
	text   string
	prompt *event // nil if it comes from a written handover
}

func goalOf(prompt *event) goal {
	if prompt == nil {
		return goal{}
	}
	return goal{gist(strings.TrimPrefix(prompt.Text, "/goal "), goalLength), prompt}
}

// goals returns the request behind all the work, and the one behind the work in hand. They are often the same.
func (s *story) goals() (overall, inHand goal) {
	if i := s.last(func(e *event) bool { return e.Kind == conversation.Prompt && e.Via == conversation.Goal }); i >= 0 {
		return goalOf(&s.events[i]), goalOf(&s.events[i])
	}
	if overall = goalOf(s.openingRequest()); s.EarlierWritten != "" {
		overall = goal{text: writtenGoal(s.EarlierWritten)}
	}
	if prompt := s.laterRequest(); prompt != nil {
		return overall, goalOf(prompt)
	}
	return overall, overall
}

func goalLines(overall, inHand goal) string {
	if overall == inHand {
		return titled(goalLabel, inHand.text)
	}
	return lines(titled(goalLabel, inHand.text), titled("The work began with: ", overall.text))
}

func writtenGoal(body string) string {
	for _, line := range handover.Lines(body) {
		if stated, found := strings.CutPrefix(itemText(line.Text), strings.TrimSpace(goalLabel)); found && !line.Code && stated != "" {
			return gist(stated, goalLength)
		}
	}
	return prose.Inline(handover.Title(body))
}

// laterRequest returns the last request that was taken up with nothing else under way: no edit since a commit, and no task open.
func (s *story) laterRequest() (found *event) {
	var request, first *event // the last and the first since the commit
	committed, underWay, tasksOpen := false, false, false
	for _, t := range s.turns {
		switch {
		case underWay || tasksOpen || t.prompt == nil || !committed && s.clarifies(t):
		case statesWork(t):
			if request = t.prompt; committed && first == nil && !onlyAsks(request.Text) {
				first = request
			}
		case committed && len(strings.Fields(t.prompt.Text)) > 4 && !isPasted(t.prompt.Text):
			request = t.prompt
		}
		for i := t.start; i < t.end; i++ {
			switch e := &s.events[i]; {
			case isEdit(e):
				found, underWay, request, first = cmp.Or(request, found), true, nil, nil
			case isCommit(e):
				committed, underWay, request, first = true, false, nil, nil
			case e.Kind == conversation.Tasks:
				tasksOpen = slices.ContainsFunc(e.Tasks, conversation.Task.Open)
			}
		}
	}
	// Long after, it is no more the work in hand than the opening request is.
	const lasts = 10
	found = cmp.Or(first, found)
	if !slices.ContainsFunc(tail(s.turns, lasts), func(t turn) bool { return t.prompt == found }) {
		return nil
	}
	return found
}

// clarifies reports whether a turn's prompt only answers what the model asked about the request before.
func (s *story) clarifies(t turn) bool {
	const short = 400
	return t.start > 0 && isReply(&s.events[t.start-1]) && len(s.events[t.start-1].Text) < short && prose.IsQuestion(s.events[t.start-1].Text)
}

// openingRequest returns the first prompt, other than small talk and
// questions that were answered before the work began.
func (s *story) openingRequest() *event {
	turns := s.turns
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
		if said := gist(turns[i].prompt.Text, goalLength); request == i && !onlyAsks(said) && !isPasted(said) {
			return turns[i].prompt
		}
	}
	return turns[first].prompt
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
		if title = prose.Inline(title); title != "" && prose.Weigh(title) >= prose.Request {
			return prose.Head(title, titleLength)
		}
	}
	if i := s.last(isEdit); i >= 0 {
		return prose.Head("Work on "+prose.Inline(s.relative(s.events[i].Path)), titleLength)
	}
	return prose.Head("Work in "+cmp.Or(prose.Inline(s.Root[strings.LastIndexByte(s.Root, '/')+1:]), "this folder"), titleLength)
}

// omit leaves out an opening prompt that the goal has just quoted in full.
func (d *dialogue) omit(g goal) {
	if len(d.messages) > 0 && d.messages[0].event == g.prompt && g.text == prose.Inline(g.prompt.Text) {
		d.messages, d.quotes = d.messages[1:], d.quotes[len(d.messages[0].quotes):]
	}
}
