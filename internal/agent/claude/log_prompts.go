package claude

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

// What Claude Code writes in the user's name.
const (
	interruption   = "[Request interrupted by user"
	taskNotice     = "<task-notification>"
	stopFeedback   = "Stop hook feedback"
	summaryOpening = "This session is being continued from a previous conversation"
	planOpening    = "Implement the following plan:"
	footerOpening  = "If you need specific details from before"
)

const maxRemembered = 20 // early results, and prompts taken from the queue

func (l *logReader) user(r *conversation.Recorder, rec *logRecord, texts []string) {
	raw := strings.TrimSpace(strings.Join(texts, "\n\n"))
	fromChannel := isFromChannel(rec.origin, raw)
	switch {
	case rec.summary || strings.HasPrefix(raw, summaryOpening):
		r.Summary(summaryIn(raw))
	case strings.HasPrefix(raw, interruption):
		if r.Ending != conversation.Declined {
			r.Stop(conversation.Interrupted, "")
		}
	case strings.HasPrefix(raw, stopFeedback):
		r.Nudged()
	case strings.HasPrefix(raw, taskNotice):
		l.turn(r, rec, false)
		l.notified(r, raw)
		r.End(conversation.MidTurn)
	case !l.turn(r, rec, !rec.meta && !byMachine(rec.origin)):
	case fromChannel:
		r.Dequeue(raw)
		r.Prompt(conversation.Channel, channelWords(raw), "")
	case rec.meta, byMachine(rec.origin) && !strings.HasPrefix(raw, planOpening):
	case text.HasAnyPrefix(raw, "<command-name>", "<command-message>"):
		l.slashCommand(r, raw)
	case strings.HasPrefix(raw, "<local-command-std"):
		r.Answered()
	case strings.HasPrefix(raw, "<bash-input>"):
		// The log does not say how it went.
		c := r.Shell(logtext.Element(raw, "bash-input"), rec.cwd)
		r.Add(conversation.Event{Kind: conversation.Command, Text: c.Text, Role: c.Role, Outcome: conversation.Pending})
	default:
		l.prompt(r, rec, raw, usersWords(texts...))
	}
}

func (l *logReader) turn(r *conversation.Recorder, rec *logRecord, byUser bool) bool {
	return !rec.parent.Exists() || rec.uuid == "" || r.Turn(rec.parent.Str, rec.uuid, byUser && l.Linked)
}

func (l *logReader) prompt(r *conversation.Recorder, rec *logRecord, raw, said string) {
	if said == "" {
		return
	}
	r.Dequeue(raw)
	l.Attended = l.Attended || !r.Unattended && rec.entrypoint != ""
	plan, isPlan := strings.CutPrefix(said, planOpening)
	if !isPlan {
		r.Prompt(conversation.Typed, said, "")
		return
	}
	plan, _, _ = strings.Cut(plan, footerOpening)
	r.Prompt(conversation.Typed, planOpening+plan, "")
	r.Add(conversation.Event{Kind: conversation.Plan, Text: strings.TrimSpace(plan)})
}

// usersWords also knows what is sent in the user's name with no element around it.
// The records of the queue, and those of some versions, do not give its origin.
func usersWords(texts ...string) string {
	return logtext.UsersWords(slices.DeleteFunc(texts, func(s string) bool {
		return text.HasAnyPrefix(strings.TrimSpace(s), taskNotice, "Base directory for this skill", "Caveat: The messages below",
			"Another Claude session sent a message:\n", "[Cross-session idle notice]", "Your claude.ai usage limit has reset.")
	})...)
}

func byMachine(origin gjson.Result) bool {
	switch origin.Get("kind").Str {
	case "task-notification", "auto-continuation", "coordinator", "observer-activity", "peer", "plugin":
		return true
	}
	return false
}

func isFromChannel(origin gjson.Result, raw string) bool {
	return origin.Get("kind").Str == "channel" || strings.HasPrefix(raw, "<channel source=")
}

// channelWords returns the messages that a chat channel relayed.
func channelWords(raw string) string {
	var said []string
	for rest := text.After(raw, "<channel "); rest != ""; rest = text.After(rest, "<channel ") {
		var message string
		message, rest, _ = strings.Cut(text.After(rest, ">"), "</channel>")
		said = append(said, strings.TrimSpace(message))
	}
	if said == nil {
		return usersWords(raw)
	}
	return strings.Join(said, "\n\n")
}

