package conversation

import (
	"strings"

	"takeover/internal/redact"
	"takeover/internal/text"
)

// gap stands where the middle of a text was left out.
const gap = "\n[…]\n"

// clean returns s printable, redacted and at most limit bytes long. It shares no memory with s.
func (r *Recorder) clean(s string, limit int) string { return r.cleanAnswer("", s, limit) }

func (r *Recorder) cleanAnswer(question, s string, limit int) string {
	if s == "" || r.verbatim {
		return strings.Clone(s)
	}
	var head, tail string
	if reach := limit + cutMargin; len(s) > 2*reach {
		head, tail = redacted(question, s[:reach]), redacted("", s[len(s)-reach:])
		head, tail = text.Prefix(head, len(head)-cutMargin), text.Suffix(tail, len(tail)-cutMargin)
	} else if head = redacted(question, s); len(head) <= limit {
		return strings.Clone(head)
	} else {
		tail = head
	}
	room := limit - len(gap)
	return text.Prefix(head, room*2/3) + gap + text.Suffix(tail, room/3)
}

// redacted drops colour codes first, since one could split a secret.
func redacted(question, s string) string {
	s = text.Printable(strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n"))
	if question != "" {
		s, _ = redact.Answer(question, s)
	} else {
		s, _ = redact.Text(s)
	}
	return s
}

func (r *Recorder) cleanEvent(e *Event) {
	limit := longText
	if e.Kind == Command || e.Kind == Tool || e.Kind == Schedule {
		limit = shortText
	}
	e.Text = r.clean(e.Text, limit)
	e.Name, e.Path = r.clean(e.Name, lineText), r.clean(e.Path, shortText)
}

func (r *Recorder) cleanTask(t *Task) {
	t.Subject, t.Detail, t.Status = r.clean(t.Subject, lineText), r.clean(t.Detail, lineText), r.clean(t.Status, lineText)
}

func (r *Recorder) cleanCall(c *Call) {
	r.cleanEvent(&c.Event)
	c.Shell.Target = r.clean(c.Shell.Target, lineText)
	for i := range c.Effects {
		r.cleanEvent(&c.Effects[i])
	}
	for i := range c.Questions {
		c.Questions[i].Text = r.clean(c.Questions[i].Text, shortText)
	}
	for i := range c.Todo.Items {
		c.Todo.Items[i].ID = r.clean(c.Todo.Items[i].ID, lineText)
		r.cleanTask(&c.Todo.Items[i].Task)
	}
}

// redactAgain applies today's rules to a stored event, which follows a reply that said asked.
func (r *Recorder) redactAgain(e *Event, asked string) {
	if e.Kind == Prompt {
		e.Text = r.cleanAnswer(e.Question+asked, e.Text, longText)
	}
	r.cleanEvent(e)
	e.Branch, e.Question, e.Output = redacted("", e.Branch), redacted("", e.Question), redacted("", e.Output)
	for i := range e.Tasks {
		r.cleanTask(&e.Tasks[i])
	}
}

// redactState applies today's rules to all the text that waits in the state.
func (r *Recorder) redactState() {
	r.Title, r.Branch = redacted("", r.Title), redacted("", r.Branch)
	if r.Held != nil {
		r.redactAgain(r.Held, "")
	}
	for _, c := range r.Calls {
		r.cleanCall(c)
		c.Printed = redacted("", c.Printed)
	}
	for i := range r.Queue {
		r.redactAgain(&r.Queue[i].Event, "")
	}
	for i := range r.Tail {
		r.redactAgain(&r.Tail[i], "")
	}
	for i := range r.Todo {
		r.cleanTask(&r.Todo[i].Task)
	}
}

// withoutFrames removes what takeover itself gave to the model.
func withoutFrames(s string) string {
	var out strings.Builder
	for {
		head, rest, opened := strings.Cut(s, text.FrameOpening)
		label, _, _ := strings.Cut(text.Prefix(rest, lineText), ":")
		_, tail, closed := strings.Cut(rest, "<<<end "+label+">>>")
		if !opened || !closed {
			return out.String() + s
		}
		out.WriteString(head)
		s = tail
	}
}
