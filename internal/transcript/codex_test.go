package transcript_test

import (
	"path/filepath"
	"strings"
	"testing"

	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/transcript"
)

func wrap(kind, payload string) string {
	return `{"timestamp":"2026-04-11T20:34:05.811Z","type":"` + kind + `","payload":` + payload + "}\n"
}

func item(payload string) string  { return wrap("response_item", payload) }
func event(payload string) string { return wrap("event_msg", payload) }

func codexMessage(role, text string) string {
	return `{"type":"message","role":"` + role + `","content":[{"type":"input_text","text":` + claudetest.Quote(text) + `}]}`
}

func codexCall(name, arguments string) string {
	return `{"type":"function_call","name":"` + name + `","arguments":` + claudetest.Quote(arguments) + `,"call_id":"c1"}`
}

func codexOutput(output string) string {
	return `{"type":"function_call_output","call_id":"c1","output":` + claudetest.Quote(output) + `}`
}

func codexTurn(prompt string) string {
	return item(codexMessage("user", prompt)) + event(`{"type":"user_message","message":"`+prompt+`"}`)
}

func readCodex(t *testing.T, lines ...string) *transcript.Facts {
	t.Helper()
	header := wrap("session_meta", `{"id":"s1","cwd":"/p","git":{"branch":"dev"}}`) +
		item(codexMessage("user", "# AGENTS.md instructions for /p\n\nBe brief.")) +
		item(codexMessage("user", "<environment_context>\n<cwd>/p</cwd>\n</environment_context>"))
	return read(t, write(t, filepath.Join(t.TempDir(), "rollout.jsonl"), header+strings.Join(lines, "")))
}

func TestCodex(t *testing.T) {
	patch := "*** Begin Patch\n*** Add File: new.go\n+x\n*** Update File: a/old.go\n*** Move to: b/old.go\n*** End Patch"
	f := readCodex(t, codexTurn("fix it"),
		item(codexCall("update_plan", `{"plan":[{"step":"Fix","status":"in_progress"}]}`)), item(codexOutput("Plan updated")),
		item(`{"type":"custom_tool_call","name":"apply_patch","call_id":"c1","input":`+claudetest.Quote(patch)+`}`),
		item(codexOutput(`{"output":"Success.","metadata":{"exit_code":0}}`)),
		item(`{"type":"custom_tool_call","name":"apply_patch","call_id":"c1","input":"*** Begin Patch\n*** Update File: no.go\n"}`),
		item(codexOutput("apply_patch verification failed: no such lines")),
		item(codexCall("exec_command", `{"cmd":"go test ./..."}`)),
		item(codexOutput("Chunk ID: 1\nProcess running with session ID 49\nOutput:\n--- FAIL: TestA\n")),
		item(codexCall("write_stdin", `{"session_id":49}`)),
		item(codexOutput("Chunk ID: 2\nProcess exited with code 1\nOutput:\n")),
		event(`{"type":"agent_message","message":"It fails."}`), item(codexMessage("assistant", "It fails.")),
		event(`{"type":"task_complete","last_agent_message":"It fails."}`))
	equal(t, "session", list(f.Client, f.SessionID, f.Cwd, f.Branch), list("codex", "s1", "/p", "dev"))
	equal(t, "said", append(prompts(f), remarks(f)...), list("fix it", "It fails."))
	equal(t, "tasks", tasks(f), list("in_progress Fix"))
	equal(t, "edited", edited(f), list("/p/new.go", "/p/a/old.go", "/p/b/old.go"))
	equal(t, "moved away", f.Edited[1].Deleted, true)
	equal(t, "failing", failing(f), list("go test ./..."))
	equal(t, "error", f.Commands[0].Output, "--- FAIL: TestA")
	equal(t, "ending", f.Ending, transcript.Finished)
}

func TestCodexBeforeEnvelopes(t *testing.T) {
	f := read(t, write(t, filepath.Join(t.TempDir(), "rollout.jsonl"), strings.Join(list(
		`{"id":"s0","timestamp":"2025-08-20T13:20:47.060Z","instructions":null,"git":{"branch":"main"}}`,
		`{"record_type":"state"}`,
		codexMessage("user", "<environment_context>\nCurrent working directory: /p\n</environment_context>"),
		codexMessage("user", "# Context from my IDE setup:\n\n## My request for Codex:\nfix it"),
		codexCall("shell", `{"command":["apply_patch","*** Begin Patch\n*** Update File: a.go\n*** End Patch"]}`),
		codexOutput(`{"output":"Success.","metadata":{"exit_code":0}}`),
		codexCall("shell", `{"command":["bash","-lc","make test"]}`),
		codexOutput(`{"output":"error: no","metadata":{"exit_code":2}}`),
	), "\n")))
	equal(t, "session", list(f.Client, f.SessionID, f.Cwd), list("codex", "s0", "/p"))
	equal(t, "prompts", prompts(f), list("fix it"))
	equal(t, "edited", edited(f), list("/p/a.go"))
	equal(t, "failing", failing(f), list("make test"))
	equal(t, "mid-work", f.MidWork(), true)
}

