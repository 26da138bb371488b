package transcript

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const patchOpening = "*** Begin Patch"

func (c *collector) codexCall(item object) {
	input := item.member("action")
	if input == nil {
		input = value(item.member("arguments").whole())
	}
	args := input.object()
	var k call
	id := hash(item.member("call_id").word())
	script := cmp.Or(item.member("input").whole(), args.member("input").whole())
	folder := cmp.Or(args.member("workdir").text(), c.Cwd)
	switch name := item.member("name").text(); name {
	case "", "shell", "container.exec", "shell_command", "exec_command":
		k.Kind, k.Target = RunCommand, cmp.Or(args.member("cmd").text(), commandLine(args.member("command")))
		k.Shell.Folder = folderMark(folder)
		script = k.Target
	case "write_stdin":
		c.poll(input.get("session_id").String(), id)
		return
	case "update_plan":
		k = c.taskList(args.member("plan"), "step")
	case "request_user_input":
		k.Kind, k.Target = AskUser, questionsIn(input)
	case "exec":
		if c.poll(identifier(scriptField(after(script, "tools.write_stdin("), "session_id")), id) {
			return
		}
		k, script = c.scriptCall(script), patchIn(script)
	default:
		k.Target = name
	}
	if k.Files = c.patchedFiles(script, folder); len(k.Files) > 0 {
		k.Kind, k.Target = EditFile, k.Files[0].Path
	}
	k.ID = id
	c.begin(k)
}

// poll makes a call's result that of the running command it asks about, if that is known.
func (c *collector) poll(process string, id uint32) bool {
	running, found := c.takeProcess(process)
	if found {
		running.ID = id
		c.Calls = append(c.Calls, running)
	}
	return found
}

// commandLine turns ["bash", "-lc", "make"] or ["make", "test"] into a line.
func commandLine(command value) string {
	if command.isString() {
		return command.text()
	}
	var words []string
	for word := range command.items() {
		words = append(words, word.text())
	}
	if n := len(words); n >= 3 && slices.Contains([]string{"-lc", "-c", "-Command"}, words[n-2]) {
		return words[n-1]
	}
	return strings.Join(words, " ")
}

func (c *collector) patchedFiles(script, folder string) []File {
	var files []File
	for line := range strings.Lines(after(script, patchOpening)) {
		header, isHeader := strings.CutPrefix(line, "*** ")
		verb, name, _ := strings.Cut(header, ": ")
		if !isHeader || name == "" || len(files) >= maxEdited {
			continue
		}
		if verb == "Move to" && len(files) > 0 {
			files[len(files)-1].Deleted = true
		}
		files = append(files, File{
			Path:    c.holdTo(resolve(folder, strings.TrimSpace(name)), shortText),
			Created: verb == "Add File" || verb == "Move to",
			Deleted: verb == "Delete File",
		})
	}
	return files
}

// resolve joins a path to a folder of the machine that wrote the log, which may be of another kind.
func resolve(folder, name string) string {
	switch {
	case folder == "" || hasAnyPrefix(name, "/", `\`) || len(name) > 1 && name[1] == ':':
		return strings.Clone(name)
	case strings.Contains(folder, `\`):
		return folder + `\` + strings.ReplaceAll(name, "/", `\`)
	}
	return path.Join(folder, name)
}

func (c *collector) codexResult(item object) {
	k, found := c.take(hash(item.member("call_id").word()))
	if !found {
		return
	}
	output, decode := item.member("output"), value.text
	if k.Kind == RunCommand && k.Shell.Role == Look && !bytes.HasPrefix(output, []byte(`"{`)) {
		// The header, which may repeat the command, is all that matters of most of a log.
		decode = func(v value) string { return v.opening(4*len(k.Target) + lineText) }
	}
	result := parseCodexOutput(textOf(output, decode))
	if k.Script && k.Kind == RunCommand && !result.unwrap() {
		k.Shell.Masked = true
	}
	switch opening := prefix(result.header, lineText); {
	case containsAny(opening, "rejected by user", "Rejected(\"rejected"):
		c.refuse(k, "")
	case strings.Contains(opening, "aborted"):
		if k.Kind == RunCommand {
			c.ran(k, Unsettled, 0, "")
		}
	case k.Script && (c.Itemised || strings.HasPrefix(opening, scriptFailed)) && k.Kind == RunCommand:
		c.settle(k, result.exit != 0)
		c.apply(k)
	case result.process != "":
		c.ran(k, Unsettled, 0, "")
		k.ID, k.Process, k.Output = 0, result.process, c.hold(k.Output+result.output)
		c.Calls = push(c.Calls, k, maxCalls)
	case k.Kind == RunCommand:
		c.exited(k, result.exit, k.Output+result.output)
		c.apply(k)
	case k.Kind == AskUser:
		c.settle(k, false)
		gjson.Get(result.output, "answers").ForEach(func(id, answer gjson.Result) bool {
			c.prompt(Answer, strings.Trim(answer.Get("answers").Raw, `[]"`), id.Str)
			return true
		})
	default:
		if c.settle(k, result.exit != 0); result.exit == 0 {
			c.apply(k)
		}
	}
}

type codexOutput struct {
	header, output string
	exit           int
	process        string // set if the command is still running
}

// parseCodexOutput reads a result in JSON, with a header in prose, or bare.
func parseCodexOutput(raw string) codexOutput {
	if strings.HasPrefix(raw, "{") {
		if exit := gjson.Get(raw, "metadata.exit_code"); exit.Exists() {
			return codexOutput{output: gjson.Get(raw, "output").Str, exit: int(exit.Int())}
		}
		return codexOutput{output: raw}
	}
	header, output, found := strings.Cut(raw, "\nOutput:\n")
	if !found {
		result := codexOutput{header: raw, output: raw}
		if containsAny(firstLine(raw), "failed", "error", "Error") {
			result.exit = unknownExit
		}
		return result
	}
	if strings.HasPrefix(header, "Command: ") {
		header = header[strings.LastIndex(header, "\nChunk ID")+1:]
	}
	result := codexOutput{header: header, output: output, process: identifier(after(header, "running with session ID "))}
	if result.exit = number(cmp.Or(after(header, "exited with code "), after(header, "Exit code: "))); strings.HasPrefix(header, scriptFailed) {
		result.exit = unknownExit
	}
	return result
}

// codexExecution reads the end of a command, which is its only trace when a script ran it.
func (c *collector) codexExecution(event object, id value) {
	exit := gjson.ParseBytes(event.member("exit_code"))
	if c.find(hash(id.word())) >= 0 || exit.Type != gjson.Number {
		return
	}
	c.Itemised = true
	line := c.hold(commandLine(event.member("command")))
	k := call{Action: Action{Moment: c.now, Target: line}, Shell: parseShell(line, folderMark(cmp.Or(event.member("cwd").text(), c.Cwd)))}
	c.exited(k, int(exit.Int()), event.member("aggregated_output").text())
}

func (c *collector) codexChanges(changes value) {
	gjson.ParseBytes(changes).ForEach(func(name, change gjson.Result) bool {
		kind := change.Get("type").Str
		c.edit(File{Path: resolve(c.Cwd, name.Str), Created: kind == "add", Deleted: kind == "delete"}, c.now)
		return true
	})
}
