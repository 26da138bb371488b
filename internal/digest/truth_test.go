package digest_test

import (
	"fmt"
	"strings"
	"testing"

	"takeover/internal/digest"
	"takeover/internal/transcript"
)

func TestTimeDoesNotHideAFailure(t *testing.T) {
	l := new(log).User("Fix it").Bash("go test ./old", 1, "FAIL").Bash("./migrate up", 1, "locked").Bash("cp a gone/", 1, "no such folder")
	for range 5 {
		l.User("Next").Bash("go test ./new", 0, "").Bash("cp a b/", 0, "").Bash("git commit -am Next", 0, "[main 1a2b3c4] Next").Reply("Done.")
	}
	note := entryOf(t, l)
	holds(t, note, "🔴 `go test ./old` failed (exit 1) several turns ago", "🟡 `./migrate up` failed", "Deal with what fails")
	lacks(t, note, "🟡 `cp", "🔴 `cp")
}

func TestEveryFailingCheckIsNamed(t *testing.T) {
	l := new(log).User("Fix it")
	for i := range 20 {
		l.Bash(fmt.Sprintf("go test ./p%d", i), 1, "FAIL")
	}
	if got := strings.Count(entryOf(t, l), "🔴"); got != 20 {
		t.Errorf("%d of 20 failures are named", got)
	}
}

func TestSmallTalkIsNotTheGoal(t *testing.T) {
	const work = "Fix the login redirect"
	for _, test := range []struct{ first, reply, goal string }{
		{"hi", "Hello!", work},
		{"こんにちは", "こんにちは！", work},
		{"what is 2+2", "4", work},
		{"are you there?", "Yes. How can I help?", work},
		{"add dark mode", "To which pages?", "add dark mode"},
		{"how should we cache?", strings.Repeat("There are several ways. ", 20), "how should we cache?"},
	} {
		note := entryOf(t, new(log).User(test.first).Reply(test.reply).User(work).Edit("login.go").Reply("Done."))
		holds(t, note, "Handover - "+test.goal+"\n", "Goal: "+test.goal+"\n", test.first)
	}
	holds(t, entryOf(t, new(log).User("Fix the typo").Edit("a.go").Reply("Done.").User(work).Edit("b.go")), "Goal: Fix the typo")
	holds(t, entryOf(t, new(log).User("Can we cache it?").Reply("Yes.").User("ok do it").Edit("a.go").User(work)), "Goal: Can we cache it?")
	holds(t, entryOf(t, new(log).User("what is 2+2").Line(`{"type":"ai-title","aiTitle":"Arithmetic"}`).Reply("4").User(work)), "Handover - "+work)
}

func TestWindowsSpellingsNameOneFile(t *testing.T) {
	f := &transcript.Facts{
		Cwd:      `C:\My App`,
		Edited:   []transcript.File{{Path: `C:\My App\src\a.ts`}, {Path: "c:/My App/src/a.ts"}, {Path: "/c/My App/src/a.ts"}},
		Commands: []transcript.Command{{Text: `cd "C:\My App" && node C:\My App\gen.js`, Role: transcript.Change}},
	}
	holds(t, digest.Entry(f, options()), "### Edited files\n- src/a.ts\n\n", "- `node gen.js`\n")
}

func TestTasksLeftThroughSeveralCommitsAreDoubted(t *testing.T) {
	l := new(log).User("Port it").Todos("Port the lexer", "in_progress")
	for i := range 3 {
		l.Bash("git commit -am x", 0, fmt.Sprintf("[main 1a2b3c%d] Step", i))
	}
	holds(t, entryOf(t, l), "some of it may be done")
	lacks(t, entryOf(t, l), "Next task")
}

func TestSpareRoomDoesNotCostARule(t *testing.T) {
	filler := strings.Repeat("It has grown a lot since then. ", 20)
	holds(t, entryOf(t, new(log).User("Port it").User(filler+"Never change the schema. "+filler[:155]).User("Now the tests")), "Never change the schema.")
}
