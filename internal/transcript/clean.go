package transcript

import (
	"strings"
	"unicode/utf8"

	"takeover/internal/redact"
	"takeover/internal/text"
)

// gap stands where the middle of a text was left out.
const gap = "\n[…]\n"

// clean redacts all kept text, then shortens it. It runs once, at the end,
// because nearly all that a long log says is superseded before then.
func (c *collector) clean() {
	if c.cleaned {
		return
	}
	c.cleaned = true
	c.cleanEach(lineText, &c.SessionID, &c.Branch, &c.Title, &c.Error, &c.Plan.Path)
	c.cleanEach(shortText, &c.Cwd)
	c.cleanEach(articleText, &c.Inherited, &c.Summary, &c.Plan.Text)
	c.cleanTalk()
	for i := range c.Tasks {
		c.cleanEach(lineText, &c.Tasks[i].ID, &c.Tasks[i].Subject, &c.Tasks[i].Detail, &c.Tasks[i].Status)
	}
	for _, files := range [][]File{c.Edited, c.Viewed} {
		for i := range files {
			c.cleanEach(shortText, &files[i].Path)
		}
	}
	c.editedIndex = nil
	for i := range c.Commands {
		command := &c.Commands[i]
		c.cleanEach(shortText, &command.Text)
		command.Output = tellingLines(c.redact(command.Output), command.Outcome)
	}
	for i := range c.Commits {
		c.cleanEach(lineText, &c.Commits[i].Subject)
	}
	for i := range c.Links {
		c.cleanEach(lineText, &c.Links[i].Text)
	}
	for _, actions := range [][]Action{c.Actions, c.Refusals} {
		for i := range actions {
			c.cleanEach(shortText, &actions[i].Target)
		}
	}
	for i := range c.Jobs {
		c.cleanEach(shortText, &c.Jobs[i].Name, &c.Jobs[i].Report)
	}
	for i := range c.Calls {
		c.cleanCall(&c.Calls[i])
	}
}

func (c *collector) cleanTalk() {
	for i := range c.Prompts {
		prompt, limit := &c.Prompts[i], shortText
		if i < firstPrompts || i >= len(c.Prompts)-recentPrompts {
			limit = longText
		}
		c.cleanEach(limit, &prompt.Text)
		c.cleanEach(shortText, &prompt.Question, &prompt.Reply)
	}
	for i := range c.Remarks {
		c.cleanEach(longText, &c.Remarks[i].Text)
	}
	for i := range c.Queue {
		c.cleanEach(longText, &c.Queue[i].Text)
	}
}

func (c *collector) cleanCall(call *call) {
	c.cleanEach(shortText, &call.Target)
	c.cleanEach(articleText, &call.Plan)
	c.cleanEach(longText, &call.Output)
	for i := range call.Files {
		c.cleanEach(shortText, &call.Files[i].Path)
	}
	for i := range call.Tasks {
		c.cleanEach(lineText, &call.Tasks[i].ID, &call.Tasks[i].Subject, &call.Tasks[i].Detail, &call.Tasks[i].Status)
	}
}

func (c *collector) cleanEach(limit int, texts ...*string) {
	for _, s := range texts {
		*s = shorten(c.redact(*s), limit)
	}
}

// redact drops colour codes first, since one could split a secret. A secret
// that is kept in two places counts once.
func (c *collector) redact(s string) string {
	if s == "" {
		return s
	}
	clean, count := redact.Text(text.Printable(strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")))
	if count > 0 && !c.counted[hash(s)] {
		if c.counted == nil || len(c.counted) > maxEdited {
			c.counted = map[uint32]bool{}
		}
		c.counted[hash(s)] = true
		c.Secrets += count
	}
	return clean
}

// hold bounds text that is kept for clean. See heldText.
func (c *collector) hold(s string) string {
	if len(s) <= heldText {
		return s
	}
	head, tail := c.redact(s[:heldText/2]), c.redact(s[len(s)-heldText/2:])
	return prefix(head, len(head)-cutMargin) + gap + suffix(tail, len(tail)-cutMargin)
}

// holdTo is hold for facts that are kept by the hundred, and will be cut to limit.
func (c *collector) holdTo(s string, limit int) string {
	if len(s) <= 2*limit {
		return s
	}
	return shorten(c.redact(c.hold(s)), limit)
}

// shorten keeps both ends of redacted text, in at most limit bytes.
func shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	room := limit - len(gap)
	return prefix(s, room*2/3) + gap + suffix(s, room/3)
}

// prefix returns the whole characters within the first n bytes.
func prefix(s string, n int) string {
	n = max(0, min(n, len(s)))
	for n > 0 && n < len(s) && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// suffix returns the whole characters within the last n bytes.
func suffix(s string, n int) string {
	start := len(s) - max(0, min(n, len(s)))
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return s[start:]
}
