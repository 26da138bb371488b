package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

// Codex writes each message twice: for the model, and for the screen.
const (
	itemForm = iota + 1
	eventForm
)

// opening is how many bytes of a text tell what kind it is.
const opening = 400

// A logReader reads a rollout.
type logReader struct {
	Echo      uint32 // the last message, which the log may repeat in another form
	EchoForm  int
	Goal      uint32
	Exhausted bool     // a usage limit is reported as reached
	Itemised  bool     // each command that a script runs is logged
	Patching  bool     // the open call names the files that it changes
	Told      []uint32 `json:",omitempty"` // the last calls and reports, which the log may repeat too
}

// A payload is an object within a line. Looking into the line each time spares a pass over what is not needed.
type payload struct{ line, path string }

func (p payload) get(key string) gjson.Result { return gjson.Get(p.line, p.path+key) }
func (p payload) str(key string) string       { return p.get(key).Str }

// start returns about the first n bytes of a text, if it comes early in the line.
func (p payload) start(key string, n int) string {
	return logtext.Content(gjson.Get(logtext.Head(p.line, opening+n), p.path+key))
}

func (l *logReader) Line(r *conversation.Recorder, line string) conversation.Line {
	if line[len(line)-1] != '}' {
		return conversation.Stray
	}
	kind, p := gjson.Get(line, "type").Str, payload{line, "payload."}
	r.At(gjson.Get(line, "timestamp").Str)
	switch kind {
	case "session_meta":
		l.session(r, p)
	case "turn_context", "world_state":
	case "response_item":
		if !l.item(r, p) {
			return conversation.Strange
		}
	case "event_msg":
		l.event(r, p)
	case "compacted":
		summary := p.str("message")
		if strings.HasPrefix(summary, "Another language model") {
			summary = text.After(summary, "\n")
		}
		r.Summary(summary)
	default:
		return l.bare(r, payload{line: line})
	}
	return conversation.Known
}

// bare reads a line from before September 2025, when items had no envelope and the first line no type.
func (l *logReader) bare(r *conversation.Recorder, p payload) conversation.Line {
	switch {
	case p.get("payload").IsObject() && p.get("timestamp").Exists():
		return conversation.Strange
	case p.str("id") != "" && p.get("instructions").Exists() && p.get("timestamp").Exists():
		l.session(r, p)
	case !p.get("record_type").Exists() && !l.item(r, p):
		return conversation.Stray
	}
	return conversation.Known
}

// session keeps the first header, since a fork repeats its parent's.
func (l *logReader) session(r *conversation.Recorder, meta payload) {
	if r.ID == "" {
		r.Identify(meta.str("id"), meta.str("cwd"), meta.str("cli_version"))
		r.OnBranch(meta.str("git.branch"))
		r.Unattended = isHeadless(meta)
	}
}

func isHeadless(meta payload) bool {
	return meta.str("originator") == "codex_exec" || meta.str("source") == "exec" || meta.get("source.subagent").Exists()
}

// item reports whether it understood a part of what the model is sent.
func (l *logReader) item(r *conversation.Recorder, item payload) bool {
	switch item.str("type") {
	case "message":
		role := item.str("role")
		switch role {
		case "assistant":
			l.reply(r, logtext.Content(item.get("content")), item.str("phase"), itemForm)
		case "user":
			l.prompt(r, logtext.Texts(item.get("content")), itemForm)
		}
		return role != ""
	case "function_call", "custom_tool_call", "local_shell_call":
		l.call(r, item)
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		l.result(r, item)
	case "web_search_call":
		r.Add(conversation.Event{Kind: conversation.Tool, Name: "web_search", Text: cmp.Or(item.str("action.query"), item.str("action.url"))})
	case "reasoning", "ghost_snapshot", "additional_tools", "tool_search_call", "tool_search_output":
	default:
		return false
	}
	return true
}

func (l *logReader) prompt(r *conversation.Recorder, texts []string, form int) {
	for i, s := range texts {
		switch request := text.After(s, "## My request for Codex:"); {
		case request != "":
			texts[i] = request
		case strings.HasPrefix(s, "<environment_context>"):
			r.Identify("", cmp.Or(logtext.Element(s, "cwd"), text.FirstLine(text.After(s, "Current working directory: "))), "")
		case strings.HasPrefix(s, "<hook_prompt"):
			r.Nudged()
		case strings.HasPrefix(s, "<subagent_notification>"):
			l.reported(r, gjson.Get(logtext.Element(s, "subagent_notification"), "status"))
		case form == itemForm && text.HasAnyPrefix(s, "# AGENTS.md instructions", "<image", "</image>", "Warning: apply_patch", "Warning: The maximum", "Another language model"):
			texts[i] = ""
		}
	}
	if said := logtext.UsersWords(texts...); said != "" && !l.echoed(said, form) {
		r.Turn("", "", true)
		r.Prompt(conversation.Typed, said, "")
	}
}

