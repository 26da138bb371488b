package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/conversation"
	ct "takeover/internal/conversation/conversationtest"
)

const (
	rejected = "The user doesn't want to proceed with this tool use. The tool use was rejected."
	inCwd    = claudetest.Cwd + "/"
)

func asked() *claudetest.Log { return new(claudetest.Log).User("a") }

func queueLine(operation, content string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"sessionId":"s","content":%s}`, operation, claudetest.Quote(content))
}

func TestRecordedLogs(t *testing.T) {
	for name, want := range map[string][]string{
		"interactive": {"prompt Plan the fix for add().", "prompt queued Also keep it POSIX.", "prompt note /note the add fix",
			"prompt Keep it in shell.", "prompt Push it.", "stop declined"},
		"compaction-todos": {"prompt Fix add() in calc.sh.", "summary Scripted summary of the work so far.", "prompt Run the tests.",
			"summary Scripted summary of the work so far.", "prompt What is left?"},
		"subagent-api-error": {"prompt Find where add() is defined.", "report Find add() It is in calc.sh, line 1.", "prompt Now fix it.",
			"stop limited API Error: Request rejected (429) · Number of requests has exceeded your rate limit"},
		"edits-tasks": {"prompt Fix add() in calc.sh, then document it."},
	} {
		path := filepath.Join("testdata", name+".jsonl")
		record := ct.Read(t, logs{}, path)
		ct.Expect(t, ct.Told(record, conversation.Prompt, conversation.Summary, conversation.Report, conversation.Stop), want...)
		if record.Unattended != (name == "edits-tasks") {
			t.Errorf("%s: Unattended is %v", name, record.Unattended)
		}
		log, _ := os.ReadFile(path) // it was just read
		ct.AddsUp(t, logs{}, string(log), 701)
	}
}

func TestWhatFollowsAPrompt(t *testing.T) {
	const (
		queued   = `"attachment":{"type":"queued_command","prompt":"b"},"type":"attachment"`
		finished = "<task-notification><task-id>b1</task-id><status>failed</status><summary>exit code 2</summary><result>Fine so far.</result></task-notification>"
	)
	cron := func() *claudetest.Log {
		return asked().Call("CronCreate", `{"cron":"@daily","prompt":"poll"}`).Result("Scheduled recurring job ab12", `""`, false)
	}
	for name, test := range map[string]struct {
		log  *claudetest.Log
		want []string
	}{
		"editor context":    {asked().User("<ide_opened_file>x</ide_opened_file>\nb <system-reminder>hush</system-reminder>"), []string{"prompt b"}},
		"the user's markup": {asked().User("<div>x</div> is off"), []string{"prompt <div>x</div> is off"}},
		"an image alone":    {asked().Record(`"type":"user","message":{"content":[{"type":"image"}]}`), []string{"prompt [image]"}},
		"client commands":   {asked().Slash("model", "opus").User("<command-name>/novel</command-name>").User("<local-command-stdout>ok</local-command-stdout>"), nil},
		"our command":       {asked().Slash("takeover:handover", ""), []string{"prompt handover /takeover:handover"}},
		"our own words":     {asked().Context("SessionStart", "brief").User("Stop hook feedback:\nx").User("<<<takeover handover A: x>>>\nold\n<<<end handover A>>>"), nil},
		"a goal":            {asked().Slash("goal", "ship it"), []string{"prompt goal ship it"}},
		"a channel":         {asked().Record(`"type":"user","isMeta":true,"origin":{"kind":"channel"},"message":{"content":"<channel source=\"t\">\nb\n</channel>"}`), []string{"prompt channel b"}},
		"other agents":      {asked().Record(`"type":"user","message":{"content":"b"},"origin":{"kind":"peer"}`).User(`<teammate-message id="a">b</teammate-message>`), nil},
		"only in the queue": {asked().Line(queueLine("enqueue", "b")).Line(queueLine("remove", "")), []string{"prompt queued b"}},
		"queue, attached":   {asked().Line(queueLine("enqueue", "b")).Line(queueLine("remove", "b")).Record(queued), []string{"prompt queued b"}},
		"attached, queue":   {asked().Line(queueLine("enqueue", "b")).Record(queued).Line(queueLine("remove", "b")), []string{"prompt queued b"}},
		"taken back":        {asked().Line(queueLine("enqueue", "b")).Line(queueLine("popAll", "b")), nil},
		"never delivered":   {asked().Line(queueLine("enqueue", "b")), []string{"prompt unsent b"}},
		"the client's items": {asked().Line(queueLine("enqueue", `{"task_id":"b1"}`)).Line(queueLine("remove", "")).
			Line(queueLine("enqueue", finished+"\nRead the output")), nil},
		"a refusal in an IDE": {asked().Call("Bash", `{"command":"kill x"}`).Result(rejected+" The user provided the following reason for the rejection:  keep x", `""`, true),
			[]string{"command refused kill x", "prompt objection kill x keep x"}},
		"refused, then allowed": {asked().Call("Bash", `{"command":"git push"}`).Result(rejected, `""`, true).User("b").Bash("git push", 0, ""),
			[]string{"stop declined", "prompt b", "command git push"}},
		"an answer": {asked().Call("AskUserQuestion", `{"questions":[{"question":"Which?"}]}`).Result("Answered", `{"answers":{"Which?":"b"}}`, false),
			[]string{"prompt answer Which? b"}},
		"edits that were not made": {asked().Call("Edit", `{"file_path":"/x"}`).Result("<tool_use_error>no</tool_use_error>", `""`, true).Call("Write", `{"file_path":"/y"}`),
			[]string{"edit failed /x", "edit pending /y"}},
		"a background command": {asked().Bash("make test", 0, "Command running in background with ID: b1.").User(finished), []string{"command failed make test Fine so far."}},
		"a failed subagent": {asked().Call("Agent", `{"description":"Audit"}`).Result("Launched.", `{"isAsync":true,"agentId":"b1"}`, false).User(finished),
			[]string{"report failed Audit exit code 2"}},
		"an active job": {cron(), []string{"schedule pending @daily poll"}},
		"a deleted job": {cron().Call("CronDelete", `{"id":"ab12"}`).Result("ok", `""`, false), []string{"schedule @daily poll"}},
		"a plan":        {asked().User(planOpening + "\n\n# Cache\n\n" + footerOpening), []string{"prompt " + planOpening + "\n\n# Cache", "plan # Cache"}},
		"a crash in mid-line": {asked().Line(`{"parentUuid":"x","type":"user","message":{"content":"lo` + strings.TrimSpace(strings.SplitAfter(asked().Reply("b").String(), "\n")[1])),
			[]string{"reply b"}},
	} {
		t.Run(name, func(t *testing.T) {
			ct.Expect(t, ct.Told(ct.Read(t, logs{}, test.log.File(t)))[1:], test.want...)
			ct.AddsUp(t, logs{}, test.log.String(), 97)
		})
	}
}

