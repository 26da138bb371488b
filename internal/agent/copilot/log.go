package copilot

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

// A logReader reads a conversation's events.jsonl.
type logReader struct{}

// A logEvent is one line of that.
type logEvent string

func (e logEvent) kind() string                { return gjson.Get(string(e), "type").Str }
func (e logEvent) timestamp() string           { return gjson.Get(string(e), "timestamp").Str }
func (e logEvent) get(key string) gjson.Result { return gjson.Get(string(e), "data."+key) }
func (e logEvent) str(key string) string       { return e.get(key).Str }

// delegated reports whether a subagent made the event.
func (e logEvent) delegated() bool {
	return e.str("parentToolCallId") != "" || gjson.Get(string(e), "agentId").Str != ""
}

func (e logEvent) failure() conversation.Ending {
	return conversation.Failure(e.str("errorType"), e.str("message"))
}

func (l *logReader) Line(r *conversation.Recorder, line string) conversation.Line {
	e := logEvent(line)
	kind := e.kind()
	switch group, _, dotted := strings.Cut(kind, "."); {
	case line[len(line)-1] != '}' || !dotted && kind != "abort":
		return conversation.Stray
	case group == "model" || group == "hook" || group == "system":
		return conversation.Known
	case e.timestamp() == "":
		return conversation.Stray
	}
	r.At(e.timestamp())
	r.Delegated = e.delegated()
	switch kind {
	case "session.start", "session.resume":
		r.Identify(e.str("sessionId"), e.str("context.cwd"), e.str("copilotVersion"))
		r.OnBranch(e.str("context.branch"))
	case "session.context_changed":
		r.OnBranch(e.str("branch"))
	case "session.title_changed":
		r.Entitle(e.str("title"), false)
	case "user.message":
		if !e.get("content").Exists() {
			return conversation.Strange
		}
		prompt(r, e)
	case "assistant.message":
		r.Reply(e.str("content"), !e.get("toolRequests.0").Exists())
	case "tool.execution_start":
		call(r, e)
	case "tool.execution_complete":
		result(r, e)
	case "session.compaction_complete":
		if summary := e.str("summaryContent"); summary != "" {
			r.Summary(summary)
		}
	case "session.error":
		r.Stop(e.failure(), e.str("message"))
	case "abort":
		r.Stop(conversation.Interrupted, "")
	}
	return conversation.Known
}

func prompt(r *conversation.Recorder, e logEvent) {
	// A source names the skill, agent or hook that spoke in the user's name.
	if source := e.str("source"); source != "" && source != "user" {
		r.Nudged()
		return
	}
	via := conversation.Typed
	if e.str("delivery") == "steering" {
		via = conversation.Queued
	}
	r.Prompt(via, logtext.UsersWords(e.str("content")), "")
}

func call(r *conversation.Recorder, e logEvent) {
	var c conversation.Call
	tool, args := e.str("toolName"), e.get("arguments")
	arg := func(name string) string { return args.Get(name).Str }
	path := conversation.Resolve(r.Folder, arg("path"))
	switch tool {
	case "bash", "powershell":
		c = r.Shell(arg("command"), "")
	case "read_bash", "write_bash", "read_powershell":
		if running := r.Running(arg("shellId")); running != nil {
			running.Poll = logtext.Hash(e.str("toolCallId"))
		}
		return
	case "edit", "str_replace":
		c.Kind, c.Path = conversation.Edit, path
	case "create":
		c.Kind, c.Path, c.Change = conversation.Edit, path, conversation.Created
	case "apply_patch":
		c = conversation.Patch(cmp.Or(args.Str, arg("input"), arg("patch")), r.Folder)
	case "view":
		c.Kind, c.Path = conversation.View, path
	case "task":
		c.Kind, c.Name = conversation.Report, arg("description")
	case "ask_user":
		c.Kind, c.Name, c.Text = conversation.Tool, tool, cmp.Or(arg("question"), arg("message"))
	case "exit_plan_mode":
		c.Kind, c.Text = conversation.Plan, arg("summary")
	case "sql":
		c.Todo = todoChange(arg("query"))
	case "report_intent":
	default:
		c.Kind, c.Name, c.Text = conversation.Tool, tool, cmp.Or(arg("pattern"), arg("skill"), arg("url"), arg("query"))
	}
	c.Tool = tool
	r.Begin(e.str("toolCallId"), c)
}

func result(r *conversation.Recorder, e logEvent) {
	c := r.Open(e.str("toolCallId"))
	if c == nil {
		return
	}
	switch code := e.str("error.code"); {
	case code == "rejected" || code == "denied":
		r.Refuse(c, text.After(e.str("error.message"), "feedback: "))
	case !e.get("success").Bool():
		r.Settle(c, conversation.Failed)
	case c.Kind == conversation.Command:
		exited(r, e, c)
	case c.Kind == conversation.Report:
		r.Conclude(c, conversation.Passed, e.str("result.content"), "")
	case c.Tool == "ask_user":
		r.Drop(c)
		answer := e.str("result.content")
		r.Prompt(conversation.Answer, cmp.Or(text.After(answer, "User selected: "), text.After(answer, "User responded: "), answer), c.Text)
	default:
		r.Settle(c, conversation.Passed)
	}
}

// exited reads the status, which older versions give only in the note that ends the output.
func exited(r *conversation.Recorder, e logEvent, c *conversation.Call) {
	output, note := strings.TrimSpace(e.str("result.content")), ""
	if at := strings.LastIndexByte(output, '\n') + 1; strings.HasPrefix(output[at:], "<") && text.ContainsAny(output[at:], "shellId", "exit code") {
		output, note = output[:at], output[at:]
	}
	status := cmp.Or(e.get("shellExecution.exitCode").String(), text.After(note, "exit code "))
	if process := text.After(note, "shellId: "); status == "" && process != "" {
		r.Detach(c, process, output)
	} else {
		r.Exited(c, logtext.Number(status), output)
	}
}
