package transcript

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

func (c *collector) claudeCall(r *record, b *block, inAgent bool) {
	var k call
	arg := func(name string) string { return b.input.member(name).text() }
	switch name := b.name.word(); string(name) {
	case "Bash", "PowerShell":
		k.Kind, k.Target = RunCommand, arg("command")
		if folder := r.cwd.text(); folder != c.Cwd { // the shell stays where an earlier cd left it
			k.Shell.Folder = folderMark(folder)
		}
	case "Edit", "MultiEdit", "Write":
		k.Kind, k.Target = EditFile, arg("file_path")
	case "NotebookEdit":
		k.Kind, k.Target = EditFile, cmp.Or(arg("notebook_path"), arg("file_path"))
	case "Read":
		k.Kind, k.Target = ViewFile, arg("file_path")
	case "Grep", "Glob":
		k.Kind, k.Target = Search, arg("pattern")
	case "Task", "Agent":
		k.Kind, k.Target = Delegate, arg("description")
	case "AskUserQuestion":
		k.Kind, k.Target = AskUser, questionsIn(b.input)
	case "ExitPlanMode", "exit_plan_mode":
		k.Kind, k.Plan = ProposePlan, c.hold(arg("plan"))
		k.Target = cmp.Or(arg("planFilePath"), strings.TrimLeft(firstLine(k.Plan), "# "), "plan")
	case "TodoWrite":
		k = c.taskList(b.input.member("todos"), "content")
	case "TaskCreate":
		k.Kind, k.Change, k.Tasks = TrackTasks, createTask, []Task{c.task(b.input, "subject")}
	case "TaskUpdate":
		k.Kind, k.Change, k.Tasks = TrackTasks, updateTask, []Task{c.task(b.input, "subject")}
		k.Tasks[0].ID = identifier(b.input.get("taskId").String())
	case "TaskList", "TaskGet", "ToolSearch":
		k.Kind = TrackTasks
	default:
		k.Target = strings.TrimSpace(string(name) + " " + cmp.Or(arg("skill"), arg("url"), arg("query")))
	}
	if k.Kind == EditFile {
		k.Files = []File{{Path: c.hold(k.Target)}}
	}
	k.ID, k.InAgent = hash(b.id.word()), inAgent
	c.begin(k)
	if i := slices.IndexFunc(c.Early, func(e early) bool { return e.ID == k.ID }); i >= 0 {
		c.replay(k.ID, c.Early[i].Line)
		c.Early = slices.DeleteFunc(c.Early, func(e early) bool { return e.ID == k.ID })
	}
}

// replay reads a result that the client wrote before its call, as some versions do with fast tools.
func (c *collector) replay(id uint32, line span) {
	var r record
	r.parse(c.log.read(make([]byte, line.End-line.Start), line.Start), true)
	for i := range r.blocks {
		if b := &r.blocks[i]; b.kind.is("tool_result") && hash(b.id.word()) == id {
			c.claudeResult(&r, b)
		}
	}
}

// questionsIn words questions with their choices, for a log that ends before the answer.
func questionsIn(input value) string {
	var questions []string
	for item := range input.member("questions").items() {
		var labels []string
		for option := range item.member("options").items() {
			labels = append(labels, option.member("label").text())
		}
		questions = append(questions, item.member("question").text()+" ("+strings.Join(labels, " / ")+")")
	}
	return strings.Join(questions, " ")
}

func (c *collector) claudeResult(r *record, b *block) {
	k, found := c.take(hash(b.id.word()))
	if !found {
		if c.log != nil {
			c.Early = push(c.Early, early{hash(b.id.word()), c.line}, maxEarly)
		}
		return
	}
	if b.isError {
		if !k.InAgent {
			c.claudeError(r, k, textOf(b.content, value.text))
		}
		return
	}
	switch k.Kind {
	case EditFile:
		k.Files[0].Created = bytes.Contains(b.content[:min(len(b.content), lineText)], []byte("File created"))
	case RunCommand:
		c.claudeOutput(k, b.content)
	case Delegate:
		c.claudeJob(r, k, textOf(b.content, value.text))
	case AskUser:
		c.claudeAnswers(r, textOf(b.content, value.text))
	case ProposePlan:
		result := r.member("toolUseResult")
		c.approve(cmp.Or(result.member("plan").text(), k.Plan), result.member("filePath").text())
	case TrackTasks:
		if k.Change == createTask {
			k.Tasks[0].ID = identifier(cmp.Or(after(textOf(b.content, value.text), "#"), r.member("toolUseResult").get("task.id").String()))
		}
	}
	c.settle(k, false)
	c.apply(k)
}