func TestLogEndings(t *testing.T) {
	unstated := func(text string) string {
		return `"type":"assistant","message":{"stop_reason":null,"content":[{"type":"text","text":"` + text + `"}]}`
	}
	for want, all := range map[conversation.Ending][]*claudetest.Log{
		conversation.Finished: {asked().Reply("done"), asked().Record(unstated("Done.")), asked().APIError("API Error: 529").User("b").Reply("done"),
			asked().Reply("done").User("<command-name>/novel</command-name>").User("<local-command-stdout></local-command-stdout>"),
			asked().Line(`{"type":"continued-in","sessionId":"s","continuedInSessionId":"next"}`)},
		conversation.MidTurn:     {asked(), asked().Edit("x"), asked().Think("hm", ""), asked().Record(unstated("Now the tests:"))},
		conversation.Interrupted: {asked().Say("So").User("[Request interrupted by user]")},
		conversation.Declined:    {asked().Call("Bash", `{"command":"rm x"}`).Result(rejected, `""`, true)},
		conversation.Limited:     {asked().APIError("You've hit your limit")},
	} {
		for i, log := range all {
			if got := ct.Read(t, logs{}, log.File(t)).Ending; got != want {
				t.Errorf("log %d ends %q, want %q", i, got, want)
			}
		}
	}
}

func TestRewindWithdrawsTurnsButNotEdits(t *testing.T) {
	log := asked().Todos("Fix", "pending").Reply("Fixed.")
	fork := log.Parent
	log.User("in Perl").Edit("calc.pl").Todos("Port", "pending").Bash("prove", 1, "not ok").Reply("Rewritten.")
	log.Parent = fork
	ct.Expect(t, ct.Told(ct.Read(t, logs{}, log.User("in shell").File(t))),
		"prompt a", "tasks [pending Fix]", "reply Fixed.", "edit "+inCwd+"calc.pl rewound", "prompt in shell")
	ct.AddsUp(t, logs{}, log.String(), 300)
}

func TestResultBeforeItsCall(t *testing.T) {
	lines := strings.SplitAfter(asked().Edit("x.go").String(), "\n")
	ct.Expect(t, ct.Told(ct.Read(t, logs{}, ct.Save(t, lines[0]+lines[2]+lines[1]))), "prompt a", "edit "+inCwd+"x.go")
}

