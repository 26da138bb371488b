package handoff

import (
	"fmt"
	"strings"

	"takeover/internal/text"
)

// Message is one speaker's turn in a conversation.
type Message struct {
	Speaker string `json:"speaker"` // as written, such as "User"; empty for text before the first speaker
	Person  bool   `json:"person"`  // the speaker is the user, not a model
	Text    string `json:"text"`    // Markdown, without the speaker's mark and the blank lines around it
}

// Messages splits a conversation at its speakers' marks, such as "## User" or
// "**Claude**:". A line inside a code block is no mark.
func Messages(conversation string) []Message {
	starts := append(messageStarts(conversation), len(conversation))
	messages := make([]Message, len(starts)-1)
	for i := range messages {
		whole := strings.TrimPrefix(conversation[starts[i]:starts[i+1]], "\n")
		firstLine, _, _ := strings.Cut(whole, "\n")
		if starts[i+1] < len(conversation) || len(firstLine) < len(whole) {
			firstLine += "\n"
		}
		speaker, length := speakerMark(firstLine)
		body := whole[min(length, len(whole)):]
		messages[i] = Message{
			Speaker: speaker,
			Person:  strings.EqualFold(speaker, "user") || strings.EqualFold(speaker, "human"),
			Text:    strings.TrimRight(strings.TrimLeft(body, "\r\n"), " \t\r\n"),
		}
	}
	return messages
}

// speakerMark returns the name in the mark that begins line, and the mark's length. Any other line has neither.
func speakerMark(line string) (speaker string, length int) {
	rest := strings.TrimPrefix(line, "\ufeff")
	if afterHashes := strings.TrimLeft(rest, "#"); afterHashes != rest {
		name := strings.TrimLeft(afterHashes, " \t\u3000")
		if len(rest)-len(afterHashes) > 3 || name == afterHashes {
			return "", 0
		}
		rest = name
	} else {
		rest = strings.TrimPrefix(rest, "**")
	}
	for _, name := range [...]string{"user", "assistant", "human", "claude", "ai"} {
		if len(rest) <= len(name) || rest[0]|0x20 != name[0] || !strings.EqualFold(rest[:len(name)], name) {
			continue
		}
		after := strings.TrimPrefix(rest[len(name):], "**")
		if said, found := strings.CutPrefix(after, ":"); found {
			if strings.HasPrefix(line[:len(line)-len(after)], "**") && len(after) == len(rest)-len(name) {
				said = strings.TrimPrefix(said, "**") // **User:**
			}
			return rest[:len(name)], len(line) - len(strings.TrimLeft(said, " \t"))
		}
		if strings.HasSuffix(after, "\n") && trimBlank(after) == "" {
			return rest[:len(name)], len(line)
		}
	}
	return "", 0
}

// messageStarts returns the offset of each message. The newline before a mark
// belongs to the message that it begins, and blank text is no message.
func messageStarts(conversation string) (starts []int) {
	var (
		fence  text.Fence
		offset int
		// A reply that was cut off may leave its code block open for good. Marks
		// that are headings or bold then count after all, since code has few of those.
		ifNeverClosed []int
	)
	for line := range strings.Lines(conversation) {
		_, length := speakerMark(line)
		switch start := max(offset-1, 0); {
		case fence.Open() != "":
			if length > 0 && (strings.HasPrefix(line, "##") || strings.HasPrefix(line, "**")) {
				ifNeverClosed = append(ifNeverClosed, start)
			}
			length = 0
		case length > 0:
			starts = append(starts, start)
		case len(starts) == 0 && trimBlank(line) != "":
			starts = append(starts, 0)
		}
		if fence.Read(line[length:]); fence.Open() == "" {
			ifNeverClosed = nil
		}
		offset += len(line)
	}
	return append(starts, ifNeverClosed...)
}

func lastMessages(conversation string, n int) string {
	starts := messageStarts(conversation)
	if len(starts) <= n {
		return conversation
	}
	return fmt.Sprintf("[... truncated to last %d messages ...]\n\n%s", n, conversation[starts[len(starts)-n]:])
}
