package transcript

import (
	"slices"
	"strings"
)

// claudeQueue follows the queue of prompts typed during a turn. In some versions
// it is their only trace, and after a crash it holds those never delivered.
func (c *collector) claudeQueue(operation value, content string) {
	said := usersWords([]string{content})
	if strings.HasPrefix(said, "/") && !strings.Contains(said, " ") {
		said = ""
	}
	switch {
	case operation.is("enqueue"):
		c.Queue = push(c.Queue, queued{Remark{c.now, c.hold(said)}, hash(strings.TrimSpace(content))}, maxQueued)
	case operation.is("popAll"):
		c.Queue = nil
	case len(c.Queue) > 0:
		i := 0
		if content != "" {
			if i = c.queuedAt(content); i < 0 {
				return
			}
		}
		q := c.Queue[i]
		c.Queue = slices.Delete(c.Queue, i, i+1)
		if operation.is("remove") && q.Text != "" {
			c.prompt(Queued, q.Text, "")
			c.Removed = push(c.Removed, q.Hash, maxQueued)
		}
	}
}

func (c *collector) queuedAt(said string) int {
	h := hash(strings.TrimSpace(said))
	return slices.IndexFunc(c.Queue, func(q queued) bool { return q.Hash == h })
}

func (c *collector) unqueue(said string) {
	if i := c.queuedAt(said); i >= 0 {
		c.Queue = slices.Delete(c.Queue, i, i+1)
	}
}

// justQueued reports whether said was already taken from the queue's own records.
func (c *collector) justQueued(said string) bool {
	i := slices.Index(c.Removed, hash(said))
	if i >= 0 {
		c.Removed = slices.Delete(c.Removed, i, i+1)
	}
	return i >= 0
}
