package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"takeover/internal/conversation"
	ct "takeover/internal/conversation/conversationtest"
)

func envelope(kind, payload string) string {
	return `{"timestamp":"2026-04-11T20:34:05.811Z","type":"` + kind + `","payload":` + payload + "}\n"
}

func itemLine(format string, args ...any) string {
	return envelope("response_item", fmt.Sprintf(format, args...))
}

func eventLine(payload string) string { return envelope("event_msg", payload) }

func said(role, text string) string {
	return itemLine(`{"type":"message","role":%q,"content":[{"text":%q}]}`, role, text)
}

func called(name, arguments, output string) string {
	return itemLine(`{"type":"function_call","name":%q,"arguments":%q,"call_id":"c1"}`, name, arguments) +
		itemLine(`{"type":"function_call_output","call_id":"c1","output":%q}`, output)
}

func scripted(script, header, printed string) string {
	return itemLine(`{"type":"custom_tool_call","name":"exec","call_id":"c1","input":%q}`, script) +
		itemLine(`{"type":"custom_tool_call_output","call_id":"c1","output":[{"text":%q},{"text":%q}]}`, header+"\nOutput:\n", printed)
}

func turn(prompt string) string {
	return said("user", prompt) + eventLine(`{"type":"user_message","message":"`+prompt+`"}`)
}

func begun() string {
	return envelope("session_meta", `{"id":"s1","cwd":"/p","git":{"branch":"dev"}}`) + said("user", "# AGENTS.md instructions for /p") + turn("a")
}

func TestWhatFollowsAPrompt(t *testing.T) {
	const done = "Script completed"
	for name, test := range map[string]struct {
		log  string
		want []string
	}{
		"a patch": {called("apply_patch", `{"input":"*** Begin Patch\n*** Add File: n.go\n*** Update File: a.go\n*** Move to: b.go\n"}`, "Success."),
			[]string{"edit created /p/n.go", "edit deleted /p/a.go", "edit created /p/b.go"}},
		"a failed patch": {called("apply_patch", `{"input":"*** Begin Patch\n*** Update File: a.go\n"}`, "verification failed"), []string{"edit failed /p/a.go"}},
		"a polled command": {called("exec_command", `{"cmd":"go test"}`, "Process running with session ID 49\nOutput:\n--- FAIL: TestA\n") +
			called("write_stdin", `{"session_id":49}`, "Process exited with code 1\nOutput:\n"), []string{"command failed go test --- FAIL: TestA"}},
		"a reply in both forms": {eventLine(`{"type":"agent_message","message":"b"}`) + said("assistant", "b"), []string{"reply b"}},
		"a rollback":            {turn("a") + turn("b") + eventLine(`{"type":"thread_rolled_back","num_turns":1}`) + turn("c"), []string{"prompt a", "prompt c"}},
		"an answer": {called("request_user_input", `{"questions":[{"id":"db","question":"Which?"}]}`, `{"answers":{"db":{"answers":["SQLite","user_note: one file"]}}}`),
			[]string{"prompt answer Which? SQLite\none file"}},
		"a silent limit": {eventLine(`{"type":"token_count","rate_limits":{"primary":{"used_percent":100.0}}}`) + eventLine(`{"type":"task_complete"}`),
			[]string{"stop limited usage limit reached"}},
		"scripts": {scripted(`tools.update_plan({plan: [{step: '調べる', status: "completed"}, {"step": "Fix \"it\"", "status": "pending"}]})`, done, "{}") +
			scripted("tools.apply_patch(`*** Begin Patch\n*** Add File: b.go\n*** End Patch`)", done, "{}") +
			scripted(`text((await tools.exec_command({cmd: "go vet"})).output)`, done, "a.go:3:1: bad") +
			scripted(`tools.exec_command({cmd: "npm publish"})`, "Script failed", "not allowed") +
			scripted("tools.exec_command({cmd: `make`})", done, `{"session_id":7,"output":"error: no\n"}`) +
			scripted(`tools.write_stdin({session_id: 7})`, done, `{"exit_code":2,"output":""}`),
			[]string{`tasks [completed 調べる] [pending Fix "it"]`, "edit created /p/b.go", "command failed go vet a.go:3:1: bad", "command failed make error: no"}},
	} {
		t.Run(name, func(t *testing.T) {
			ct.Expect(t, ct.Told(ct.Read(t, logs{}, ct.Save(t, begun()+test.log)))[1:], test.want...)
			ct.AddsUp(t, logs{}, begun()+test.log, 83)
		})
	}
}

