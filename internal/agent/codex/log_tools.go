package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

const maxTold = 32

func (l *logReader) call(r *conversation.Recorder, item payload) {
	id, tool := item.str("call_id"), item.str("name")
	args := gjson.Parse(item.str("arguments"))
	if tool == "" {
		args = item.get("action")
	}
	var c conversation.Call
	dir := conversation.Resolve(r.Folder, args.Get("workdir").Str)
	switch tool {
	case "", "shell", "container.exec", "shell_command", "exec_command":
		line := cmp.Or(args.Get("cmd").Str, commandLine(args.Get("command")))
		if c = conversation.Patch(line, dir); c.Kind == "" {
			c = r.Shell(line, dir)
		}
	case "apply_patch":
		c = conversation.Patch(cmp.Or(item.str("input"), args.Get("input").Str), dir)
	case "write_stdin":
		poll(r, args.Get("session_id").String(), id)
		return
	case "update_plan":
		c.Todo = conversation.TodoList(args.Get("plan"), "step")
	case "request_user_input":
		c = conversation.Ask(tool, args.Get("questions"))
	case scriptTool:
		script := item.str("input")
		if poll(r, logtext.Identifier(scriptField(text.After(script, "tools.write_stdin("), "session_id")), id) {
			return
		}
		c = scriptCall(r, script)
	case "wait", "wait_agent", "close_agent":
	default:
		c.Kind, c.Name, c.Text = conversation.Tool, tool, cmp.Or(args.Get("query").Str, args.Get("path").Str, text.FirstLine(args.Get("message").Str))
	}
	c.Tool, l.Patching = tool, c.Kind == conversation.Edit
	r.Begin(id, c)
}

// poll makes a call's result that of the running command that it asks after, if that is known.
func poll(r *conversation.Recorder, process, id string) bool {
	c := r.Running(process)
	if r.End(conversation.MidTurn); c != nil {
		c.Poll = logtext.Hash(id)
	}
	return c != nil
}

// commandLine turns ["bash", "-lc", "make"] or ["make", "test"] into a line.
func commandLine(command gjson.Result) string {
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}
	if n := len(words); n >= 3 && slices.Contains([]string{"-lc", "-c", "-Command"}, words[n-2]) {
		return words[n-1]
	}
	return strings.Join(words, " ")
}

// told reports whether something was told before, and notes that it now is.
func (l *logReader) told(what string) bool {
	sum := logtext.Hash(what)
	if slices.Contains(l.Told, sum) {
		return what != ""
	}
	l.Told = append(l.Told[max(0, len(l.Told)-maxTold):], sum)
	return false
}

func (l *logReader) result(r *conversation.Recorder, item payload) {
	id := item.str("call_id")
	c := r.Open(id)
	if l.Patching = false; c == nil {
		return
	}
	// The header, which may repeat the command, is all that matters of most of a log.
	var out output
	if c.Kind == conversation.Command && c.Tool != scriptTool && !c.NeedsOutput() {
		out = parseOutput(item.start("output", 2*len(c.Text)+opening))
	}
	if !out.passed {
		out = parseOutput(logtext.Content(item.get("output")))
	}
	scripted := c.Tool == scriptTool && c.Kind == conversation.Command
	if scripted && !out.unwrap() {
		c.Masked = true
	}
	switch header := text.Prefix(out.header, opening); {
	case text.ContainsAny(header, "rejected by user", `Rejected("rejected`):
		r.Refuse(c, "")
	case strings.Contains(header, "aborted"):
		r.Settle(c, conversation.Pending)
	case scripted && (l.Itemised || strings.HasPrefix(header, scriptFailed)):
		// Its commands were told one by one, or may never have run.
		c.Kind, c.Effects = "", nil
		r.Settle(c, conversation.Passed)
	case out.process != "":
		r.Detach(c, out.process, out.text)
		return
	case c.Kind == conversation.Command:
		r.Exited(c, out.exit, out.text)
	case len(c.Questions) > 0:
		r.Drop(c)
		answered(r, c, gjson.Get(out.text, "answers"))
	case out.exit != 0:
		r.Settle(c, conversation.Failed)
	default:
		if r.Settle(c, conversation.Passed); strings.HasPrefix(c.Tool, "wait") {
			for _, status := range gjson.Get(out.text, "status").ForEach {
				l.reported(r, status)
			}
		}
	}
	l.told(id)
}

