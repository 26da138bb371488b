package handoff

import (
	"strings"
	"testing"
)

func TestMessageCount(t *testing.T) {
	for text, want := range map[string]int{
		"pre\nUser: a\nAI: b":               3,
		"**User:** a\n**Claude**: b":        2,
		"## User\r\na\r\n## Assistant\r\nb": 2,
		"\ufeff## User\na\n## AI\nb":        2,
		"\n\n## User\na":                    1,
		"x\nuser\ny":                        2,
		"### human\nx\n#### User\ny":        1,
		"x\n## User":                        1,
		"x\n User: y":                       1,
		"a\n##User\nb":                      1,
		"a\nUsername: b\nAim\n":             1,
	} {
		equal(t, text, len(Messages(text)), want)
	}
	equal(t, "last message", lastMessages("User: a\nAI: b\n", 1), "[... truncated to last 1 messages ...]\n\n\nAI: b\n")
	equal(t, "all messages", lastMessages("User: a\nAI: b\n", 2), "User: a\nAI: b\n")
}

func TestALineOfCodeBeginsNoMessage(t *testing.T) {
	for name, reply := range map[string]string{
		"backticks":          "## AI\n```yaml\nuser: postgres\nai:\n```\n",
		"tildes":             "## AI\n~~~\n```\n## User\n~~~\n",
		"a longer fence":     "## AI\n````md\n```\nUser: x\n```\n## User\n````\n",
		"CRLF":               "## AI\r\n```\r\nuser: x\r\n```\r\n",
		"on the mark's line": "**AI:** ```yaml\nuser: x\n```\n",
		"in a list":          "## AI\n1. ```yaml\nuser: x\n   ```\n",
		"a span is no fence": "## AI\n```ls``` lists\n",
		"never closed":       "## AI\n```yaml\nuser: x\n# User\n",
	} {
		var speakers []string
		for _, message := range Messages("## User\nShow it\n" + reply + "## Human\nThanks") {
			speakers = append(speakers, message.Speaker)
		}
		equal(t, name, speakers, []string{"User", "AI", "Human"})
	}
}

func TestMessagesLoseTheirMarks(t *testing.T) {
	equal(t, "messages", Messages("Notes\n\n**User:** **Why**?\n## Assistant\r\n\r\n    code\r\n\n## AI\nhuman: ok"), []Message{
		{"", false, "Notes"}, {"User", true, "**Why**?"}, {"Assistant", false, "    code"}, {"AI", false, ""}, {"human", true, "ok"},
	})
}

func FuzzMessagesKeepEveryWord(f *testing.F) {
	f.Add("word\n## User\n```\nAI: word\n```\n**AI:** word\n~~~\n## User\nword")
	f.Fuzz(func(t *testing.T, conversation string) {
		words := 0
		for _, message := range Messages(conversation) {
			words += strings.Count(message.Text, "word")
		}
		equal(t, "words", words, strings.Count(conversation, "word"))
	})
}
