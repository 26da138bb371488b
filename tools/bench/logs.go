package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"takeover/internal/agent/claude/claudetest"
)

// client is an agent's side of the hooks.
type client struct {
	name    string
	logPath func(w *world, id string) string
	// The lines that open a log and those of a turn, where claudetest does not write them.
	// They take the time; then the ID and folder, or the prompt, a command's output and the reply.
	opening, turn string
}

var (
	claudeCode = client{name: "claude", logPath: func(w *world, id string) string {
		return filepath.Join(w.home, ".claude", "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(w.project, "-"), id+".jsonl")
	}}
	codex = client{
		name: "codex",
		logPath: func(w *world, id string) string {
			return filepath.Join(w.home, ".codex", "sessions", "2027", "01", "02", "rollout-2027-01-02T09-00-00-"+id+".jsonl")
		},
		opening: `{"timestamp":%[1]q,"type":"session_meta","payload":{"id":%q,"cwd":%q,"originator":"codex-tui","source":"cli","git":{"branch":"main"}}}` + "\n",
		turn: `{"timestamp":%[1]q,"type":"event_msg","payload":{"type":"task_started"}}
{"timestamp":%[1]q,"type":"event_msg","payload":{"type":"user_message","message":%[2]s}}
{"timestamp":%[1]q,"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"call","arguments":"{\"cmd\":\"go test ./...\"}"}}
{"timestamp":%[1]q,"type":"response_item","payload":{"type":"function_call_output","call_id":"call","output":%[3]s}}
{"timestamp":%[1]q,"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":%[4]s}]}}
{"timestamp":%[1]q,"type":"event_msg","payload":{"type":"token_count","info":{"last_token_usage":{"total_tokens":60000},"model_context_window":258400}}}
{"timestamp":%[1]q,"type":"event_msg","payload":{"type":"task_complete","last_agent_message":%[4]s}}
`,
	}
	copilot = client{
		name: "copilot",
		logPath: func(w *world, id string) string {
			return filepath.Join(w.home, ".copilot", "session-state", id, "events.jsonl")
		},
		opening: `{"type":"session.start","timestamp":%[1]q,"data":{"sessionId":%q,"context":{"cwd":%q,"branch":"main"}}}` + "\n",
		turn: `{"type":"user.message","data":{"content":%[2]s},"timestamp":%[1]q}
{"type":"tool.execution_start","data":{"toolCallId":"call","toolName":"bash","arguments":{"command":"go test ./..."}},"timestamp":%[1]q}
{"type":"tool.execution_complete","data":{"toolCallId":"call","success":true,"result":{"content":%[3]s}},"timestamp":%[1]q}
{"type":"assistant.message","data":{"content":%[4]s,"toolRequests":[]},"timestamp":%[1]q}
{"type":"assistant.turn_end","data":{},"timestamp":%[1]q}
`,
	}
)

// transcript is a conversation's log on disk.
type transcript struct {
	w     *world
	agent client
	path  string
	log   claudetest.Log
}

func (w *world) newTranscript(agent client, branch string) *transcript {
	id := w.newID()
	t := &transcript{w, agent, agent.logPath(w, id), claudetest.Log{Session: id, Dir: w.project, Branch: branch, Clock: time.Now}}
	w.writeFile(t.path, "")
	if agent.opening != "" {
		_, _ = fmt.Fprintf(&t.log, agent.opening, t.now(), id, w.project)
	}
	return t
}

// transcript returns a finished conversation of about that size.
func (w *world) transcript(agent client, size int64) *transcript {
	t := w.newTranscript(agent, "main")
	t.work(size)
	t.say("That is all.")
	return t
}

func (t *transcript) now() string { return t.log.Now().Format(time.RFC3339Nano) }

func (t *transcript) work(size int64) {
	seed := uint64(t.w.sessions)
	t.appendTo(func(file *bufio.Writer) {
		if t.agent.turn == "" {
			t.w.must(t.log.Work(file, size, seed))
		}
		for ; t.agent.turn != "" && int64(t.log.Len()) < size; seed += 1 << 20 {
			t.addTurn(claudetest.Prose(25, seed), prose(30*kb, seed), claudetest.Prose(150, seed+1))
		}
	})
}

// say ends the log with a prompt and its reply.
func (t *transcript) say(prompt string) {
	t.appendTo(func(*bufio.Writer) { t.addTurn(prompt, "ok", "Done.") })
}

func (t *transcript) addTurn(prompt, output, reply string) {
	if t.agent.turn == "" {
		t.log.User(prompt).Reply(reply)
		return
	}
	_, _ = fmt.Fprintf(&t.log, t.agent.turn, t.now(), claudetest.Quote(prompt), claudetest.Quote(output), claudetest.Quote(reply))
}

// appendTo adds to the file what write writes, and then what it left in the log.
func (t *transcript) appendTo(write func(*bufio.Writer)) {
	file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_APPEND, 0)
	t.w.must(err)
	buffered := bufio.NewWriterSize(file, 256*kb)
	write(buffered)
	_, _ = t.log.WriteTo(buffered) // Flush reports it
	t.w.must(buffered.Flush())
	t.w.must(file.Close())
}