func (l *logReader) slashCommand(r *conversation.Recorder, raw string) {
	name, args := strings.TrimPrefix(logtext.Element(raw, "command-name"), "/"), logtext.Element(raw, "command-args")
	line := strings.TrimSpace("/" + name + " " + args)
	r.Dequeue(line)
	switch {
	case name == "goal":
		if !slices.Contains([]string{"clear", "stop", "off", "reset", "none", "cancel"}, args) {
			r.Prompt(conversation.Goal, args, "")
		}
	case name == "" || isClientCommand(name):
	case args == "":
		r.Slash(line)
	default:
		r.Prompt(conversation.Typed, line, "")
	}
}

// isClientCommand knows the slash commands that steer Claude Code and ask nothing
// of the model. Others are found out by the client's answering them.
func isClientCommand(name string) bool {
	switch name {
	case "add-dir", "agents", "branch", "btw", "bug", "clear", "color", "compact", "config", "context", "copy", "cost",
		"doctor", "effort", "exit", "export", "fast", "feedback", "fork", "help", "hooks", "ide", "login", "logout", "mcp",
		"memory", "model", "output-style", "permissions", "plugin", "plugins", "quit", "reload-plugins", "rename", "resume",
		"rewind", "sandbox", "skills", "stats", "status", "tasks", "theme", "usage", "vim":
		return true
	}
	return false
}

func (l *logReader) attachment(r *conversation.Recorder, rec *logRecord) {
	switch a := rec.attachment; {
	case r.Delegated:
	case isNudge(a):
		r.Nudged()
	case a.Get("type").Str == "queued_command":
		raw := strings.TrimSpace(logtext.Content(a.Get("prompt")))
		if raw != "" {
			r.Dequeue(raw)
		}
		switch {
		case l.taken(raw):
		case strings.HasPrefix(raw, taskNotice):
			l.notified(r, raw)
		case isFromChannel(a.Get("origin"), raw):
			r.Prompt(conversation.Channel, channelWords(raw), "")
		case !byMachine(a.Get("origin")) && !a.Get("isMeta").Bool():
			r.Prompt(conversation.Queued, queuedWords(raw), "")
		}
	}
}

func isNudge(attachment gjson.Result) bool {
	return attachment.Get("type").Str == "hook_additional_context" && attachment.Get("hookEvent").Str == "Stop"
}

// queuedWords returns the user's words in an item of the queue, which also holds the client's own notes.
func queuedWords(item string) string {
	said := usersWords(item)
	name, args, _ := strings.Cut(said, " ")
	if strings.HasPrefix(name, "/") && (args == "" || isClientCommand(name[1:])) || strings.HasPrefix(said, "{") && gjson.Get(said, "task_id").Exists() {
		return ""
	}
	return said
}

// queue follows the prompts typed during a turn. In some versions the queue's
// records are their only trace, and after a crash it holds those never delivered.
func (l *logReader) queue(r *conversation.Recorder, operation, item string) {
	switch {
	case r.Delegated:
	case operation == "enqueue" && strings.HasPrefix(item, "<channel source="):
		r.Enqueue(item, "") // it is logged again, with its origin, when it is delivered
	case operation == "enqueue":
		r.Enqueue(item, queuedWords(item))
	case operation == "popAll":
		r.ClearQueue()
	default:
		if said, key := r.Dequeue(item); operation == "remove" && said != "" {
			r.Prompt(conversation.Queued, said, "")
			l.Taken = append(l.Taken[max(0, len(l.Taken)-maxRemembered):], key)
		}
	}
}

// summaryIn cuts the client's own words from around a compaction summary.
func summaryIn(raw string) string {
	summary := logtext.WithoutElement(raw, "system-reminder")
	if _, rest, found := strings.Cut(summary, "\nSummary:"); found {
		summary = rest
	} else if strings.HasPrefix(summary, summaryOpening) {
		summary = text.After(summary, "\n")
	}
	for _, footer := range []string{footerOpening, "Please continue the conversation from", "Continue the conversation from"} {
		summary, _, _ = strings.Cut(summary, "\n"+footer)
	}
	return summary
}
