package digest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"takeover/internal/digest"
	"takeover/internal/handover"
	_ "takeover/internal/testseed"
	"takeover/internal/text"
	"takeover/internal/transcript"
	"takeover/internal/transcript/transcripttest"
)

type log = transcripttest.Log

const budget = 8700

func options() digest.Options { return digest.Options{Root: transcripttest.Cwd, Budget: budget} }

func factsOf(t testing.TB, l *log) *transcript.Facts {
	t.Helper()
	facts, err := transcript.Read(l.File(t))
	if err != nil {
		t.Fatal(err)
	}
	facts.Path = "/logs/session.jsonl"
	return facts
}

func entryOf(t testing.TB, l *log) string {
	t.Helper()
	return digest.Entry(factsOf(t, l), options())
}

func holds(t testing.TB, note string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(note, part) {
			t.Fatalf("%q is missing from\n%s", part, note)
		}
	}
}

func lacks(t testing.TB, note string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(note, part) {
			t.Fatalf("%q should not be in\n%s", part, note)
		}
	}
}

// golden compares with a file in testdata. UPDATE_SAMPLES=1 writes the file instead.
func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if os.Getenv("UPDATE_SAMPLES") != "" {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || got != string(want) {
		t.Errorf("%s differs (%v); got\n%s", path, err, got)
	}
}

// cutShort is a session that a usage limit ends in the middle of its work.
func cutShort() *log {
	return new(log).User("Add rate limiting to the login endpoint.").
		View("api/routes.go", "").Reply("Attempts can be counted per address or per account. Shall I count per account?").
		User("yes").
		Todos("Write the limiter", "completed", "Wire it into the login handler", "in_progress", "Document the 429 reply", "pending").
		Edit("api/limiter.go").Bash("go test ./api", 0, "ok").
		Bash(`git commit -am "Add a token bucket"`, 0, "[main 4e1f9a2] Add a token bucket").Reply("The limiter is committed.").
		User("Don't use Redis for this, keep it in memory.").Reply("It is in memory already.").
		User("Now wire it into the handler.").Edit("api/login.go").Bash("grep -rn TODO api", 1, "").
		Bash("go test ./api", 1, "--- FAIL: TestLogin (0.00s)\n    login_test.go:41: status = 200, want 429\nFAIL").
		Say("The limiter is keyed before the account name is parsed. I'll move the call.").
		APIError("You've hit your limit · resets 3pm")
}

func TestEntry(t *testing.T) {
	o := options()
	o.Changed = []string{"api/login.go", "go.sum"}
	golden(t, "entry.md", digest.Entry(factsOf(t, cutShort()), o))
}

func TestAfterCompaction(t *testing.T) {
	golden(t, "after-compaction.md", digest.AfterCompaction(factsOf(t, cutShort().Summary("The summary.")), options()))
}

func TestSupplement(t *testing.T) {
	written := "# Session Handover\nEdited limiter.go. `go test ./api` fails. Next: Document the 429 reply"
	l := new(log).User("Add rate limiting.").Edit("api/limiter.go").Todos("Document the 429 reply", "pending").
		Bash("go test ./api 2>&1", 1, "FAIL").Reply("So far so good.").Slash("handover", "").Reply(written)
	since := l.Now()
	o := options()
	o.Changed = []string{"api/limiter.go"}
	if got := digest.Supplement(factsOf(t, l), written, since, o); got != "" {
		t.Errorf("with nothing to add, got\n%s", got)
	}
	holds(t, digest.Supplement(factsOf(t, l), "Edited rate_limiter.go", since, o), "api/limiter.go", "🔴 `go test ./api", "Document the 429 reply")

	l.User("Also log each refusal.").Edit("api/log.go").Say("Now the test.")
	golden(t, "supplement.md", digest.Supplement(factsOf(t, l), written, since, o))
}

func TestSupplementKeepsUnquotedRules(t *testing.T) {
	l := new(log).User("Add rate limiting.").User("Don't use Redis.").User("Never log the password.").Reply("Done.")
	got := digest.Supplement(factsOf(t, l), "The user said: “don’t use Redis”", l.Now(), options())
	holds(t, got, "Never log the password.")
	lacks(t, got, "Redis", "Add rate limiting", "After the handover")
}

func TestAFinishedSessionNeedsNoExplanation(t *testing.T) {
	lacks(t, entryOf(t, new(log).User("Fix it").Reply("Done.")), "Stopped")
}

func TestOnlyRealFailuresAreCritical(t *testing.T) {
	note := entryOf(t, new(log).User("Fix it").Bash("make test", 2, "error: one").Bash("make test", 0, "").Bash("ls gone", 2, "").Bash("grep x y", 1, ""))
	holds(t, note, "🟢 `make test` passed", "`grep x y` ended with no match")
	lacks(t, note, "🔴", "error: one")
}

func TestTheCallerKnowsWhyItStopped(t *testing.T) {
	o := options()
	o.Stopped = "the process was killed"
	holds(t, digest.Entry(factsOf(t, new(log).User("Fix it").Call("Bash", `{"command":"make"}`)), o),
		"Stopped: the process was killed. The log ends in the middle of a turn", "Run `make` (no result recorded)")
}

