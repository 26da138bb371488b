package conversation

import (
	"slices"
	"strings"

	"takeover/internal/conversation/logtext"
)

// A turn is a point that the user can rewind to.
type turn struct {
	Seq          int    // of the last event before it
	Prompts      int    `json:",omitempty"`
	Parent, Self uint32 `json:",omitempty"`
	Ending       Ending `json:",omitempty"`
}

// A span is the events after one Seq and up to another, which no longer count.
type span struct {
	After, Last int
	Rewound     bool `json:",omitempty"`
}

func (r *Recorder) here() turn {
	r.leaveOpen()
	r.release()
	return turn{Seq: r.Seq, Prompts: r.Prompts, Ending: r.Ending}
}

// Turn marks the start of a turn, given the IDs of its record and the one before, if the log has
// them. If it rewinds, a turn with an earlier one's parent replaces that and all that followed.
// Turn reports false for a record that was seen before.
func (r *Recorder) Turn(parent, self string, rewinds bool) bool {
	next := turn{Parent: logtext.Hash(parent), Self: logtext.Hash(self)}
	for i, t := range slices.Backward(r.Turns) {
		if self != "" && t.Parent == next.Parent {
			if t.Self == next.Self {
				return false
			}
			if rewinds {
				r.Rewind(len(r.Turns) - i)
			}
			break
		}
	}
	r.release()
	next.Seq, next.Prompts = r.Seq, r.Prompts
	if rewinds {
		next.Seq = r.here().Seq
	}
	r.Turns = push(r.Turns, next, maxTurns)
	return true
}

// Rewind withdraws the last turns. Their commits stay, and so do their edits,
// which the user may or may not have had restored.
func (r *Recorder) Rewind(turns int) {
	if turns = min(turns, len(r.Turns)); turns <= 0 {
		return
	}
	to := r.Turns[len(r.Turns)-turns]
	r.Withdrawn = append(r.Withdrawn, span{to.Seq, r.here().Seq, true})
	r.Turns, r.Prompts = r.Turns[:len(r.Turns)-turns], to.Prompts
	r.Todo = slices.DeleteFunc(r.Todo, func(t todo) bool { return t.After > to.Seq })
	r.End(Finished)
}

// withdraw takes back one event, which a later one replaces.
func (r *Recorder) withdraw(seq int) {
	if i, found := slices.BinarySearch(r.Replaced, seq); seq > 0 && !found {
		r.Replaced = slices.Insert(r.Replaced, i, seq)
	}
}

// Slash records a command without arguments, which the client may yet answer by itself.
func (r *Recorder) Slash(line string) {
	before := r.here()
	r.Prompt(Typed, line, "")
	r.Tentative = &before
}

// Answered takes back the Slash just made, since it asked nothing of the model.
func (r *Recorder) Answered() {
	if before := r.Tentative; before != nil {
		r.Withdrawn = append(r.Withdrawn, span{After: before.Seq, Last: r.Seq})
		r.Prompts, r.Ending, r.Tentative = before.Prompts, before.Ending, nil
	}
}

// stands reports whether an event still counts, and marks the edit of a turn that was rewound.
func (s *state) stands(e *Event) bool {
	if _, replaced := slices.BinarySearch(s.Replaced, e.Seq); replaced {
		return false
	}
	for _, gone := range s.Withdrawn {
		if e.Seq <= gone.After || e.Seq > gone.Last {
			continue
		}
		if !gone.Rewound || e.Kind != Commit && (e.Kind != Edit || e.Outcome != Passed) {
			return false
		}
		e.Rewound = e.Kind == Edit
	}
	return true
}

func (s *state) standing(events []Event) []Event {
	kept := events[:0]
	for _, e := range events {
		if s.stands(&e) {
			kept = append(kept, e)
		}
	}
	return kept
}

// A queued prompt was typed during a turn. Its Text is empty if it is the client's own.
type queued struct {
	Event
	Key uint32
}

// Enqueue notes an item of the client's queue, and the user's words in it, if any.
func (r *Recorder) Enqueue(item, said string) {
	if r.muted() {
		said = ""
	}
	e := Event{Kind: Prompt, Via: Unsent, Time: r.Now, Branch: r.Branch, Text: r.clean(withoutFrames(said), longText)}
	if r.censor.erased(e) {
		e.Text = ""
	}
	r.Queue = push(r.Queue, queued{e, logtext.Hash(strings.TrimSpace(item))}, maxQueued)
}

// Dequeue removes that item or, given none, the first. It returns the user's words and the item's Hash.
func (r *Recorder) Dequeue(item string) (said string, key uint32) {
	key = logtext.Hash(strings.TrimSpace(item))
	i := slices.IndexFunc(r.Queue, func(q queued) bool { return item == "" || q.Key == key })
	if i < 0 {
		return "", 0
	}
	said, key = r.Queue[i].Text, r.Queue[i].Key
	r.Queue = slices.Delete(r.Queue, i, i+1)
	return said, key
}

// ClearQueue notes that the user took back all that was queued.
func (r *Recorder) ClearQueue() { r.Queue = nil }
