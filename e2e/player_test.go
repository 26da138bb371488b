//go:build e2e && linux

package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"takeover/e2e/rig"
	"takeover/internal/agent/claude"
	"takeover/internal/install"
)

// memoryCap is what a hook may allocate, in KiB, whatever it is fed.
const memoryCap = 512 << 10

// player stands in for the client where a fault needs many runs or exact
// control: it keeps a transcript and calls the hooks of one session.
type player struct {
	t          *testing.T
	w          *rig.World
	id         string
	transcript string
	lastRecord string
	process    *exec.Cmd
	program    string // in place of this checkout's takeover
	keepStdin  bool   // leave the hooks' input open after the event
}

type hookEvent struct {
	Name       string `json:"hook_event_name"`
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Source     string `json:"source,omitempty"`
	Reason     string `json:"reason,omitempty"`
	Trigger    string `json:"trigger,omitempty"`
	Prompt     string `json:"prompt,omitempty"`
	Reply      string `json:"last_assistant_message,omitempty"`
	Error      string `json:"error,omitempty"`
}

type hookAnswer struct {
	Person   string `json:"systemMessage"`
	Refusal  string `json:"reason"` // of a prompt, which then never reaches the model
	Specific struct {
		Model string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}

func newPlayer(t *testing.T, w *rig.World) *player {
	t.Helper()
	id := strings.ToLower(rand.Text())
	p := &player{t: t, w: w, id: id, transcript: filepath.Join(t.TempDir(), id+".jsonl"), process: w.Command("sleep", "infinity")}
	check(t, p.process.Start())
	t.Cleanup(p.crash)
	return p
}

func (p *player) crash() {
	_ = p.process.Process.Kill()
	_ = p.process.Wait()
}

// underMemoryCap prepares a takeover command that dies if it allocates more than memoryCap.
func underMemoryCap(w *rig.World, args ...string) *exec.Cmd {
	return w.Command("sh", append([]string{"-c", fmt.Sprintf(`ulimit -d %d && exec "$0" "$@"`, memoryCap), rig.Binary()}, args...)...)
}

func registered(event string) install.Hook {
	for _, hook := range claude.Events() {
		if hook.Event == event {
			return hook
		}
	}
	panic("takeover has no hook for " + event)
}

// command prepares the hook's process, with the event on its input.
func (p *player) command(event hookEvent) *exec.Cmd {
	event.SessionID, event.Transcript, event.Dir = p.id, p.transcript, p.w.Dir
	input, _ := json.Marshal(event)
	cmd := underMemoryCap(p.w, registered(event.Name).Command)
	if p.program != "" {
		cmd = p.w.Command(p.program, registered(event.Name).Command)
	}
	cmd.Env = append(cmd.Env, "CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_PROJECT_DIR="+p.w.Dir, "CLAUDE_PID="+strconv.Itoa(p.process.Process.Pid))
	cmd.Stdin = bytes.NewReader(input)
	if p.keepStdin {
		cmd.Stdin = openPipe(p.t, input)
	}
	return cmd
}

// openPipe returns a pipe that holds a short input and never ends.
func openPipe(t *testing.T, input []byte) *os.File {
	reader, writer, err := os.Pipe()
	check(t, err)
	t.Cleanup(func() { _, _ = reader.Close(), writer.Close() })
	_, err = writer.Write(input)
	check(t, err)
	return reader
}

func (p *player) fire(event hookEvent) hookAnswer {
	p.t.Helper()
	return runHook(p.t, event.Name, p.command(event))
}

// runHook holds a hook to its contract: it succeeds before the client would give up on it, and its answer can be read.
func runHook(t *testing.T, event string, cmd *exec.Cmd) (answer hookAnswer) {
	t.Helper()
	began := time.Now()
	result := rig.Run(cmd)
	if took, limit := time.Since(began), time.Duration(registered(event).Timeout)*time.Second; took > limit {
		t.Errorf("%s took %s, and the client waits %s", event, took, limit)
	}
	if result.Status != 0 {
		t.Errorf("%s: exit status %d\n%.100s", event, result.Status, result.Stderr)
	}
	rig.Lacks(t, event+"'s output", result.Stdout, "internal error")
	plainTextIsUsual := event == "PreCompact"
	if result.Stdout != "" && json.Unmarshal([]byte(result.Stdout), &answer) != nil && !plainTextIsUsual {
		t.Errorf("%s did not answer in JSON: %.600s", event, result.Stdout)
	}
	return answer
}

// record appends to the transcript. content is JSON, and so are any more fields.
func (p *player) record(role, content string, more ...string) {
	p.t.Helper()
	uuid, parent := rand.Text(), "null"
	if p.lastRecord != "" {
		parent = strconv.Quote(p.lastRecord)
	}
	p.lastRecord = uuid
	file, err := os.OpenFile(p.transcript, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	check(p.t, err)
	_, err = fmt.Fprintf(file, `{"parentUuid":%s,"type":%q,"message":{"id":%q,"role":%[2]q,"model":"claude-opus-5-5","content":%[4]s,"usage":{"input_tokens":15000}},`+
		`"uuid":%[3]q,"timestamp":%[5]q,"cwd":%q,"sessionId":%q,"version":"2.1.328","gitBranch":"main"%s}`+"\n",
		parent, role, uuid, content, time.Now().UTC().Format(time.RFC3339Nano), p.w.Dir, p.id, strings.Join(append([]string{""}, more...), ","))
	check(p.t, err)
	check(p.t, file.Close())
}

func jsonString(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

func (p *player) start() hookAnswer {
	p.t.Helper()
	return p.fire(hookEvent{Name: "SessionStart", Source: "startup"})
}

func (p *player) prompt(prompt string) hookAnswer {
	p.t.Helper()
	answer := p.fire(hookEvent{Name: "UserPromptSubmit", Prompt: prompt})
	if answer.Refusal != "" {
		return answer
	}
	if strings.HasPrefix(prompt, "/") {
		prompt = "<command-name>" + prompt + "</command-name>"
	}
	p.record("user", jsonString(prompt), `"origin":{"kind":"human"}`)
	return answer
}

func (p *player) edit(name string) {
	p.t.Helper()
	id := rand.Text()
	p.record("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":"Write","input":{"file_path":%q,"content":""}}]`, id, p.w.Path(name)))
	p.record("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":"File created"}]`, id))
}

// finishTurn records the model's reply and returns the Stop event that follows it.
func (p *player) finishTurn(reply string) hookEvent {
	p.t.Helper()
	p.record("assistant", `[{"type":"text","text":`+jsonString(reply)+`}]`)
	return hookEvent{Name: "Stop", Reply: reply}
}

// played is what came of a whole session.
type played struct {
	start, handover hookAnswer
}

// wholeSession meets each hook that keeps state: it works, is compacted, hands over, fails and ends.
func (p *player) wholeSession(handover string) (result played) {
	p.t.Helper()
	result.start = p.start()
	p.prompt(taskRequest)
	p.edit(taskFile)
	p.fire(p.finishTurn("The queue is in place."))
	p.fire(hookEvent{Name: "PreCompact", Trigger: "auto"})
	p.fire(hookEvent{Name: "SessionStart", Source: "compact"})
	if result.handover = p.prompt("/handover"); result.handover.Refusal == "" {
		result.handover = p.fire(p.finishTurn(handover))
	}
	p.prompt("One more thing.")
	p.fire(hookEvent{Name: "StopFailure", Error: "rate_limit"})
	p.fire(hookEvent{Name: "SessionEnd", Reason: "prompt_input_exit"})
	p.crash()
	return result
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
