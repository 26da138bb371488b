package transcript

import "slices"

// A fork is a point that the user can rewind to.
type fork struct {
	Offset       int64
	Parent, Self uint64 // hashes of the ids
}

// branchOff handles a rewind: a message with the same parent as an earlier one
// replaces it and all that followed. It reports false for a record seen before.
func (c *collector) branchOff(r *record, byUser bool) bool {
	if r.parent == nil || r.uuid == nil {
		return true
	}
	parent, self := longHash(r.parent), longHash(r.uuid)
	for _, f := range slices.Backward(c.Forks) {
		if f.Parent != parent {
			continue
		}
		if f.Self == self {
			return false
		}
		if c.Linked && byUser {
			c.rewind(f.Offset)
		}
		break
	}
	c.Forks = push(c.Forks, fork{c.now.Offset, parent, self}, maxForks)
	return true
}

// rewind forgets the turns from offset on. Commits stay, and so do edits, which
// the user may or may not have had restored.
func (c *collector) rewind(offset int64) {
	c.Prompts = before(c.Prompts, offset)
	c.Remarks = before(c.Remarks, offset)
	c.Tasks = before(c.Tasks, offset)
	c.Viewed = before(c.Viewed, offset)
	c.Commands = before(c.Commands, offset)
	c.Actions = before(c.Actions, offset)
	c.Refusals = before(c.Refusals, offset)
	c.Jobs = before(c.Jobs, offset)
	c.Forks = slices.DeleteFunc(c.Forks, func(f fork) bool { return f.Offset >= offset })
	if c.messages != nil {
		*c.messages = before(*c.messages, offset)
	}
	if c.Plan.Offset >= offset {
		c.Plan = Plan{}
	}
	for i := range c.Edited {
		c.Edited[i].Rewound = c.Edited[i].Rewound || c.Edited[i].First >= offset
	}
	if n := len(c.Prompts); len(c.Remarks) == 0 && n > 0 && c.Prompts[n-1].Reply != "" {
		c.Remarks = []Remark{{c.Prompts[n-1].Moment, c.Prompts[n-1].Reply}}
	}
	c.Ending, c.Error = Finished, ""
}

func (m Moment) offset() int64 { return m.Offset }

func before[T interface{ offset() int64 }](facts []T, offset int64) []T {
	return slices.DeleteFunc(facts, func(fact T) bool { return fact.offset() >= offset })
}
