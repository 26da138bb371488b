package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

const (
	rejection = "The user doesn't want to "
	opening   = 600 // bytes of a result, in which the client says what kind it is
)

func (l *logReader) call(r *conversation.Recorder, rec *logRecord, block gjson.Result) {
	var c conversation.Call
	arg := func(name string) string { return block.Get("input." + name).String() }
	id, tool := block.Get("id").Str, block.Get("name").Str
	switch tool {
	case "Bash", "PowerShell":
		c = r.Shell(arg("command"), rec.cwd)
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		if c.Kind, c.Path = conversation.Edit, arg("file_path"); c.Path == "" {
			c.Path = arg("notebook_path")
		}
	case "Read":
		c.Kind, c.Path = conversation.View, arg("file_path")
	case "Task", "Agent":
		c.Kind, c.Name = conversation.Report, arg("description")
	case "AskUserQuestion":
		c = conversation.Ask(tool, block.Get("input.questions"))
	case "ExitPlanMode", "exit_plan_mode":
		c.Kind, c.Text, c.Path = conversation.Plan, arg("plan"), arg("planFilePath")
	case "TodoWrite":
		c.Todo = conversation.TodoList(block.Get("input.todos"), "content")
	case "TaskCreate", "TaskUpdate":
		task := conversation.Task{Subject: arg("subject"), Detail: arg("description"), Status: arg("status")}
		c.Todo.Items = []conversation.TodoItem{{ID: arg("taskId"), Task: task}}
	case "CronCreate":
		c.Kind, c.Name, c.Text = conversation.Schedule, arg("cron"), arg("prompt")
		if arg("recurring") == "false" {
			c.Kind, c.Name, c.Text = conversation.Tool, tool, c.Name+" "+c.Text
		}
	case "CronDelete", "TaskStop", "KillShell", "TaskOutput":
		c.Name = logtext.Identifier(cmp.Or(arg("id"), arg("task_id"), arg("shell_id")))
	case "TaskList", "TaskGet", "ToolSearch":
	default:
		c.Kind, c.Name = conversation.Tool, tool
		c.Text = cmp.Or(arg("pattern"), arg("skill"), arg("url"), arg("query"), arg("reason"))
	}
	c.Tool = tool
	r.Begin(id, c)
	if i := slices.IndexFunc(l.early, func(line string) bool { return strings.Contains(line, id) }); i >= 0 && id != "" {
		early := parseRecord(l.early[i])
		l.early = slices.Delete(l.early, i, i+1)
		l.message(r, &early)
	}
}

func (l *logReader) result(r *conversation.Recorder, rec *logRecord, block gjson.Result) {
	c := r.Open(block.Get("tool_use_id").Str)
	if c == nil {
		if !r.Delegated && len(rec.line) < 1<<18 {
			l.early = append(l.early[max(0, len(l.early)-maxRemembered):], rec.line)
		}
		return
	}
	output := func() string { return logtext.Content(block.Get("content")) }
	if isError(block) {
		l.failed(r, rec, c, output())
		return
	}
	start := ""
	if c.Kind != conversation.View {
		start = logtext.Content(gjson.Get(logtext.Head(block.Raw, opening), "content"))
	}
	switch c.Tool {
	case "Bash", "PowerShell":
		if process := text.After(text.FirstLine(start), "background with ID: "); process != "" {
			r.Detach(c, process, "")
		} else if c.NeedsOutput() {
			r.Exited(c, 0, output())
		} else {
			r.Exited(c, 0, "")
		}
		return
	case "Task", "Agent":
		l.delegated(r, rec, c, output())
		return
	case "AskUserQuestion":
		r.Drop(c)
		l.answers(r, rec, output())
		return
	case "ExitPlanMode", "exit_plan_mode":
		r.Conclude(c, conversation.Passed, rec.get("toolUseResult.plan").Str, rec.get("toolUseResult.filePath").Str)
		return
	case "CronCreate":
		if c.Kind == conversation.Schedule {
			r.Detach(c, cmp.Or(rec.get("toolUseResult.id").Str, text.After(start, "job "), "job"), "")
			return
		}
	case "CronDelete", "TaskStop", "KillShell":
		if job := r.Running(c.Name); job != nil && job.Kind == conversation.Schedule {
			r.Settle(job, conversation.Passed)
		} else if job != nil && job.Kind == conversation.Report {
			r.Conclude(job, conversation.Failed, "stopped", "")
		}
	case "TaskOutput":
		if job := r.Running(c.Name); job != nil {
			l.polled(r, job, output())
		}
	case "Write", "Edit":
		if strings.HasPrefix(start, "File created") {
			c.Change = conversation.Created
		}
	case "TaskCreate":
		c.Todo.Items[0].ID = logtext.Identifier(cmp.Or(text.After(start, "#"), rec.get("toolUseResult.task.id").String()))
	}
	r.Settle(c, conversation.Passed)
}