func TestRolloutFromBeforeEnvelopes(t *testing.T) {
	record := ct.Read(t, logs{}, ct.Save(t, `{"id":"s0","timestamp":"2025-08-20T13:20:47.060Z","instructions":null}
{"type":"message","role":"user","content":[{"text":"<environment_context>\nCurrent working directory: /p\n</environment_context>"}]}
{"type":"message","role":"user","content":[{"text":"# Context\n\n## My request for Codex:\nfix it"}]}
{"type":"function_call","name":"shell","arguments":"{\"command\":[\"bash\",\"-lc\",\"make\"]}","call_id":"c"}
{"type":"function_call_output","call_id":"c","output":"{\"output\":\"no\",\"metadata\":{\"exit_code\":2}}"}`))
	ct.Expect(t, append(ct.Told(record), record.ID, record.Folder), "prompt fix it", "command failed make no", "s0", "/p")
}

func TestBranchFollowsASwitch(t *testing.T) {
	record := ct.Read(t, logs{}, ct.Save(t, begun()+called("exec_command", `{"cmd":"git checkout fix"}`, "Process exited with code 0\nOutput:\nSwitched to branch 'fix'")))
	ct.Expect(t, []string{record.Events[0].Branch, record.Branch}, "dev", "fix")
}

func TestForkBeginsWithItsCompressedParent(t *testing.T) {
	home := t.TempDir()
	t.Setenv("CODEX_HOME", home)
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	ct.Write(t, filepath.Join(home, "archived_sessions", "rollout-2026-04-11T20-34-05-s1.jsonl.zst"), string(encoder.EncodeAll([]byte(begun()+turn("later")), nil)))
	fork := ct.Write(t, filepath.Join(home, "sessions", "2026", "rollout-2026-04-12T20-34-05-s2.jsonl"),
		envelope("session_meta", `{"id":"s2","cwd":"/q","history_base":{"thread_id":"s1","end_byte_offset":`+strconv.Itoa(len(begun()))+`}}`)+turn("b"))
	record := ct.Read(t, logs{}, fork)
	located, _ := logs{}.Locate("s2")
	ct.Expect(t, append(ct.Told(record), record.ID, located, strconv.Itoa(len(logs{}.List(nil, time.Time{})))), "prompt a", "prompt b", "s2", fork, "2")
}

func TestRecordedRollouts(t *testing.T) {
	for _, name := range []string{"headless", "interactive"} {
		path := filepath.Join("testdata", name+".jsonl")
		record := ct.Read(t, logs{}, path)
		ct.Expect(t, ct.Told(record, conversation.Reply, conversation.Edit), "edit /home/user/project/calc.py", "reply add() is fixed and the test passes.")
		tail, err := logs{}.Tail(path)
		if err != nil || tail.Failure != "rate_limit" || tail.Window != 258400 || tail.Unattended != (name == "headless") || record.Unattended != tail.Unattended || record.Ending != conversation.Limited {
			t.Errorf("%s: got %+v, %v and %+v", name, tail, err, record.Header)
		}
		log, _ := os.ReadFile(path) // it was just read
		ct.AddsUp(t, logs{}, string(log), 701)
		first, _, _ := strings.Cut(string(log), `"type":"task_complete"`)
		reply, _ := logs{}.LastReply(ct.Save(t, first))
		ct.Expect(t, []string{reply}, "add() is fixed and the test passes.")
	}
}