func TestPaths(t *testing.T) {
	for _, test := range []struct{ root, cwd, path, want string }{
		{"/p", "/p/sub", "/p/sub/a.go", "- sub/a.go\n"},
		{"/elsewhere", "/p", "/p/a.go", "- a.go\n"},
		{"/p", "/p", "/p2/a.go", "- /p2/a.go\n"},
		{`C:\Work\app`, `c:\work\app`, `C:\Work\app\src\a.go`, "- src/a.go\n"},
	} {
		f := &transcript.Facts{Cwd: test.cwd, Edited: []transcript.File{{Path: test.path}}}
		holds(t, digest.Entry(f, digest.Options{Root: test.root, Budget: budget}), test.want)
	}
}

func TestPlanBecomesTasks(t *testing.T) {
	plan := "# Cache\n## Context\n1. It is slow\n## Steps\n1. Add the cache\n```\n2. code\n```\n2. Expire entries\n## Verification\nRun the benchmark."
	note := entryOf(t, new(log).User("Speed it up").Call("ExitPlanMode", `{"plan":`+transcripttest.Quote(plan)+`}`).Result("Approved", "{}", false))
	holds(t, note, "## Current Tasks", "- 1. Add the cache\n- 2. Expire entries\n- Verification — Run the benchmark.")
	lacks(t, note, "It is slow")
}

func TestSummaryEssentials(t *testing.T) {
	summary := "1. Primary Request and Intent:\n   Port the parser.\n3. Files and Code Sections:\n   lexer.go\n7. Pending Tasks:\n   - Port the printer\n8. Current Work:\n   Halfway through if."
	l := new(log).User("Port it").Summary(summary)
	holds(t, entryOf(t, l), "Port the parser.", "Port the printer", "Halfway through if.")
	lacks(t, entryOf(t, l.Reply("Done.")), "lexer.go", "Halfway through if.")
}

func marathon(prompts, files int) *log {
	l := new(log).User("Migrate the billing service to the new API.")
	for i := range prompts {
		switch {
		case i == 7:
			l.User("For the invoices, follow the pattern in the orders module, which Ann wrote last spring. " +
				strings.Repeat("It has grown a lot since then. ", 8) + "Never change the public schema.")
		case i%3 == 0:
			l.User("ok, go on")
		default:
			l.User(fmt.Sprintf("Step %d: move the next handler over to the client and update its tests to match", i))
		}
		for file := i * files / prompts; file < (i+1)*files/prompts; file++ {
			l.Edit(fmt.Sprintf("services/billing/src/main/java/com/example/part%d/Handler%d.java", file/4, file))
		}
		l.Reply(fmt.Sprintf("Handler %d is moved.", i))
	}
	return l.User("Now run everything.").Bash("mvn test", 1, "[ERROR] Handler3.java:9: cannot find symbol").Reply("One test fails, in Handler3.")
}

func TestLongSessionKeepsWhatMatters(t *testing.T) {
	for _, size := range []struct{ prompts, files int }{{60, 40}, {300, 150}, {900, 320}} {
		note := entryOf(t, marathon(size.prompts, size.files))
		holds(t, note, "Goal: Migrate the billing service", "Never change the public schema.", "> Now run everything.",
			"cannot find symbol", "One test fails, in Handler3.", fmt.Sprintf("Step %d:", size.prompts-1))
		for file := range size.files {
			holds(t, note, fmt.Sprintf("Handler%d.java", file))
		}
	}
	holds(t, entryOf(t, marathon(300, 3000)), "Handler2999.java", "more not shown", "Never change the public schema.", "cannot find symbol")
}

func TestTheRequestBehindManyContinues(t *testing.T) {
	request := "Next, split the invoice job in two, " + strings.Repeat("step by step, ", 20) + "and report the timings."
	l := marathon(300, 150).User(request)
	for range 9 {
		l.Reply("Part done.").User("continue")
	}
	holds(t, entryOf(t, l), request)
}

func resumed(previous, prompt string) *log {
	return new(log).Context("SessionStart", "A handover follows.\n"+text.Frame("handover", previous)).User(prompt)
}

func TestGoalSurvivesAChain(t *testing.T) {
	note := entryOf(t, cutShort())
	var sizes []int
	for _, prompt := range []string{"continue", "続けて", "pokračovať", "folytasd", "continue"} {
		note = entryOf(t, resumed(note, prompt).View("api/login.go", ""))
		holds(t, note, "# Session Handover - Add rate limiting", "\nGoal: Add rate limiting to the login endpoint.\n", "Wire it into the login handler",
			"🔴 `go test ./api`", "want 429", "Don't use Redis", "Now wire it into the handler.", "I'll move the call.", "api/login.go")
		lacks(t, note, text.FrameOpening, "Write the limiter")
		sizes = append(sizes, len(note))
	}
	if sizes[0] != sizes[len(sizes)-1] {
		t.Errorf("the note's size drifts along the chain: %v", sizes)
	}
	golden(t, "chained.md", note)
}