func (l *logReader) reply(r *conversation.Recorder, said, phase string, form int) {
	if said = logtext.WithoutElement(said, "oai-mem-citation"); l.echoed(said, form) {
		said = ""
	}
	if plan := logtext.Element(said, "proposed_plan"); plan != "" {
		r.Add(conversation.Event{Kind: conversation.Plan, Text: plan, Outcome: conversation.Pending})
		said = strings.TrimSpace(logtext.WithoutElement(said, "proposed_plan") + "\nProposed plan:\n" + plan)
	}
	r.Reply(said, phase != "commentary")
}

// echoed reports whether said only repeats the last message, in another form of record.
func (l *logReader) echoed(said string, form int) bool {
	said = strings.TrimSpace(said)
	sum := logtext.Hash(text.Prefix(said, opening/4))
	if sum == l.Echo && form != l.EchoForm {
		l.Echo = 0
		return true
	}
	l.Echo, l.EchoForm = sum, form
	return false
}

func (l *logReader) event(r *conversation.Recorder, event payload) {
	switch event.str("type") {
	case "user_message":
		l.prompt(r, []string{event.str("message")}, eventForm)
	case "agent_message":
		l.reply(r, event.str("message"), event.str("phase"), eventForm)
	case "item_completed":
		l.completed(r, payload{event.line, event.path + "item."})
	case "patch_apply_end":
		if !l.Patching && event.get("success").Bool() {
			l.changes(r, event, event.str("call_id"))
		}
	case "exec_command_end":
		l.executed(r, event, event.str("call_id"))
	case "token_count":
		if limits := event.get("rate_limits"); limits.IsObject() {
			l.Exhausted = isExhausted(limits)
		}
	case "task_complete", "turn_complete":
		l.turnEnded(r, event)
	case "error":
		r.Stop(failure(event), event.str("message"))
	case "turn_aborted":
		r.Stop(conversation.Interrupted, "")
	case "thread_rolled_back":
		r.Rewind(int(event.get("num_turns").Int()))
	case "thread_name_updated":
		r.Entitle(event.str("thread_name"), true)
	case "thread_goal_updated":
		if goal := event.str("goal.objective"); goal != "" && logtext.Hash(goal) != l.Goal {
			l.Goal = logtext.Hash(goal)
			r.Prompt(conversation.Goal, goal, "")
		}
	}
}

// completed reads the events that replaced the separate ones in 2026.
func (l *logReader) completed(r *conversation.Recorder, item payload) {
	switch item.str("type") {
	case "UserMessage":
		l.prompt(r, logtext.Texts(item.get("content")), eventForm)
	case "AgentMessage":
		l.reply(r, logtext.Content(item.get("content")), item.str("phase"), eventForm)
	case "CommandExecution":
		l.executed(r, item, item.str("id"))
	case "FileChange":
		if !l.Patching && item.str("status") == "completed" {
			l.changes(r, item, item.str("id"))
		}
	}
}

func isExhausted(limits gjson.Result) bool {
	return limits.Get("primary.used_percent").Num >= 100 || limits.Get("secondary.used_percent").Num >= 100 || limits.Get("rate_limit_reached_type").Str != ""
}

func failure(problem payload) conversation.Ending {
	return conversation.Failure(problem.get("codex_error_info").Raw, problem.str("message"))
}

// turnEnded tells a finished turn from a failed one. Most versions log no
// error: a turn that hits the usage limit just ends without an answer.
func (l *logReader) turnEnded(r *conversation.Recorder, event payload) {
	switch problem := (payload{event.line, event.path + "error."}); {
	case problem.str("message") != "":
		if r.Ending != failure(problem) {
			r.Stop(failure(problem), problem.str("message"))
		}
	case r.Ending != conversation.MidTurn:
	case event.str("last_agent_message") != "" && !l.Exhausted:
		r.End(conversation.Finished)
	case l.Exhausted:
		r.Stop(conversation.Limited, "usage limit reached")
	}
}
