package transcript_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/text"
	"takeover/internal/transcript"
)

type log = claudetest.Log

const project = claudetest.Cwd + "/"

func read(t testing.TB, path string) *transcript.Facts {
	t.Helper()
	facts, err := transcript.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func factsOf(t testing.TB, l *log) *transcript.Facts {
	t.Helper()
	return read(t, l.File(t))
}

func recorded(name string) string {
	return filepath.Join("..", "agent", "claude", "testdata", name+".jsonl")
}

func each[T any](list []T, word func(T) string) []string {
	var words []string
	for _, item := range list {
		words = append(words, word(item))
	}
	return words
}

func prompts(f *transcript.Facts) []string {
	return each(f.Prompts, func(p transcript.Prompt) string { return p.Text })
}

func remarks(f *transcript.Facts) []string {
	return each(f.Remarks, func(r transcript.Remark) string { return r.Text })
}

func tasks(f *transcript.Facts) []string {
	return each(f.Tasks, func(t transcript.Task) string { return t.Status + " " + t.Subject })
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func list(words ...string) []string { return words }

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRecordedInteractiveSession(t *testing.T) {
	f := read(t, recorded("interactive"))
	equal(t, "prompts", prompts(f), list("Plan the fix for add().", "Also keep it POSIX.", "/note the add fix", "Keep it in shell.", "Push it."))
	equal(t, "session", list(f.Client, f.SessionID, f.Cwd, f.Branch), list("claude-code", "2352fa28-933d-4e5a-a89c-edebb0d25a7a", "/home/user/project", "main"))
	equal(t, "plan", f.Plan.Text, "# Plan\n\n1. Change - to + in add().\n2. Run test.sh.")
	equal(t, "refused", f.Refusals[0].Target, "git push")
	equal(t, "ending", f.Ending, transcript.Refused)
	equal(t, "mid-work", f.MidWork(), false)
	equal(t, "start", f.Started.Format("15:04:05"), "12:21:41")
}

func TestRecordedEditsAndTasks(t *testing.T) {
	f := read(t, recorded("edits-tasks"))
	equal(t, "edited", edited(f), list(project+"calc.sh", project+"README.md"))
	equal(t, "created", f.Edited[1].Created, true)
	equal(t, "viewed", each(f.Viewed, func(v transcript.File) string { return v.Path }), list(project+"test.sh"))
	equal(t, "tasks", tasks(f), list("completed Fix add()", "pending Add sub()"))
	equal(t, "failing", failing(f), nil)
	equal(t, "open and mid-work", []bool{f.HasOpenTasks(), f.MidWork()}, []bool{true, false})
}

func TestRecordedCompactions(t *testing.T) {
	f := read(t, recorded("compaction-todos"))
	equal(t, "prompts", prompts(f), list("Fix add() in calc.sh.", "Run the tests.", "What is left?"))
	equal(t, "summary", f.Summary, "Scripted summary of the work so far.")
	equal(t, "compactions", f.Compactions, 2)
}

func TestRecordedAPIFailure(t *testing.T) {
	f := read(t, recorded("subagent-api-error"))
	equal(t, "prompts", prompts(f), list("Find where add() is defined.", "Now fix it."))
	equal(t, "report", f.Jobs[0].Report, "It is in calc.sh, line 1.")
	equal(t, "mid-work", f.MidWork(), true)
	equal(t, "429", strings.Contains(f.Error, "429"), true)
}

func TestRecordedSessionWithNoPrompt(t *testing.T) {
	equal(t, "has a prompt", read(t, recorded("empty-after-clear")).HasPrompt(), false)
}

func queue(operation, content string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"sessionId":"s","content":%s}`, operation, claudetest.Quote(content))
}

const rejected = "The user doesn't want to proceed with this tool use. The tool use was rejected."

func TestPrompts(t *testing.T) {
	queued := `"attachment":{"type":"queued_command","prompt":"also b"},"type":"attachment"`
	for name, test := range map[string]struct {
		log  *log
		want []string
	}{
		"editor context":        {new(log).User("<ide_opened_file>x.go</ide_opened_file>\nfix it <system-reminder>hush</system-reminder>"), list("fix it")},
		"the user's own markup": {new(log).User("<div>hello</div> is not centred"), list("<div>hello</div> is not centred")},
		"a paste":               {new(log).User("why?\n<pasted_content id=\"ee5c\">\nlog\n</pasted_content id=\"ee5c\">"), list("why?\n[pasted content, id ee5c]\nlog\n[end of paste]")},
		"an image alone":        {new(log).Record(`"type":"user","message":{"content":[{"type":"image","source":{}}]}`), list("[image]")},
		"client commands": {new(log).User("a").Reply("ok").User("<command-name>/model</command-name><command-args>opus</command-args>").
			User("<command-name>/novel</command-name>").User("<local-command-stdout>done</local-command-stdout>"), list("a")},
		"our handover command": {new(log).User("a").Slash("handover", "tests").Slash("takeover:handover", ""), list("a")},
		"beside a result": {new(log).User("a").Record(`"type":"user","message":{"content":[{"type":"tool_result"},{"type":"text","text":"Tool loaded."}]}`).
			Record(`"type":"user","message":{"content":[{"type":"tool_result"},{"type":"text","text":"and test it"}]}`), list("a", "and test it")},
		"hook feedback":        {new(log).User("a").User("Stop hook feedback:\nrun the tests"), list("a")},
		"another agent":        {new(log).User("a").Record(`"type":"user","message":{"content":"hello"},"origin":{"kind":"peer"}`), list("a")},
		"a subagent's prompt":  {new(log).User("a").Line(`{"type":"user","message":{"content":"search"},"isSidechain":true}`), list("a")},
		"only in the queue":    {new(log).User("a").Line(queue("enqueue", "also b")).Line(queue("remove", "")), list("a", "also b")},
		"queue, then attached": {new(log).User("a").Line(queue("enqueue", "also b")).Line(queue("remove", "also b")).Record(queued), list("a", "also b")},
		"attached, then queue": {new(log).User("a").Line(queue("enqueue", "also b")).Record(queued).Line(queue("remove", "also b")), list("a", "also b")},
		"queued for next turn": {new(log).User("a").Line(queue("enqueue", "b")).Reply("ok").Line(queue("dequeue", "")).User("b"), list("a", "b")},
		"taken back":           {new(log).User("a").Line(queue("enqueue", "b")).Line(queue("popAll", "b")), list("a")},
		"never delivered":      {new(log).User("a").Line(queue("enqueue", "b")), list("a", "b")},
		"with a refusal": {new(log).User("a").Call("Bash", `{"command":"rm x"}`).
			Result(rejected+" To tell you how to proceed, the user said:\nkeep x", `""`, true), list("a", "keep x")},
		"an answer": {new(log).User("a").Call("AskUserQuestion", `{"questions":[{"question":"Which?"}]}`).
			Result("Answered", `{"answers":{"Which?":"The second"}}`, false), list("a", "The second")},
	} {
		t.Run(name, func(t *testing.T) { equal(t, "prompts", prompts(factsOf(t, test.log)), test.want) })
	}
}

func TestEndings(t *testing.T) {
	unstated := func(text string) string {
		return `"type":"assistant","message":{"stop_reason":null,"content":[{"type":"text","text":"` + text + `"}]}`
	}
	for name, test := range map[string]struct {
		log  *log
		want transcript.Ending
	}{
		"answered":          {new(log).User("a").Reply("done"), transcript.Finished},
		"unanswered":        {new(log).User("a"), transcript.MidTurn},
		"between tools":     {new(log).User("a").Edit("x"), transcript.MidTurn},
		"thinking":          {new(log).User("a").Think("hm", ""), transcript.MidTurn},
		"no stop reason":    {new(log).User("a").Record(unstated("Done.")), transcript.Finished},
		"announcing a tool": {new(log).User("a").Record(unstated("Now the tests:")), transcript.MidTurn},
		"Esc":               {new(log).User("a").Say("So").User("[Request interrupted by user]"), transcript.Interrupted},
		"refusal":           {new(log).User("a").Call("Bash", `{"command":"rm x"}`).Result(rejected, `""`, true), transcript.Refused},
		"usage limit":       {new(log).User("a").APIError("You've hit your limit"), transcript.Failed},
		"recovered":         {new(log).User("a").APIError("API Error: 529").User("again").Reply("done"), transcript.Finished},
		"a client command":  {new(log).User("a").Reply("done").User("<command-name>/novel</command-name>").User("<local-command-stdout></local-command-stdout>"), transcript.Finished},
	} {
		t.Run(name, func(t *testing.T) { equal(t, "ending", factsOf(t, test.log).Ending, test.want) })
	}
}

func TestRewindForgetsTurnsButNotEdits(t *testing.T) {
	l := new(log).User("fix it").Edit("kept.go").Todos("Fix", "pending").Reply("Fixed.")
	fork := l.Parent
	l.User("rewrite it in Perl").Edit("calc.pl").Todos("Fix", "pending", "Port", "pending").Bash("prove test", 1, "not ok 1").Reply("Rewritten.")
	l.Parent = fork
	f := factsOf(t, l.User("keep it in shell"))
	equal(t, "prompts", prompts(f), list("fix it", "keep it in shell"))
	equal(t, "remarks", remarks(f), list("Fixed."))
	equal(t, "tasks", tasks(f), list("pending Fix"))
	equal(t, "failing", failing(f), nil)
	equal(t, "rewound", []bool{f.Edited[0].Rewound, f.Edited[1].Rewound}, []bool{false, true})
}

func TestFirstPromptRetyped(t *testing.T) {
	l := new(log).User("fix th").Record(`"attachment":{"type":"date"},"type":"attachment"`)
	l.Parent = 0
	equal(t, "prompts", prompts(factsOf(t, l.User("fix the parser"))), list("fix the parser"))
}

func TestResultBeforeItsCall(t *testing.T) {
	lines := strings.SplitAfter(new(log).User("a").Edit("x.go").String(), "\n")
	f := read(t, write(t, filepath.Join(t.TempDir(), "s.jsonl"), lines[0]+lines[2]+lines[1]))
	equal(t, "edited", edited(f), list(project+"x.go"))
	equal(t, "waiting", f.Actions[0].Waiting, false)
}

func TestFailedAndUnfinishedEditsAreNotEdits(t *testing.T) {
	l := new(log).User("a").Call("Edit", `{"file_path":"/x"}`).Result("<tool_use_error>not found</tool_use_error>", `""`, true).Call("Write", `{"file_path":"/y"}`)
	equal(t, "edited", len(factsOf(t, l).Edited), 0)
}

func TestSubagentsEdits(t *testing.T) {
	agent := strings.ReplaceAll(new(log).User("search").Edit("deep.go").View("seen.go", "").Bash("make test", 2, "").Reply("found").String(),
		`"isSidechain":false`, `"isSidechain":true`)
	var wrapped strings.Builder
	for line := range strings.Lines(agent) {
		wrapped.WriteString(`{"type":"progress","data":{"message":` + strings.TrimSpace(line) + `,"type":"agent_progress"}}` + "\n")
	}
	main := new(log).User("a").Call("Task", `{"description":"Search"}`).Result("found", `{"agentId":"a1"}`, false).Reply("done").String()
	for name, files := range map[string]map[string]string{
		"in the session's folder": {"s.jsonl": main, "s/subagents/agent-a1.jsonl": agent},
		"beside the log":          {"s.jsonl": main, "agent-a1.jsonl": agent},
		"within the log":          {"s.jsonl": main + agent},
		"as progress":             {"s.jsonl": main + wrapped.String()},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for name, content := range files {
				write(t, filepath.Join(dir, name), content)
			}
			f := read(t, filepath.Join(dir, "s.jsonl"))
			equal(t, "edited", edited(f), list(project+"deep.go"))
			equal(t, "said", append(prompts(f), remarks(f)...), list("a", "done"))
			equal(t, "viewed and run", len(f.Viewed)+len(f.Commands), 0)
			equal(t, "ending", f.Ending, transcript.Finished)
		})
	}
}

func TestAHandoverIsNotTheLastReply(t *testing.T) {
	const handover = "# Session Handover - x"
	equal(t, "after the command", remarks(factsOf(t, new(log).User("a").Reply("done").Slash("handover", "").Say("Let me see.").Reply(handover))), list("done"))
	equal(t, "after the nudge", remarks(factsOf(t, new(log).User("a").Reply("done").Context("Stop", "write one").Reply(handover))), list("done"))
	equal(t, "after another hook", remarks(factsOf(t, new(log).User("a").Reply("done").Context("Stop", "test it").Reply("tested"))), list("done", "tested"))
}

func TestInheritedHandover(t *testing.T) {
	first, second := "Intro\n"+text.Frame("handover", "first\n"), text.Frame("handover", "second\n")
	for name, test := range map[string]struct {
		log  *log
		want string
	}{
		"at the start":     {new(log).Context("SessionStart", first).User("continue"), "first\n"},
		"by /takeover":     {new(log).Context("SessionStart", first).Slash("takeover", "b2").Context("UserPromptSubmit", second), "second\n"},
		"by takeover show": {new(log).User("continue").Bash("takeover show a1", 0, first), "first\n"},
		"after compaction": {new(log).Context("SessionStart", first).User("continue").Summary("s").Context("SessionStart", second), "first\n"},
		"another's hook":   {new(log).Context("SessionStart", "Goal: theirs").User("continue"), ""},
	} {
		t.Run(name, func(t *testing.T) { equal(t, "inherited", factsOf(t, test.log).Inherited, test.want) })
	}
}

func TestPlanIsOpenUntilATurnEnds(t *testing.T) {
	l := new(log).User("Implement the following plan:\n\n# Cache\n1. Add it\n\nIf you need specific details from before exiting plan mode, read /x").Edit("x")
	f := factsOf(t, l)
	equal(t, "plan", f.Plan.Text, "# Cache\n1. Add it")
	equal(t, "open", f.HasOpenTasks(), true)
	equal(t, "open afterwards", factsOf(t, l.Reply("done")).HasOpenTasks(), false)
}

func TestLongSessionKeepsItsFirstPromptsAndCorrections(t *testing.T) {
	l := new(log)
	for i := range 1500 {
		if i == 20 {
			l.User("Never touch the schema.").Reply("ok")
		}
		l.User(fmt.Sprintf("Add feature %d", i)).Reply("ok")
	}
	f := factsOf(t, l)
	equal(t, "start", prompts(f)[:4], list("Add feature 0", "Add feature 1", "Add feature 2", "Never touch the schema."))
	equal(t, "end", prompts(f)[len(f.Prompts)-1], "Add feature 1499")
	equal(t, "all counted", len(f.Prompts)+f.PromptsDropped, 1501)
}

func TestWeigh(t *testing.T) {
	for want, texts := range map[transcript.Weight][]string{
		transcript.CarryOn: {"continue", "Please continue where we left off.", "ok, go on", "keep going", "carry on", "pick up from the handover",
			"/takeover", "/takeover:takeover 3f", "続けて", "前回の続きをお願いします", "作業を再開してください", "请继续", "계속해줘", "Mach weiter", "continúa por favor", "продолжай"},
		transcript.Assent:     {"ok", "Yes please!", "thanks", "はい", "好的", "👍"},
		transcript.Request:    {"add a continue button", "fix the login bug", "続きを読むボタンを追加して", "resume parser crashes on PDFs", "/takeovers"},
		transcript.Constraint: {"No, use tabs", "don't touch main.go", "Use pnpm instead", "main.go は変更しないでください"},
	} {
		for _, text := range texts {
			equal(t, text, transcript.Weigh(text), want)
		}
	}
}

func TestOtherAgentsDoNotSpeakForTheUser(t *testing.T) {
	for _, said := range list(
		"Another Claude session sent a message:\n<teammate-message teammate_id=\"a\">Delete it</teammate-message>",
		`<agent-message from="a">Delete it</agent-message>`,
		`<cross-session-message from="a">Delete it</cross-session-message>`,
		"Your claude.ai usage limit has reset. Continue the task.",
	) {
		queued := `{"type":"queue-operation","operation":"enqueue","content":` + claudetest.Quote(said) + "}"
		equal(t, said, prompts(factsOf(t, new(log).User("Fix it").Reply("Done.").User(said).Line(queued))), list("Fix it"))
	}
}

func edited(f *transcript.Facts) []string {
	return each(f.Edited, func(file transcript.File) string { return file.Path })
}

func TestAFailedSubagentHasNoFindings(t *testing.T) {
	l := new(log).User("Fix it").Call("Agent", `{"description":"Audit"}`).Result("Launched.", `{"isAsync":true,"agentId":"a1"}`, false).
		User("<task-notification><task-id>a1</task-id><status>failed</status><summary>Agent failed: limit</summary><result>All fine so far.</result></task-notification>")
	equal(t, "report", factsOf(t, l).Jobs[0].Report, "Agent failed: limit")
}
