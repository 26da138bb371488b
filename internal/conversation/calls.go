package conversation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

// A Call is a tool call whose result is yet to be read. Its Event is made when that comes.
// A call of no Kind makes none.
type Call struct {
	Event
	Tool      string     `json:",omitempty"` // for the Reader to know it by
	Effects   []Event    `json:",omitempty"` // what else it does, if it succeeds
	Questions []Question `json:",omitempty"`
	Todo      TodoChange `json:",omitzero"`
	Shell     shell      `json:",omitzero"`

	Key     uint32 // its ID
	Poll    uint32 `json:",omitempty"` // the ID of a later call that asks after it
	Process string `json:",omitempty"` // the ID under which it runs on
	Printed string `json:",omitempty"` // so far
	Shown   int    `json:",omitempty"` // the Seq of the event that shows it as Pending
}

// Question is one that the model put to the user.
type Question struct{ ID, Text string }

type refusal struct {
	Seq    int
	Target uint32
}

// Ask is the call that puts questions to the user. It names their choices, for a log that ends before the answer.
func Ask(tool string, questions gjson.Result) Call {
	c := Call{Event: Event{Kind: Tool, Name: tool}}
	for _, q := range questions.ForEach {
		var labels []string
		for _, option := range q.Get("options").ForEach {
			labels = append(labels, option.Get("label").Str)
		}
		c.Questions = push(c.Questions, Question{logtext.Identifier(q.Get("id").Str), q.Get("question").Str}, maxQueued)
		c.Text = strings.TrimSpace(c.Text + " " + q.Get("question").Str + " (" + strings.Join(labels, " / ") + ")")
	}
	return c
}

// Begin notes a call.
func (r *Recorder) Begin(id string, c Call) *Call {
	c.Key, c.Time, c.Branch, c.Delegated = logtext.Hash(id), r.Now, r.Branch, r.Delegated
	if r.muted() || c.Delegated && c.Kind != Edit && len(c.Effects) == 0 && !c.Shell.Commits {
		return &Call{}
	}
	if r.End(MidTurn); !c.Delegated {
		r.Tentative = nil
		r.release()
	}
	c.Tool = strings.Clone(c.Tool)
	if r.cleanCall(&c); r.censor.erased(c.Event) {
		c.Event = Event{Delegated: c.Delegated}
		r.Seq++
	}
	if len(r.Calls) >= maxCalls {
		oldest := r.Calls[max(0, slices.IndexFunc(r.Calls, func(c *Call) bool { return c.Process == "" }))]
		r.show(oldest)
		r.Drop(oldest)
	}
	r.Calls = append(r.Calls, &c)
	return &c
}

// Open returns the call that a result answers, or nil.
func (r *Recorder) Open(id string) *Call {
	key := logtext.Hash(id)
	return r.find(func(c *Call) bool { return c.Key == key || c.Poll == key && key != 0 })
}

// Running returns the call that runs on under that ID, or nil.
func (r *Recorder) Running(process string) *Call {
	return r.find(func(c *Call) bool { return c.Process == process && process != "" })
}

func (r *Recorder) find(match func(*Call) bool) *Call {
	for _, c := range slices.Backward(r.Calls) {
		if match(c) {
			return c
		}
	}
	return nil
}

// Drop forgets a call that is told some other way.
func (r *Recorder) Drop(c *Call) {
	r.Calls = slices.DeleteFunc(r.Calls, func(open *Call) bool { return open == c })
}

// Detach notes that a call has returned, having printed that, and runs on under the ID process.
func (r *Recorder) Detach(c *Call, process, printed string) {
	if c.Process = logtext.Identifier(process); c.NeedsOutput() && !r.muted() {
		c.Printed = r.clean(c.Printed+printed, 2*shortText)
	}
	r.show(c)
}

// show records a call as Pending, until a result replaces that.
func (r *Recorder) show(c *Call) {
	if c.Shown == 0 && c.Kind != "" && r.emit(c.with(Pending)) {
		c.Shown = r.Seq
	}
}

// leaveOpen shows the calls to which a turn got no result.
func (r *Recorder) leaveOpen() {
	for _, c := range r.Calls {
		r.show(c)
	}
}

func (c *Call) with(outcome Outcome) Event {
	e := c.Event
	e.Outcome = outcome
	return e
}

// target is the same for a call that was refused and the one that the user then allowed.
func (c *Call) target() uint32 {
	if c.Kind == Plan {
		return 1
	}
	return logtext.Hash(string(c.Kind) + c.Name + cmp.Or(c.Path, c.Text))
}

// Settle records the outcome of a call, and its effects if it passed.
func (r *Recorder) Settle(c *Call, outcome Outcome) {
	if r.Drop(c); c.Key == 0 && c.Kind == "" || r.muted() {
		return
	}
	if r.withdraw(c.Shown); c.Shown != 0 {
		c.Time = r.Now
	}
	if len(r.Refusals) > 0 && outcome != Refused && outcome != Pending {
		target := c.target()
		r.Refusals = slices.DeleteFunc(r.Refusals, func(old refusal) bool {
			if old.Target == target {
				r.withdraw(old.Seq)
			}
			return old.Target == target
		})
	}
	if c.Kind != "" && (c.Kind != View || outcome != Failed) && r.emit(c.with(outcome)) && outcome == Refused {
		r.Refusals = push(r.Refusals, refusal{r.Seq, c.target()}, maxRefusals)
	}
	if outcome != Passed {
		return
	}
	for _, e := range c.Effects {
		if e.Kind != Commit {
			e.Delegated = c.Delegated
			r.emit(e)
		}
	}
	r.changeTodo(c.Todo)
}

// Refuse records that the user turned a call down, perhaps saying why.
func (r *Recorder) Refuse(c *Call, reason string) {
	r.Settle(c, Refused)
	if c.Kind == Plan {
		r.Prompt(Objection, reason, cmp.Or(strings.TrimLeft(text.FirstLine(c.Text), "# "), "plan"))
	} else if !c.Delegated {
		r.Prompt(Objection, reason, cmp.Or(c.Path, c.Text, c.Name))
	}
}

// Conclude settles a plan, a subagent or the like with the text that its result brings.
func (r *Recorder) Conclude(c *Call, outcome Outcome, text, path string) {
	if text = strings.TrimSpace(text); text != "" {
		c.Text = r.clean(withoutFrames(text), longText)
	}
	if path != "" {
		c.Path = r.clean(path, shortText)
	}
	r.Settle(c, outcome)
}

// Subagent asks for the log of the subagent with that ID to be read next.
func (r *Recorder) Subagent(id string) {
	if id = logtext.Identifier(id); id != "" && !r.inSubagent {
		r.Due = push(r.Due, id, maxCalls)
	}
}