func (c *collector) claudeOutput(k call, content value) {
	opening := content[:min(len(content), lineText)]
	switch {
	case bytes.Contains(opening, []byte("background with ID: ")):
		c.ran(k, Unsettled, 0, "")
		k.ID, k.Process = 0, identifier(after(string(opening), "with ID: "))
		c.Calls = push(c.Calls, k, maxCalls)
	case strings.Contains(k.Target, "takeover") && bytes.Contains(content, []byte("takeover handover ")):
		c.inherit(textOf(content, value.text))
	case !k.Shell.needsOutput():
		c.ran(k, Passed, 0, "")
	default:
		c.exited(k, 0, textOf(content, value.text))
	}
}

func (c *collector) claudeError(r *record, k call, output string) {
	switch denial := r.member("toolDenialKind"); {
	case denial.is("interrupted") || denial.is("cancelled") || strings.Contains(prefix(output, 64), interruption):
		// If the user did it, the next record says so. A crash leaves the same mark.
		if k.Kind == RunCommand {
			c.ran(k, Unsettled, 0, "")
		}
	case strings.HasPrefix(output, rejection):
		reason := usersWords([]string{after(output, rejectionCause)})
		c.refuse(k, reason)
		if reason == "" {
			c.end(Refused)
		}
	case denial.isString() || hasAnyPrefix(output, "Permission to use", "Permission for this", "Claude requested permissions"):
		c.refuse(k, "")
	default:
		if k.Kind != RunCommand || hasAnyPrefix(output, "<tool_use_error>", "PreToolUse:") {
			c.settle(k, true) // it never ran
			return
		}
		exit := unknownExit
		if rest, found := strings.CutPrefix(strings.TrimPrefix(output, "Error: "), "Exit code "); found {
			exit, output = cmp.Or(number(rest), unknownExit), after(rest, "\n")
		}
		c.exited(k, exit, output)
	}
}

// number reads the integer that s starts with, or gives 0.
func number(s string) int {
	n, _ := strconv.Atoi(identifier(s))
	return n
}

func (c *collector) claudeJob(r *record, k call, output string) {
	result := r.member("toolUseResult")
	job := Job{Moment: k.Moment, ID: identifier(result.member("agentId").text()), Name: k.Target}
	if job.Running = result.member("isAsync").isTrue(); !job.Running {
		output, _, _ = strings.Cut(output, "\nagentId: ")
		job.Report = c.hold(output)
	}
	c.Jobs = push(c.Jobs, job, maxJobs)
	if job.ID != "" {
		c.AgentIDs = push(c.AgentIDs, job.ID, maxCalls)
	}
}

func (c *collector) claudeAnswers(r *record, output string) {
	answers := r.member("toolUseResult").get("answers")
	if !answers.IsObject() {
		said, _, _ := strings.Cut(after(output, ": "), ". You can now continue")
		c.prompt(Answer, said, "")
		return
	}
	answers.ForEach(func(question, answer gjson.Result) bool {
		c.prompt(Answer, answer.String(), question.Str)
		return true
	})
}

// claudeNotification settles the subagent or background command that has finished.
func (c *collector) claudeNotification(raw string) {
	id, status := element(raw, "task-id"), element(raw, "status")
	if status == "failed" || status == "killed" { // its result is only the last thing it said
		c.report(id, cmp.Or(element(raw, "summary"), status))
	} else {
		c.report(id, element(raw, "result"))
	}
	k, found := c.takeProcess(id)
	if !found {
		return
	}
	switch exit := number(after(element(raw, "summary"), "exit code ")); status {
	case "completed":
		if !k.Shell.Masked || exit != 0 {
			c.exited(k, exit, "")
		}
	case "failed":
		c.exited(k, cmp.Or(exit, unknownExit), "")
	}
}
