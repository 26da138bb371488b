package slack

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"takeover/internal/supervisor/control"
	"takeover/internal/text"
	"takeover/internal/workspace"
)

const help = "`!status` says what Claude is doing.\n" +
	"`!screen` shows the terminal.\n" +
	"`!restart` restarts Claude Code into the same conversation, if it is idle.\n" +
	"`!restart force` does so even if it is busy, and stops all that it started.\n" +
	"`!restart fresh` starts a new conversation, with a handover from this one.\n" +
	"`!handover` has Claude write a handover.\n" +
	"Any other message goes to Claude, and the answer comes to its thread."

func (b *Bridge) dispatch(m incoming) {
	words := strings.Fields(strings.ToLower(m.text))
	switch command := strings.Join(words, " "); {
	case command == "!help":
		b.say(m.thread, help)
	case command == "!status":
		b.say(m.thread, b.status())
	case command == "!screen":
		b.showScreen(m.thread)
	case command == "!handover":
		m.text, m.command = "/handover", true
		b.enqueue(m)
	case len(words) > 0 && words[0] == "!restart":
		go b.restart(m.thread, words[1:])
	default:
		b.enqueue(m)
	}
}

func (b *Bridge) showScreen(thread place) {
	// Redaction comes first, so that it sees the text without the code block's changes.
	b.say(thread, codeBlock(cmp.Or(conceal(b.settings, b.launch.Screen()), "(the screen is empty)")))
}

func (b *Bridge) restart(thread place, options []string) {
	var how control.Restart
	for _, option := range options {
		switch strings.TrimLeft(option, "-—") { // phones turn -- into a dash
		case "force":
			how.Force = true
		case "fresh":
			how.Fresh = true
		default:
			b.say(thread, "Nothing was done. Use `!restart`, `!restart force` or `!restart fresh`.")
			return
		}
	}
	if outcome, err := b.launch.Restart(how); err != nil {
		b.say(thread, fmt.Sprintf("Could not restart: %v.", err), screenButton())
	} else {
		b.say(thread, fmt.Sprintf("Claude %s.", outcome))
	}
}

func (b *Bridge) status() string {
	status := b.launch.Status()
	lines := []string{fmt.Sprintf("Claude is %s in `%s`.", status.State, status.Dir)}
	if status.SessionID == "" {
		return lines[0] + "\nNo hook has reported a conversation yet."
	}
	lines = append(lines, fmt.Sprintf("Conversation: `%s`", status.SessionID))
	home, _ := workspace.OpenHome(os.Getenv, time.Now()) // a mistake in the settings is the hooks' to tell
	if state, ok := home.Sessions.Load(status.SessionID); ok {
		known := home.Status(state)
		if known.Branch != "" {
			lines = append(lines, fmt.Sprintf("Branch: `%s`", known.Branch))
		}
		lines = append(lines, "Last change: "+text.Age(known.Since, home.Now))
		if state.Failure() != "" {
			lines = append(lines, fmt.Sprintf("The last request failed: `%s`", state.Failure()))
		}
		if known.Tokens > 0 {
			lines = append(lines, fmt.Sprintf("Context: %d tokens, %d%% of the way to compaction", known.Tokens, known.Percent))
		}
	}
	return strings.Join(lines, "\n")
}
