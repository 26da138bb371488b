package brief

import (
	"fmt"
	"strings"
	"testing"

	"takeover/internal/conversation"
)

func TestAFailureIsCriticalOnlyWhileNothingSpeaksAgainstIt(t *testing.T) {
	failed := func(line string) *talk { return newTalk().user("Fix it").run(line, 1, "it broke") }
	const critical, inDoubt, gone = "🔴", ", but ", ""
	for name, test := range map[string]struct {
		*talk
		want string
	}{
		"nothing followed":         {failed("go test ./api"), critical},
		"an edit is under way":     {failed("go test ./api").edit("a.go"), critical},
		"the model says so":        {failed("go test ./api").reply("Nine tests pass, but one fails."), critical},
		"time passed":              {failed("go test ./api").reply("A test fails.").ramble("en", 9), critical},
		"other tests passed":       {failed("go test ./api").edit("a.go").run("go test ./web", 0, ""), critical},
		"fewer tests passed":       {failed("go test ./api").run("go test ./api -run TestA", 0, ""), critical},
		"it passed without -race":  {failed("go test -race ./api").run("go test ./api", 0, ""), critical},
		"a migration failed":       {failed("./migrate up").say("It is locked."), critical},
		"the model let it be":      {failed("go test ./api").reply("The review has no findings."), inDoubt},
		"it was a trial":           {failed("./tool --bogus").reply("A bad flag gives an error."), inDoubt},
		"it passed":                {failed("make test").run("make test", 0, ""), gone},
		"more passed":              {failed("go test ./api -run TestA").run("CI=1 go test -count 1 ./... | tail", 0, ""), gone},
		"tests compiled it":        {failed("cargo check --workspace").run("cargo test --workspace", 0, ""), gone},
		"it only looked":           {failed("ls gone").reply("Done."), gone},
		"the merge was concluded":  {failed("git merge main").run("git commit", 0, "").reply("Done."), gone},
		"another runner passed":    {failed("npx vitest run a.test.ts").edit("a.ts").run("npm test", 0, ""), inDoubt},
		"its parts passed":         {failed("go test ./... && make lint").run("make lint", 0, "").run("go test ./...", 0, ""), gone},
		"one part passed":          {failed("go test ./... && make lint").run("make lint", 0, ""), inDoubt},
		"the work was committed":   {failed("go test ./api").commit("Fix it"), inDoubt},
		"it was meant to fail":     {failed("go test ./api").say("It fails without the fix, as it should."), inDoubt},
		"it was meant, in Chinese": {failed("go test ./api").say("测试失败，符合预期。"), inDoubt},
		"a probe was worked round": {failed("redis-cli ping").run("nc -z localhost 6379", 0, ""), inDoubt},
	} {
		got := test.both()
		if strings.Contains(got, critical) != (test.want == critical) || strings.Contains(got, "it broke") != (test.want != gone) || !strings.Contains(got, test.want) {
			t.Errorf("when %s, want %q of\n%s", name, test.want, got)
		}
	}
}

func TestEveryFailingCheckIsNamedOnce(t *testing.T) {
	c := newTalk().user("Fix it")
	for i := range 40 {
		c.run(fmt.Sprintf("go test ./p%d", i%20), 1, "FAIL")
	}
	if got := strings.Count(c.both(), "🔴"); got != 20 {
		t.Errorf("%d of 20 failures are named", got)
	}
}

func TestAPassIsDatedAgainstLaterEdits(t *testing.T) {
	c := newTalk().user("Fix it").run("make test", 0, "12 passed")
	expect(t, c.reply("Done.").first(), "`make test` passed: 12 passed\n", "!Stopped")
	expect(t, c.edit("a.go").reply("Done.").first(), "before later edits")
}

