package handoff

import (
	"fmt"
	"strings"
)

// markerLength measures the speaker's mark that begins line, such as "## User"
// or "**Claude**:". It is 0 for any other line.
func markerLength(line string) int {
	rest := strings.TrimPrefix(line, "\ufeff")
	if afterHashes := strings.TrimLeft(rest, "#"); afterHashes != rest {
		name := strings.TrimLeft(afterHashes, " \t\u3000")
		if len(rest)-len(afterHashes) > 3 || name == afterHashes {
			return 0
		}
		rest = name
	} else {
		rest = strings.TrimPrefix(rest, "**")
	}
	for _, speaker := range [...]string{"user", "assistant", "human", "claude", "ai"} {
		if len(rest) <= len(speaker) || rest[0]|0x20 != speaker[0] || !strings.EqualFold(rest[:len(speaker)], speaker) {
			continue
		}
		after := strings.TrimPrefix(rest[len(speaker):], "**")
		if strings.HasPrefix(after, ":") {
			return len(line) - len(after) + 1
		}
		if strings.HasSuffix(after, "\n") && trimBlank(after) == "" {
			return len(line)
		}
	}
	return 0
}

// messageStarts returns the offset of each message. The newline before a mark
// belongs to the message that it begins, and blank text is no message.
func messageStarts(conversation string) (starts []int) {
	offset := 0
	for line := range strings.Lines(conversation) {
		if markerLength(line) > 0 {
			starts = append(starts, max(offset-1, 0))
		} else if len(starts) == 0 && trimBlank(line) != "" {
			starts = append(starts, 0)
		}
		offset += len(line)
	}
	return starts
}

func lastMessages(conversation string, n int) string {
	starts := messageStarts(conversation)
	if len(starts) <= n {
		return conversation
	}
	return fmt.Sprintf("[... truncated to last %d messages ...]\n\n%s", n, conversation[starts[len(starts)-n]:])
}
