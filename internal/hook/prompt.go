package hook

import (
	"strings"

	"takeover/internal/agent/claude"
	"takeover/internal/install"
	"takeover/internal/project"
	"takeover/internal/session"
	"takeover/internal/text"
)

const (
	handoverCommand = "handover"
	takeoverCommand = "takeover"
)

func (c *call) userPromptSubmit() error {
	command, argument := c.ownCommand()
	var notSaved string
	record, err := c.update(func(r *session.Record) {
		// What is typed during a turn comes here at once, under that turn's ID.
		if c.in.PromptID != "" && c.in.PromptID == r.Turn && r.Asked != "" && r.State == session.Working {
			return
		}
		if r.Asked == session.ByCommand && command != handoverCommand {
			notSaved = project.NotSaved(r.Failure)
		}
		r.Enter(session.Working, c.now)
		if r.Prompted.IsZero() {
			r.Prompted = c.now
		}
		r.Turn, r.TurnAt, r.Asked, r.Covered = c.in.PromptID, c.now, "", false
		if command == handoverCommand {
			r.Asked = session.ByCommand
		}
	})
	c.fail(err)
	c.out.tell(notSaved)
	switch {
	case command == handoverCommand && err != nil:
		// The Stop hook learns from the record that this turn is a handover.
		c.refuse("/handover could not be saved: " + err.Error())
	case command == takeoverCommand:
		delivery, err := c.project.Pull(record, argument, c.now)
		if err != nil {
			c.refuse(err.Error())
			_, err = c.update(func(r *session.Record) { r.Enter(session.Idle, c.now) })
			return err
		}
		c.deliver(delivery)
	}
	return nil
}

// refuse keeps a prompt from the model, where answering it would only cost tokens.
func (c *call) refuse(reason string) {
	c.out.Decision, c.out.Reason = "block", "takeover: "+text.Printable(reason)
}

// ownCommand returns which of our slash commands the prompt runs, if any, and its first argument.
func (c *call) ownCommand() (command, argument string) {
	line, ok := strings.CutPrefix(strings.TrimSpace(c.in.Prompt), "/")
	if !ok {
		return "", ""
	}
	words := append(strings.Fields(text.Clip(line, 200)), "", "")
	command = strings.TrimPrefix(words[0], install.Name+":")
	if command != handoverCommand && command != takeoverCommand || !claude.CommandIsOurs(c.launchDir(), words[0]) {
		return "", ""
	}
	return command, words[1]
}
