package transcript

import (
	"strings"
	"time"
)

const (
	userRole      = "User"
	assistantRole = "Assistant"
)

type message struct {
	Moment
	role, text string
}

// Conversation returns the prompts and replies of a log in full, as Markdown,
// without markup, thinking, tool calls or rewound turns. It is not redacted.
func Conversation(path string) (string, error) {
	log, err := openLog(path)
	if err != nil {
		return "", err
	}
	defer log.close()
	var messages []message
	c := &collector{messages: &messages}
	c.scan(log, &c.Offset, time.Time{})
	if err := c.check(log, path); err != nil {
		return "", err
	}
	var out strings.Builder
	for i, m := range messages {
		if i > 0 {
			out.WriteString("\n")
		}
		if i == 0 || m.role != messages[i-1].role {
			out.WriteString("## " + m.role + "\n\n")
		}
		out.WriteString(m.text)
		out.WriteString("\n")
	}
	return strings.ToValidUTF8(out.String(), "\uFFFD"), nil
}

func (c *collector) keepMessage(role, question, said string) {
	if c.messages == nil {
		return
	}
	if question != "" {
		said = "> " + firstLine(question) + "\n\n" + said
	}
	*c.messages = append(*c.messages, message{c.now, role, said})
}
