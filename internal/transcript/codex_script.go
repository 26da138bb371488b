package transcript

import (
	"cmp"
	"strings"
)

// Newer Codex models have one tool, exec, whose input is JavaScript that calls
// the others. Only arguments that are written out as literals are understood.

const scriptFailed = "Script failed"

// scriptCall finds the commands and the to-do list in a script.
func (c *collector) scriptCall(script string) call {
	k := call{Action: Action{Target: "exec"}, Script: true}
	if strings.Contains(script, patchOpening) {
		return k // what looks like a call may be the patch's text
	}
	if rest := after(script, "tools.update_plan("); rest != "" {
		for rest = scriptField(rest, "step"); rest != "" && len(k.Tasks) < maxTasks; rest = scriptField(rest, "step") {
			k.Kind, k.Change = TrackTasks, replaceTasks
			k.Tasks = append(k.Tasks, Task{Moment: c.now, Subject: c.holdTo(literal(rest), lineText), Status: identifier(literal(scriptField(rest, "status")))})
		}
	}
	var commands []string
	for rest := after(script, "_command("); rest != "" && len(commands) < maxSteps; rest = after(rest, "_command(") {
		if line := literal(cmp.Or(scriptField(rest, "cmd"), scriptField(rest, "command"))); line != "" {
			commands = append(commands, line)
		}
	}
	if len(commands) > 0 {
		k.Kind, k.Target = RunCommand, strings.Join(commands, "\n")
		k.Shell.Folder = folderMark(cmp.Or(literal(scriptField(script, "workdir")), c.Cwd))
	}
	return k
}

// patchIn returns the patch in a script, whichever quotes hold it.
func patchIn(script string) string {
	start := strings.Index(script, patchOpening)
	if start < 0 {
		return ""
	}
	if patch := script[start:]; strings.HasPrefix(patch[len(patchOpening):], `\`) {
		return unescape([]byte(patch))
	}
	return script[start:]
}

// scriptField returns all that follows the first `key:` in JavaScript or JSON.
func scriptField(s, key string) string {
	for s != "" {
		head, rest, _ := strings.Cut(s, key)
		opens := strings.TrimRight(head, "\"' \t\r\n")
		if field, found := strings.CutPrefix(strings.TrimLeft(rest, `"' `), ":"); found && (strings.HasSuffix(opens, "{") || strings.HasSuffix(opens, ",")) {
			return strings.TrimSpace(field)
		}
		s = rest
	}
	return ""
}

// literal decodes the string that s starts with, in any of JavaScript's quotes.
func literal(s string) string {
	if !hasAnyPrefix(s, `"`, "'", "`") {
		return ""
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return unescape([]byte(s[1:i]))
		}
	}
	return ""
}

// unwrap reads the results that a script printed. It reports whether they give
// an exit status, which is lost when the script prints only their text.
func (o *codexOutput) unwrap() bool {
	printed := strings.TrimSpace(o.output)
	switch {
	case strings.HasPrefix(o.header, "Script running"):
		o.process = "script"
	case strings.HasPrefix(printed, "Exit code: "):
		o.exit, o.output = number(after(printed, "Exit code: ")), after(printed, "\nOutput:\n")
		return true
	case hasAnyPrefix(printed, `{"`, `[{"`) && containsAny(printed, `"exit_code":`, `"session_id":`):
		var output strings.Builder
		for rest := scriptField(printed, "output"); rest != ""; rest = scriptField(rest, "output") {
			output.WriteString(literal(rest) + "\n")
		}
		for rest := scriptField(printed, "exit_code"); rest != ""; rest = scriptField(rest, "exit_code") {
			o.exit = cmp.Or(o.exit, number(rest))
		}
		o.output, o.process = output.String(), identifier(scriptField(printed, "session_id"))
		return strings.Count(printed, `"exit_code":`) == 1
	}
	return false
}