func answered(r *conversation.Recorder, c *conversation.Call, answers gjson.Result) {
	for id, answer := range answers.ForEach {
		question := id.Str
		if i := slices.IndexFunc(c.Questions, func(q conversation.Question) bool { return q.ID == logtext.Identifier(id.Str) }); i >= 0 {
			question = c.Questions[i].Text
		}
		var said []string
		for _, part := range answer.Get("answers").Array() {
			said = append(said, strings.TrimPrefix(part.Str, "user_note: "))
		}
		r.Prompt(conversation.Answer, strings.Join(said, "\n"), question)
	}
}

// reported records what a subagent came back with.
func (l *logReader) reported(r *conversation.Recorder, status gjson.Result) {
	if report := status.Get("completed").Str; report != "" && !l.told(report) {
		r.Add(conversation.Event{Kind: conversation.Report, Name: "subagent", Text: report})
	}
}

// An output is the result of a call.
type output struct {
	header, text string
	exit         int
	passed       bool   // the header says so
	process      string // set if the command is still running
}

// parseOutput reads a result in JSON, with a header in prose, or bare.
func parseOutput(raw string) output {
	if strings.HasPrefix(raw, "{") {
		if exit := gjson.Get(raw, "metadata.exit_code"); exit.Exists() {
			return output{text: gjson.Get(raw, "output").Str, exit: int(exit.Int())}
		}
		return output{text: raw}
	}
	header, printed, found := strings.Cut(raw, "\nOutput:\n")
	if !found {
		out := output{header: raw, text: raw}
		if text.ContainsAny(text.FirstLine(raw), "failed", "error", "Error") {
			out.exit = conversation.UnknownExit
		}
		return out
	}
	if strings.HasPrefix(header, "Command: ") {
		header = header[strings.LastIndex(header, "\nChunk ID")+1:]
	}
	status := cmp.Or(text.After(header, "exited with code "), text.After(header, "Exit code: "))
	out := output{header: header, text: printed, exit: logtext.Number(status), passed: strings.HasPrefix(status, "0")}
	if out.process = logtext.Identifier(text.After(header, "running with session ID ")); strings.HasPrefix(header, scriptFailed) {
		out.exit = conversation.UnknownExit
	}
	return out
}

// executed reads the end of a command, which is its only trace when a script ran it.
func (l *logReader) executed(r *conversation.Recorder, event payload, id string) {
	c := r.Open(id)
	if c != nil && c.Process == "" {
		return // its result follows
	}
	exit := event.get("exit_code")
	if exit.Type != gjson.Number || l.told(id) {
		return
	}
	if c == nil {
		l.Itemised = true
		c = r.Begin(id, r.Shell(commandLine(event.get("command")), strings.TrimPrefix(event.str("cwd"), "file://")))
	}
	c.Printed = ""
	r.Exited(c, int(exit.Int()), event.str("aggregated_output"))
}

func (l *logReader) changes(r *conversation.Recorder, event payload, id string) {
	if l.told(id) {
		return
	}
	for name, change := range event.get("changes").ForEach {
		e := conversation.Event{Kind: conversation.Edit, Path: conversation.Resolve(r.Folder, name.Str)}
		switch to := change.Get("move_path").Str; {
		case to != "":
			r.Add(conversation.Event{Kind: conversation.Edit, Path: e.Path, Change: conversation.Deleted})
			e.Path, e.Change = conversation.Resolve(r.Folder, to), conversation.Created
		case change.Get("type").Str == "add":
			e.Change = conversation.Created
		case change.Get("type").Str == "delete":
			e.Change = conversation.Deleted
		}
		r.Add(e)
	}
}