func TestTheGoalIsTheWorkInHand(t *testing.T) {
	const work = "Fix the redirect that follows a failed login"
	then := func(c *talk) *talk { return c.user(work).edit("login.go").reply("Done.") }
	pasted := numbered("at worker.run(Worker.java:%d) [app.jar:1.2]", 40)
	for _, test := range []struct {
		*talk
		goal string
	}{
		{then(newTalk().user("hi").reply("Hello!")), work},
		{then(newTalk().user("こんにちは").reply("こんにちは！")), work},
		{then(newTalk().user("what is 2+2").reply("4")), work},
		{then(newTalk().user("are you there?").reply("Yes. How can I help?")), work},
		{then(newTalk().user("what does each make target do?").run("cat Makefile", 0, "").reply("build compiles.")), work},
		{then(newTalk().user("Rework the login").edit("a.go").reply("Done.")), "Rework the login"},
		{then(newTalk().user("Rework the login").tasks("Redirect", "pending").edit("a.go").commit("Start").reply("Done.")), "Rework the login"},
		{then(newTalk().user("add dark mode").reply("To which pages?")), "add dark mode"},
		{then(newTalk().user("Can we cache it?").reply("Yes.").user("ok do it").edit("a.go")), "Can we cache it?"},
		{then(newTalk().user("Port it").edit("a.go").add(event{Kind: conversation.Prompt, Via: conversation.Goal, Text: "move to passkeys"})), "move to passkeys"},
		{newTalk().user(pasted + "why does the worker die?").edit("a.go"), "why does the worker die?"},
	} {
		expect(t, test.first(), "Handover - "+test.goal+"\n", "\nGoal: "+test.goal+"\n")
	}
	expect(t, then(newTalk().user("Fix the typo").edit("a.go").commit("Fix a typo").reply("Done.")).first(), "\nGoal: "+work+"\nThe work began with: Fix the typo\n")
}

func TestATitleSaysSomething(t *testing.T) {
	c := newTalk().user("continue").edit("api/login.go")
	c.Title = "Continue"
	expect(t, c.first(), "Handover - Work on api/login.go\n")
	c = newTalk().user("what is 2+2").reply("4").user("Fix the login redirect")
	c.Title = "Arithmetic"
	expect(t, c.first(), "Handover - Fix the login redirect\n")
}

func TestFilesAreNamedAsTheyWereLeft(t *testing.T) {
	change := func(name string, c conversation.Change) event {
		return event{Kind: conversation.Edit, Path: root + "/" + name, Change: c}
	}
	c := newTalk().user("Measure it").edit("old.go").commit("Start").add(change("probe.go", conversation.Created)).add(change("probe.go", conversation.Deleted)).
		add(change("new.go", conversation.Created)).edit("new.go").add(event{Kind: conversation.Edit, Path: "denied.go", Outcome: conversation.Failed}).reply("Done.")
	expect(t, Automatic(&c.Record, Options{Root: root, ChangedUnknown: true}).First,
		"since the last commit: new.go (new), probe.go (removed)\n", "before the last commit: old.go", "git status was too slow", "!denied.go")
}

func TestPathsAreRelativeInAnySpelling(t *testing.T) {
	for _, test := range []struct {
		root, folder, want string
		paths              []string
	}{
		{"/p", "/p/sub", "sub/a.go", []string{"/p/sub/a.go"}},
		{"/elsewhere", "/p", "a.go", []string{"/p/a.go"}},
		{"/p", "/p", "/p2/a.go", []string{"/p2/a.go"}},
		{`C:\My App`, `c:\my app`, "src/a.ts", []string{`C:\My App\src\a.ts`, "c:/My App/src/a.ts", "/c/My App/src/a.ts"}},
	} {
		c := newTalk()
		c.Folder = test.folder
		for _, path := range test.paths {
			c.add(event{Kind: conversation.Edit, Path: path})
		}
		expect(t, Automatic(&c.Record, Options{Root: test.root}).First+"\n", "- Edited: "+test.want+"\n")
	}
}

func TestTasksLeftThroughSeveralCommitsAreDoubted(t *testing.T) {
	c := newTalk().user("Port it").tasks("Port the lexer", "in_progress").commit("One").commit("Two").commit("Three")
	expect(t, c.first(), "Port the lexer", "some of it may be done", "!Next task")
}

func TestWhatWasLeftRunningIsNamed(t *testing.T) {
	c := newTalk().user("Deploy it").add(event{Kind: conversation.Schedule, Text: "poll the rollout", Outcome: conversation.Pending}).
		add(event{Kind: conversation.Schedule, Text: "an old reminder"}).add(event{Kind: conversation.Report, Name: "Audit", Outcome: conversation.Pending}).
		add(event{Kind: conversation.Command, Text: "cd " + root + " && sh deploy.sh", Outcome: conversation.Pending})
	expect(t, Automatic(&c.Record, Options{Stopped: "the process was killed"}).First, "Stopped: the process was killed. The log ends in the middle",
		"still active: poll the rollout", "not reported back: Audit", "Run `sh deploy.sh` (no result recorded)", "!old reminder")
}