// isError spares a pass over a result's content, which is its only long member.
func isError(result gjson.Result) bool {
	return (strings.Contains(text.Prefix(result.Raw, opening), "true") || strings.Contains(text.Suffix(result.Raw, opening), "true")) &&
		result.Get("is_error").Bool()
}

func (l *logReader) failed(r *conversation.Recorder, rec *logRecord, c *conversation.Call, output string) {
	switch denial := rec.get("toolDenialKind").Str; {
	case denial == "interrupted" || denial == "cancelled" || strings.Contains(text.Prefix(output, 64), interruption):
		// If the user did it, the next record says so. A crash leaves the same mark.
		r.Settle(c, conversation.Pending)
	case strings.HasPrefix(output, rejection):
		reason := rejectionReason(output)
		if r.Refuse(c, reason); reason == "" && r.Ending != conversation.Declined {
			r.Stop(conversation.Declined, "")
		}
	case denial != "" || text.HasAnyPrefix(output, "Permission to use", "Permission for this", "Claude requested permissions"):
		r.Refuse(c, "")
	case c.Kind != conversation.Command:
		r.Settle(c, conversation.Failed)
	case text.HasAnyPrefix(output, "<tool_use_error>", "PreToolUse:"):
		// It never ran, so this says nothing of the command.
		c.Kind, c.Name, c.Role = conversation.Tool, c.Tool, ""
		r.Settle(c, conversation.Failed)
	default:
		exit := conversation.UnknownExit
		if rest, found := strings.CutPrefix(strings.TrimPrefix(output, "Error: "), "Exit code "); found {
			exit, output = cmp.Or(logtext.Number(rest), exit), text.After(rest, "\n")
		}
		r.Exited(c, exit, output)
	}
}

// rejectionReason returns what the user typed into the terminal's refusal box, or an IDE's.
func rejectionReason(output string) string {
	reason := cmp.Or(text.After(output, "the user said:"), text.After(output, "reason for the rejection:"))
	reason, _, _ = strings.Cut(reason, "\n\nNote: The user's next message may contain")
	return usersWords(reason)
}

func (l *logReader) delegated(r *conversation.Recorder, rec *logRecord, c *conversation.Call, output string) {
	id := cmp.Or(rec.get("toolUseResult.agentId").Str, text.After(output, "\nagentId: "))
	switch {
	case rec.get("toolUseResult.isAsync").Bool() || text.HasAnyPrefix(output, "Async agent launched", "Spawned successfully"):
		r.Detach(c, id, "")
	default:
		output, _, _ = strings.Cut(output, "\nagentId: ")
		r.Conclude(c, conversation.Passed, logtext.WithoutElement(output, "system-reminder"), "")
		r.Subagent(id)
	}
}

func (l *logReader) answers(r *conversation.Recorder, rec *logRecord, output string) {
	answers := rec.get("toolUseResult.answers")
	if !answers.IsObject() {
		said, _, _ := strings.Cut(text.After(output, ": "), ". You can now continue")
		r.Prompt(conversation.Answer, said, "")
		return
	}
	notes := rec.get("toolUseResult.annotations").Map()
	for question, answer := range answers.ForEach {
		r.Prompt(conversation.Answer, answer.String()+"\n"+notes[question.Str].Get("notes").Str, question.Str)
	}
}

// notified settles the subagent or background command that has finished.
func (l *logReader) notified(r *conversation.Recorder, raw string) {
	if c := r.Running(logtext.Element(raw, "task-id")); c != nil {
		summary := logtext.Element(raw, "summary")
		finished(r, c, logtext.Element(raw, "status"), logtext.Number(text.After(summary, "exit code ")), summary, logtext.Element(raw, "result"))
	}
}

// polled settles the one that the model asked after, if that has finished.
func (l *logReader) polled(r *conversation.Recorder, c *conversation.Call, raw string) {
	finished(r, c, logtext.Element(raw, "status"), logtext.Number(logtext.Element(raw, "exit_code")), "", logtext.Element(raw, "output"))
}

func finished(r *conversation.Recorder, c *conversation.Call, status string, exit int, summary, result string) {
	switch {
	case c.Kind == conversation.Report && status == "completed":
		r.Conclude(c, conversation.Passed, result, "")
		r.Subagent(c.Process)
	case c.Kind == conversation.Report && (status == "failed" || status == "killed"):
		// Its result is only the last thing that it said.
		r.Conclude(c, conversation.Failed, cmp.Or(summary, status), "")
		r.Subagent(c.Process)
	case status == "failed":
		r.Exited(c, cmp.Or(exit, conversation.UnknownExit), result)
	case status == "completed" && (!c.Masked || exit != 0 || result != ""):
		r.Exited(c, exit, result)
	}
}