func TestCodexCompletedItems(t *testing.T) {
	completed := func(item string) string { return event(`{"type":"item_completed","item":` + item + `}`) }
	f := readCodex(t, item(codexMessage("user", "fix it")), completed(`{"type":"UserMessage","content":[{"type":"text","text":"fix it"}]}`),
		completed(`{"type":"FileChange","status":"completed","changes":{"/p/a.go":{"type":"update"}}}`),
		completed(`{"type":"CommandExecution","id":"e1","command":["/bin/zsh","-lc","make test"],"aggregated_output":"no","exit_code":2}`))
	equal(t, "prompts", prompts(f), list("fix it"))
	equal(t, "edited", edited(f), list("/p/a.go"))
	equal(t, "failing", failing(f), list("make test"))
}

func TestCodexEndings(t *testing.T) {
	unanswered := event(`{"type":"task_complete","last_agent_message":null}`)
	limit := readCodex(t, codexTurn("a"), event(`{"type":"token_count","rate_limits":{"primary":{"used_percent":100.0}}}`), unanswered)
	equal(t, "at the limit", limit.Error, "usage limit reached")
	equal(t, "with no answer", readCodex(t, codexTurn("a"), unanswered).MidWork(), true)
	equal(t, "aborted", readCodex(t, codexTurn("a"), event(`{"type":"turn_aborted","reason":"interrupted"}`)).Ending, transcript.Interrupted)
}

func TestCodexRollbackAndRepeats(t *testing.T) {
	f := readCodex(t, codexTurn("a"), codexTurn("a"), codexTurn("b"), event(`{"type":"thread_rolled_back","num_turns":1}`), codexTurn("c"))
	equal(t, "prompts", prompts(f), list("a", "a", "c"))
}

func codexScript(script, header, printed string) string {
	return item(`{"type":"custom_tool_call","name":"exec","call_id":"c1","input":`+claudetest.Quote(script)+`}`) +
		item(`{"type":"custom_tool_call_output","call_id":"c1","output":[{"text":"`+header+`\nWall time 0.1 seconds\nOutput:\n"},{"text":`+claudetest.Quote(printed)+`}]}`)
}

func TestCodexScripts(t *testing.T) {
	const done = "Script completed"
	f := readCodex(t, codexTurn("fix it"),
		codexScript(`await tools.update_plan({explanation: "next step: x", plan: [{step: '調べる', status: "completed"}, {"step": "Fix \"it\"", "status": "pending"}]})`, done, "{}"),
		codexScript(`await tools.apply_patch("*** Begin Patch\n*** Update File: a.go\n*** End Patch")`, done, "{}"),
		codexScript("await tools.apply_patch(`*** Begin Patch\n*** Add File: b.go\n*** End Patch`)", done, "{}"),
		codexScript(`const r = await tools.exec_command({cmd: "go vet ./..."}); text(r.output)`, done, "a.go:3:1: unreachable code"),
		codexScript(`text(await tools.exec_command({cmd: "npm publish"}))`, "Script failed", "Script error: not allowed"),
		codexScript(`text(await tools.exec_command({cmd: "git commit -am Fix"}))`, done, `{"exit_code":0,"output":"[dev 1a2b3c4] Fix\n"}`),
		codexScript("text(await tools.exec_command({cmd: `make test`}))", done, `{"session_id":7,"output":"error: no\n"}`),
		codexScript(`text(await tools.write_stdin({session_id: 7}))`, done, `{"exit_code":2,"output":""}`))
	equal(t, "tasks", tasks(f), list("completed 調べる", `pending Fix "it"`))
	equal(t, "edited", edited(f), list("/p/a.go", "/p/b.go"))
	equal(t, "failing", failing(f), list("go vet ./...", "make test"))
	equal(t, "error", f.Commands[len(f.Commands)-1].Output, "error: no")
	equal(t, "commits", len(f.Commits), 1)
}

func TestCodexPrefersALoggedStatusToAScriptsOutput(t *testing.T) {
	call, output, _ := strings.Cut(codexScript(`text((await tools.exec_command({cmd: "make test"})).output)`, "Script completed", "no"), "\n")
	f := readCodex(t, codexTurn("a"), call+"\n",
		event(`{"type":"item_completed","item":{"type":"CommandExecution","id":"e1","command":["sh","-c","make test"],"exit_code":2}}`), output)
	equal(t, "failing", failing(f), list("make test"))
}

func TestCodexMarkupInReplies(t *testing.T) {
	f := readCodex(t, codexTurn("a"), item(codexMessage("assistant", "<proposed_plan>\n1. Fix\n</proposed_plan><oai-mem-citation>x</oai-mem-citation>")))
	equal(t, "reply", remarks(f), list("Proposed plan:\n1. Fix"))
}
