package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

// Newer Codex models have one tool, exec, whose input is JavaScript that calls
// the others. Only arguments that are written out as literals are understood.

const (
	scriptTool   = "exec"
	scriptFailed = "Script failed"
	maxScripted  = 300 // commands or tasks
)

// scriptCall finds the patch, or the commands and the to-do list, in a script.
func scriptCall(r *conversation.Recorder, script string) conversation.Call {
	if start := strings.Index(script, conversation.PatchOpening); start >= 0 {
		// What looks like a call may be the patch's text.
		patch := script[start:]
		if strings.HasPrefix(patch[len(conversation.PatchOpening):], `\`) {
			patch = unescape(patch)
		}
		return conversation.Patch(patch, r.Folder)
	}
	var commands []string
	for rest := text.After(script, "_command("); rest != "" && len(commands) < maxScripted; rest = text.After(rest, "_command(") {
		if line := literal(cmp.Or(scriptField(rest, "cmd"), scriptField(rest, "command"))); line != "" {
			commands = append(commands, line)
		}
	}
	var c conversation.Call
	if len(commands) > 0 {
		c = r.Shell(strings.Join(commands, "\n"), conversation.Resolve(r.Folder, literal(scriptField(script, "workdir"))))
	}
	for rest := scriptField(text.After(script, "tools.update_plan("), "step"); rest != "" && len(c.Todo.Items) < maxScripted; rest = scriptField(rest, "step") {
		task := conversation.Task{Subject: literal(rest), Status: literal(scriptField(rest, "status"))}
		c.Todo.Replace, c.Todo.Items = true, append(c.Todo.Items, conversation.TodoItem{Task: task})
	}
	if c.Kind == "" && !c.Todo.Replace {
		c.Kind, c.Name = conversation.Tool, cmp.Or(logtext.Identifier(text.After(script, "tools.")), scriptTool)
	}
	return c
}

// unescape decodes the inside of a JavaScript string, by making it one of JSON's.
func unescape(s string) string {
	asJSON := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `"`, `\"`, `\'`, "'", "\\`", "`", `\$`, "$", "\n", `\n`, "\t", `\t`, "\r", `\r`)
	return gjson.Parse(`"` + asJSON.Replace(s) + `"`).Str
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
	if !text.HasAnyPrefix(s, `"`, "'", "`") {
		return ""
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return unescape(s[1:i])
		}
	}
	return ""
}

// unwrap reads the results that a script printed. It reports whether they give
// an exit status, which is lost when the script prints only their text.
func (o *output) unwrap() bool {
	printed := strings.TrimSpace(o.text)
	switch {
	case strings.HasPrefix(o.header, "Script running"):
		o.process = "script"
	case strings.HasPrefix(printed, "Exit code: "):
		o.exit, o.text = logtext.Number(text.After(printed, "Exit code: ")), text.After(printed, "\nOutput:\n")
		return true
	case text.HasAnyPrefix(printed, `{"`, `[{"`) && text.ContainsAny(printed, `"exit_code":`, `"session_id":`):
		var text strings.Builder
		for rest := scriptField(printed, "output"); rest != ""; rest = scriptField(rest, "output") {
			text.WriteString(literal(rest) + "\n")
		}
		for rest := scriptField(printed, "exit_code"); rest != ""; rest = scriptField(rest, "exit_code") {
			o.exit = cmp.Or(o.exit, logtext.Number(rest))
		}
		o.text, o.process = text.String(), logtext.Identifier(scriptField(printed, "session_id"))
		return strings.Count(printed, `"exit_code":`) == 1
	}
	return false
}