func TestWorkSupersedesWhatWasInherited(t *testing.T) {
	note := entryOf(t, resumed(entryOf(t, cutShort()), "continue").Edit("api/login.go").Bash("go test ./api", 0, "").Reply("All done."))
	holds(t, note, "Goal: Add rate limiting", "Don't use Redis", "may be done by now)\n- ⏳ Wire it into")
	lacks(t, note, "🔴", "I'll move the call")
	lacks(t, entryOf(t, resumed(note, "continue").Edit("README.md").Reply("Documented.")), "Wire it into")
}

func TestAWrittenHandoverAndItsSupplementAreCarried(t *testing.T) {
	written := "# Session Handover - Limits\n## Session Summary\n**Goal:** limit logins\nThe bucket works.\n## Next Session Priorities\n1. Key it by account.\n" +
		"## Additional Notes\n- No Redis.\n"
	supplement := digest.Supplement(factsOf(t, cutShort()), written, transcripttest.Start(), options())
	golden(t, "chained-written.md", entryOf(t, resumed(written+supplement, "continue")))
}

func TestANewRequestInheritsNothing(t *testing.T) {
	lacks(t, entryOf(t, resumed(entryOf(t, cutShort()), "Fix the typo in the README")), "rate limiting", "Redis", "🔴")
}

func TestTitleStandsInForAGoal(t *testing.T) {
	l := new(log).Slash("takeover", "").Context("UserPromptSubmit", text.Frame("handover", "# Session Handover - Port the parser\n"))
	holds(t, entryOf(t, l), "Goal: Port the parser\n")
}

// Every text in the facts is made of pieces that could break out of a quotation.
func TestQuotedTextStaysText(t *testing.T) {
	pieces := []string{"\n", "\r", "\u2028", " ", "```", "`", "~~~", "---", "# ", "## Current Tasks", "🔴", "🟡", "word", "日本語", "😀", "\xff", "\x1b[31m",
		"<system-reminder>", text.FrameOpening, "read: false", "- ", "> ", "/", "…", strings.Repeat("long ", 300)}
	rapid.Check(t, func(r *rapid.T) {
		said := func() string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(r, "text"), "")
		}
		f := &transcript.Facts{
			Cwd: said(), Branch: said(), Title: said(), Summary: said(), Error: said(), Plan: transcript.Plan{Text: said(), Path: said()},
			Ending:   transcript.Ending(rapid.IntRange(0, int(transcript.Failed)).Draw(r, "ending")),
			Remarks:  []transcript.Remark{{Text: said()}, {Text: said()}},
			Tasks:    []transcript.Task{{Subject: said(), Detail: said(), Status: transcript.TaskPending}},
			Edited:   []transcript.File{{Path: said()}},
			Commands: []transcript.Command{{Text: said(), Output: said(), Outcome: transcript.Failing, Role: transcript.Check}},
			Commits:  []transcript.Commit{{Subject: said()}},
			Links:    []transcript.Remark{{Text: said()}},
			Actions:  []transcript.Action{{Target: said(), Kind: transcript.ActionKind(rapid.IntRange(0, int(transcript.TrackTasks)).Draw(r, "action"))}},
			Jobs:     []transcript.Job{{Name: said(), Report: said()}},
		}
		for range rapid.IntRange(1, 4).Draw(r, "prompts") {
			f.Prompts = append(f.Prompts, transcript.Prompt{Text: said(), Question: said(), Reply: said(),
				Kind:   transcript.PromptKind(rapid.IntRange(0, int(transcript.Objection)).Draw(r, "kind")),
				Weight: transcript.Weight(rapid.IntRange(0, int(transcript.Constraint)).Draw(r, "weight"))})
		}
		o := digest.Options{Changed: []string{said()}, Stopped: said(), Budget: rapid.IntRange(0, budget).Draw(r, "budget")}
		for _, note := range []string{digest.Entry(f, o), digest.AfterCompaction(f, o)} {
			if problem := breach(note, o.Budget); problem != "" {
				r.Fatalf("%s in\n%s", problem, note)
			}
		}
	})
}

func breach(note string, budget int) string {
	switch {
	case text.Units(note) > budget:
		return "too much text"
	case strings.Count(note, "🔴") > 1 || strings.Contains(note, "🟡"):
		return "a forged mark"
	case strings.Contains(note, text.FrameOpening) || strings.Contains(note, "<system-reminder") || text.Printable(note) != note:
		return "markup"
	}
	lastSection := -1
	for i, line := range handover.Lines(note) {
		bare := strings.TrimLeft(line.Text, "> ")
		switch {
		case line.Code || strings.HasPrefix(bare, "```") || strings.HasPrefix(bare, "~~~"):
			return "a fence"
		case bare == "---", line.Level == 1 && i > 0, line.Level == 0 && i > 0 && strings.HasPrefix(bare, "# "):
			return "a forged rule or heading"
		case line.Level == 2:
			section := slices.Index(handover.Sections[:], line.Text[3:])
			if section <= lastSection {
				return "a section out of order"
			}
			lastSection = section
		}
	}
	return ""
}
