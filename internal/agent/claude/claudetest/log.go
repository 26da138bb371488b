// Package claudetest writes Claude Code transcripts for tests and benchmarks.
package claudetest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The session that a Log belongs to, unless it names another.
const (
	SessionID = "5f0c1d9e-7a41-4c0b-9d57-2b6f3e8a1c44"
	Cwd       = "/home/user/project"
	Model     = "claude-opus-5-5"
)

// Start is the time of a Log's first record. Each later one is a second newer.
func Start() time.Time { return time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC) }

// A Log builds a transcript, in the shape that Claude Code 2.1 writes. Its zero value is ready.
type Log struct {
	bytes.Buffer
	Parent  int // the record that the next one follows; set it back to rewind
	records int

	Session, Dir, Branch string           // if not SessionID, Cwd and main
	Clock                func() time.Time // if the records are not to count from Start
}

// Now returns the time of the last record.
func (l *Log) Now() time.Time {
	if l.Clock != nil {
		return l.Clock().UTC()
	}
	return Start().Add(time.Duration(l.records-1) * time.Second)
}

func (l *Log) dir() string { return cmp.Or(l.Dir, Cwd) }

// File saves the log in a scratch folder, and returns its path.
func (l *Log) File(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), SessionID+".jsonl")
	if err := os.WriteFile(path, l.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Quote returns s as a JSON string.
func Quote(s string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // any string encodes
	return strings.TrimSuffix(out.String(), "\n")
}

func uuid(n int) string {
	if n == 0 {
		return "null"
	}
	return fmt.Sprintf(`"%08x-3c5e-4f21-8b7a-%012x"`, uint32(n)*2654435761, n)
}

// Record adds a record of the conversation, given its own members as JSON.
func (l *Log) Record(members string) *Log {
	l.records++
	fmt.Fprintf(&l.Buffer, `{"parentUuid":%s,"isSidechain":false,%s,"uuid":%s,"timestamp":%q,"userType":"external","entrypoint":"cli",`+
		`"cwd":%q,"sessionId":%q,"version":"2.1.328","gitBranch":%q}`+"\n",
		uuid(l.Parent), members, uuid(l.records), l.Now().Format("2006-01-02T15:04:05.000Z"), l.dir(), cmp.Or(l.Session, SessionID), cmp.Or(l.Branch, "main"))
	l.Parent = l.records
	return l
}

// Line adds a line as it is.
func (l *Log) Line(line string) *Log {
	l.WriteString(line + "\n")
	return l
}

// User adds a prompt, or any other text in the user's name.
func (l *Log) User(text string) *Log {
	return l.Record(`"type":"user","message":{"role":"user","content":` + Quote(text) + `}`)
}

// Slash adds a custom slash command and its expansion.
func (l *Log) Slash(name, args string) *Log {
	l.User("<command-message>" + name + "</command-message>\n<command-name>/" + name + "</command-name>\n<command-args>" + args + "</command-args>")
	return l.Record(`"type":"user","message":{"role":"user","content":[{"type":"text","text":"The text of the command."}]},"isMeta":true`)
}

// Context adds what a hook gave to the model.
func (l *Log) Context(event, text string) *Log {
	return l.Record(`"attachment":{"type":"hook_additional_context","content":[` + Quote(text) + `],"hookName":"` + event +
		`","hookEvent":"` + event + `"},"type":"attachment"`)
}

// Summary adds a compaction.
func (l *Log) Summary(text string) *Log {
	l.Parent = 0
	l.Record(`"type":"system","subtype":"compact_boundary","compactMetadata":{"trigger":"auto","preTokens":167000,"postTokens":9000}`)
	return l.Record(`"type":"user","message":{"role":"user","content":` + Quote("This session is being continued from a previous conversation.\n\nSummary:\n"+
		text+"\n\nContinue the conversation from where it left off.") + `},"isCompactSummary":true`)
}

func (l *Log) assistant(block, stopReason string) *Log {
	return l.Record(fmt.Sprintf(`"message":{"model":%q,"id":"msg_%024d","type":"message","role":"assistant","content":[%s],"stop_reason":%q,`+
		`"stop_sequence":null,"stop_details":null,"usage":{"input_tokens":3,"cache_creation_input_tokens":900,"cache_read_input_tokens":60000,`+
		`"output_tokens":97,"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard","cache_creation":`+
		`{"ephemeral_1h_input_tokens":900,"ephemeral_5m_input_tokens":0},"inference_geo":"","iterations":[],"speed":"standard"}},`+
		`"requestId":"req_%024[2]d","requestedModel":"%[1]s[1m]","type":"assistant"`, Model, l.records, block, stopReason))
}

// Say adds what the model says between tool calls.
func (l *Log) Say(text string) *Log {
	return l.assistant(`{"type":"text","text":`+Quote(text)+`}`, "tool_use")
}

// Think adds a thinking block.
func (l *Log) Think(text, signature string) *Log {
	return l.assistant(`{"type":"thinking","thinking":`+Quote(text)+`,"signature":`+Quote(signature)+`}`, "tool_use")
}

// Reply adds the text that ends a turn.
func (l *Log) Reply(text string) *Log {
	return l.assistant(`{"type":"text","text":`+Quote(text)+`}`, "end_turn")
}

// APIError adds a failed request.
func (l *Log) APIError(text string) *Log {
	return l.Record(`"type":"assistant","message":{"model":"<synthetic>","role":"assistant","stop_reason":"stop_sequence","usage":{"input_tokens":0},` +
		`"content":[{"type":"text","text":` + Quote(text) + `}]},"isApiErrorMessage":true`)
}

// Call adds a tool call, given its input as JSON.
func (l *Log) Call(tool, input string) *Log {
	return l.assistant(fmt.Sprintf(`{"type":"tool_use","id":"toolu_%024d","name":%q,"input":%s}`, l.records+1, tool, input), "tool_use")
}

// Result answers the call just made. Details is the client's own copy, as JSON.
func (l *Log) Result(content, details string, isError bool) *Log {
	return l.Record(fmt.Sprintf(`"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_%024d","type":"tool_result","content":%s,"is_error":%t}]},`+
		`"toolUseResult":%s`, l.records, Quote(content), isError, details))
}

// Bash adds a command and its outcome.
func (l *Log) Bash(command string, exit int, output string) *Log {
	l.Call("Bash", `{"command":`+Quote(command)+`,"description":"Run a command"}`)
	if exit != 0 {
		output = fmt.Sprintf("Exit code %d\n%s", exit, output)
		return l.Result(output, Quote("Error: "+output), true)
	}
	return l.Result(output, `{"stdout":`+Quote(output)+`,"stderr":"","interrupted":false,"isImage":false}`, false)
}

// Edit adds a successful edit of a file in the project.
func (l *Log) Edit(name string) *Log { return l.edit(name, "a", "b", "a") }

func (l *Log) edit(name, before, after, original string) *Log {
	path := Quote(l.dir() + "/" + name)
	l.Call("Edit", `{"replace_all":false,"file_path":`+path+`,"old_string":`+Quote(before)+`,"new_string":`+Quote(after)+`}`)
	return l.Result("The file has been updated successfully.",
		`{"filePath":`+path+`,"oldString":`+Quote(before)+`,"newString":`+Quote(after)+`,"originalFile":`+Quote(original)+`,"userModified":false}`, false)
}

// View adds a reading of a file in the project.
func (l *Log) View(name, content string) *Log {
	path := Quote(l.dir() + "/" + name)
	return l.Call("Read", `{"file_path":`+path+`}`).Result(content, `{"type":"text","file":{"filePath":`+path+`,"content":`+Quote(content)+`}}`, false)
}

// Todos adds a to-do list, given pairs of a subject and its status.
func (l *Log) Todos(pairs ...string) *Log {
	var items []string
	for i := 0; i+1 < len(pairs); i += 2 {
		items = append(items, `{"content":`+Quote(pairs[i])+`,"status":`+Quote(pairs[i+1])+`,"activeForm":"Working"}`)
	}
	list := "[" + strings.Join(items, ",") + "]"
	return l.Call("TodoWrite", `{"todos":`+list+`}`).Result("Todos have been modified successfully.", `{"newTodos":`+list+`}`, false)
}