func TestOnlyASubagentsEditsAreKept(t *testing.T) {
	sub := strings.ReplaceAll(asked().Edit("deep.go").View("seen.go", "").Bash("make test", 2, "").Reply("found").String(), `"isSidechain":false`, `"isSidechain":true`)
	wrapped := ""
	for line := range strings.Lines(sub) {
		wrapped += `{"type":"progress","data":{"message":` + strings.TrimSpace(line) + `,"type":"agent_progress"}}` + "\n"
	}
	main := asked().Call("Task", `{"description":"Search"}`).Result("found", `{"agentId":"a1"}`, false).String()
	for _, files := range []map[string]string{
		{"s.jsonl": main, "s/subagents/agent-a1.jsonl": sub}, {"s.jsonl": main, "agent-a1.jsonl": sub}, {"s.jsonl": main + sub}, {"s.jsonl": main + wrapped},
	} {
		dir := t.TempDir()
		for name, content := range files {
			ct.Write(t, filepath.Join(dir, name), content)
		}
		ct.Expect(t, ct.Told(ct.Read(t, logs{}, filepath.Join(dir, "s.jsonl"))), "prompt a", "report Search found", "edit "+inCwd+"deep.go")
	}
}

func TestASubagentsLogDoesNotPassForItsParents(t *testing.T) {
	record := ct.Read(t, logs{}, filepath.Join("testdata", "subagent-api-error", "subagents", "agent-a8074c9367a796b21.jsonl"))
	if record.ID != "agent-a8074c9367a796b21" || !record.Unattended {
		t.Errorf("got %+v", record.Header)
	}
}

func TestLogTail(t *testing.T) {
	const usage = 3 + 900 + 60000 + 97
	for name, test := range map[string]struct {
		log  *claudetest.Log
		want agent.Tail
	}{
		"a later result":     {asked().View("x", strings.Repeat("x", 400_000)), agent.Tail{Fill: usage + 100_000}},
		"a limit":            {asked().Reply("b").APIError("API Error: 429"), agent.Tail{Fill: usage, Failure: "rate_limit"}},
		"a subagent":         {asked().Reply("b").Line(`{"type":"assistant","isSidechain":true,"message":{"usage":{"input_tokens":5}}}`), agent.Tail{Fill: usage}},
		"a half-written one": {asked().Reply("b").Line(`{"type":"assistant","message":{"usage":{"input_tokens":5}`), agent.Tail{Fill: usage}},
		"a compaction":       {asked().Reply("b").Summary("s"), agent.Tail{Fill: 9000}},
		"Esc":                {asked().Say("b").User("[Request interrupted by user]"), agent.Tail{Fill: usage + 7, Interrupted: true}},
		"a refusal":          {asked().Call("Bash", "{}").Result(rejected, `""`, true), agent.Tail{Fill: usage + len(rejected)/4, Interrupted: true}},
	} {
		got, err := logs{}.Tail(test.log.File(t))
		test.want.Model, test.want.Answered, test.want.Failed = claudetest.Model+"[1m]", got.Answered, got.Failed
		if err != nil || got != test.want || got.Answered.IsZero() {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestLastReplyIsTheWholeLastTurn(t *testing.T) {
	long := strings.Repeat("長い。", 40_000)
	for want, log := range map[string]*claudetest.Log{
		"one\n\n" + long: asked().Reply("old").Slash("handover", "").Say("one").Edit("x").Think("hm", "").Reply(long),
		"nudged":         asked().Reply("old").Context("Stop", "write one").Reply("nudged"),
		"":               asked().Reply("old").User("b").APIError("429"),
	} {
		if got, err := (logs{}).LastReply(log.File(t)); got != want || err != nil {
			t.Errorf("got %.40q, %v; want %.40q", got, err, want)
		}
	}
}

func TestLogsAreFoundByFolderAndID(t *testing.T) {
	home := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	root := filepath.Join(home, "my_app")
	ours := ct.Write(t, filepath.Join(home, "projects", slug(filepath.Join(root, "web")), "one.jsonl"), "")
	other := ct.Write(t, filepath.Join(home, "projects", slug(root+"s"), "two.jsonl"), "")
	if found := (logs{}).List([]string{root}, time.Time{}); len(found) != 1 || found[0].Path != ours {
		t.Errorf("listed %v", found)
	}
	if path, _ := (logs{}).Locate("two"); path != other {
		t.Errorf("located %q", path)
	}
	ct.Write(t, filepath.Join(home, "settings.json"), "\uFEFF"+`{"cleanupPeriodDays": 7}`)
	if days := (logs{}).KeepDays(); days != 7 {
		t.Errorf("keeps logs for %d days", days)
	}
}
