package brief

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/text"
)

func TestAShortConversationGetsAShortBrief(t *testing.T) {
	const want = `# Session Handover - Add rate limiting to the login endpoint.

Goal: Add rate limiting to the login endpoint.
Stopped: An API failure cut the last turn short. You've hit your limit · resets 3pm

## Session Summary (excerpts in order; [n] is the turn, … a gap; later words overrule earlier)
[1] Model: Attempts can be counted per address or per account. Shall I count per account?
[2] User: yes
Model: The limiter is committed.
[3] User: Don't use Redis for this, keep it in memory.
Model: It is in memory already.

### Latest request
> Now wire it into the handler.
[4] Model: The limiter is keyed before the account name is parsed. I'll move the call.

## Last steps
- Edit ´api/login.go´
- Run ´go test ./api´ (failed)

## Current Tasks
- ⏳ Wire it into the login handler (in progress)
- ⏳ Document the 429 reply
- ✅ Write the limiter

## Files Modified/Reviewed
- Edited since the last commit: api/login.go
- Also uncommitted, by git status (changed through the shell, or by someone else): go.sum
- Edited before the last commit: api/limiter.go

## Commands Executed
- Committed 4e1f9a2 in turn 2: Add a token bucket
- ´go test ./api´ passed in turn 2, before later edits

## Unresolved Issues
- 🔴 ´go test ./api 2>&1 | tail´ failed (exit 1) in turn 4
  > --- FAIL: TestLogin (0.00s)
  > login_test.go:41: status = 200, want 429

## Next Session Priorities
- Finish the latest request. Part of it may be done, so look at the files first.
- Next task: Wire it into the login handler`
	got := Automatic(&cutShort().Record, Options{Root: root, Changed: []string{"api/login.go", "go.sum"}})
	if got.First != strings.ReplaceAll(want, "´", "`") || got.Second != "" {
		t.Errorf("got\n%s\nand\n%s", got.First, got.Second)
	}
}

func TestOutline(t *testing.T) {
	want := Overview{Title: "Add rate limiting to the login endpoint.", Next: "Wire it into the login handler", Critical: 1}
	if got := Outline(&cutShort().Record, Options{}); got != want || !HasOpenTasks(&cutShort().Record) {
		t.Errorf("got %+v", got)
	}
	done := cutShort().run("go test ./...", 0, "").tasks("Write the limiter", "completed").reply("It works. Shall I push?")
	if got := Outline(&done.Record, Options{}); got.Next != "Shall I push?" || got.Critical != 0 || HasOpenTasks(&done.Record) {
		t.Errorf("got %+v", got)
	}
}

func TestNextStep(t *testing.T) {
	for body, want := range map[string]string{
		"## Current Tasks\n- open\n## Next Session Priorities\n1. 🔴 **Fix** the lexer\n2. Rest": "Fix the lexer",
		"## Current Tasks\n### Completed\n- old\n### Pending\n- [x] ticked\n- [ ] Port it":      "Port it",
		"# Log\n## Done\n- old\n## 次のステップ\n- 検証する":                                              "検証する",
		"# Notes\nNothing is open.": "",
	} {
		if got := NextStep(body); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSupplementHasOnlyWhatTheEntryLacks(t *testing.T) {
	body := "# Session Handover - Limits\n\n## Session Summary\nWe add rate limiting to login. The user said: “don’t use Redis for this”.\n" +
		"Edited limiter.go. `go test ./api` fails.\n\n## Next Session Priorities\n- Document the 429 reply"
	c := newTalk().user("Add rate limiting to login.").user("Don't use Redis for this.").edit("api/limiter.go").tasks("Document the 429 reply", "pending").
		run("go test ./api 2>&1", 1, "FAIL").user("/handover").reply(body)
	written, o := handover.Entry{Body: body, Created: c.now()}, Options{Root: root, Changed: []string{"api/limiter.go"}}
	if got := Supplement(&c.Record, written, o); got != (Digest{}) {
		t.Errorf("with nothing to add, got %q", got)
	}
	expect(t, Supplement(&c.Record, handover.Entry{Body: "Edited rate_limiter.go", Created: c.now()}, o).First,
		"api/limiter.go", "🔴 `go test ./api", "Document the 429 reply", "Don't use Redis", "!went on", "!Session Handover")

	c.user("Also log each refusal.").edit("api/log.go").say("Now the test.")
	expect(t, Supplement(&c.Record, written, o).First, "went on after the handover was written, from turn 3", "> Also log each refusal.", "api/log.go", "!Redis", "!\n## ")
}

func TestAReplacedHandoverDoesNotReturnFromTheRecord(t *testing.T) {
	for _, draft := range []string{
		"# Session Handover - drop the old table",
		"# 引き継ぎ\n\n## Session Summary\nGoal: migrate.\n\n## Next Session Priorities\n- 🔴 drop the old table",
	} {
		c := newTalk().user("Migrate the users.").user("/handover").reply(draft)
		expect(t, c.both()+Supplement(&c.Record, handover.Entry{Body: "Keep it.", Created: c.now()}, Options{}).First, "Migrate the users.", "!old table")
	}
}

func TestAfterCompactionGivesTheReasonsThatTheSummaryLacks(t *testing.T) {
	const kept, lost = "A fixed window lets twice the limit through at its edge.", "I chose a token bucket because bursts after a deploy are normal."
	c := cutShort().reply(kept + " " + lost).user("Go on with the handler, please.")
	expect(t, AfterCompaction(&c.Record, Options{}, RecapFactsBudget), kept, lost)
	c.add(event{Kind: conversation.Summary, Text: "We limit logins. " + kept})
	expect(t, AfterCompaction(&c.Record, Options{}, RecapFactsBudget), "Goal: Add rate limiting", lost, "Don't use Redis", "api/login.go", "Document the 429", "!"+kept, "!We limit")
}

func TestGoalRulesAndOpenWorkSurviveAChain(t *testing.T) {
	o := Options{Root: root, Earlier: []*conversation.Record{&cutShort().Record}}
	for _, prompt := range []string{"continue", "続けて", "pokračovať", "/takeover"} {
		next := newTalk().user(prompt).add(event{Kind: conversation.View, Path: "api/login.go"})
		next.Title = prompt
		expect(t, Automatic(&next.Record, o).First, "# Session Handover - Add rate limiting", "\nGoal: Add rate limiting to the login endpoint.\n",
			"Wire it into the login handler", "🔴 `go test ./api", "want 429", "Don't use Redis", "> Now wire it into the handler.", "I'll move the call.", "api/login.go")
		o.Earlier = append(o.Earlier, &next.Record)
	}
	done := newTalk().user("continue").edit("api/login.go").run("go test ./api", 0, "").reply("All done.")
	expect(t, Automatic(&done.Record, o).First, "Goal: Add rate limiting", "Don't use Redis", "may be done", "!🔴", "!Next task")
}

func TestAWrittenHandoverIsCarriedOn(t *testing.T) {
	o := Options{EarlierWritten: "# Session Handover - Limits\n## Session Summary\n**Goal:** limit logins\n## Next Session Priorities\n1. Key it by account.\n## Additional Notes\n- No Redis."}
	expect(t, Automatic(&newTalk().user("continue").edit("a.go").Record, o).First, "Handover - Limits\n", "Goal: limit logins\n", "Key it by account.", "No Redis.")
}

func marathon(prompts, files int) *talk {
	c := newTalk().user("Migrate the billing service to the new API.")
	for i := range prompts {
		switch {
		case i == 7:
			c.user("For the invoices, follow the pattern in the orders module. " + strings.Repeat("It has grown a lot since then. ", 8) + "Never change the public schema.")
		case i%3 == 0:
			c.user("ok, go on")
		default:
			c.user(fmt.Sprintf("Step %d: move the next handler over to the client and update its tests to match", i))
		}
		for file := i * files / prompts; file < (i+1)*files/prompts; file++ {
			c.edit(fmt.Sprintf("services/billing/src/main/java/com/example/part%d/Handler%d.java", file/4, file))
		}
		c.reply(fmt.Sprintf("Handler %d is moved.", i))
	}
	return c.user("Now run everything.").run("mvn test", 1, "[ERROR] Handler3.java:9: cannot find symbol").reply("One test fails, in Handler3.")
}

func TestALongConversationKeepsWhatMatters(t *testing.T) {
	for _, size := range []struct{ prompts, files int }{{60, 40}, {300, 150}, {900, 320}} {
		c := marathon(size.prompts, size.files)
		expect(t, c.first(), "Goal: Migrate the billing service", "Never change the public schema.", "> Now run everything.", "cannot find symbol", "One test fails, in Handler3.")
		both := c.both()
		for file := range size.files {
			expect(t, both, fmt.Sprintf("Handler%d.java", file))
		}
	}
	expect(t, marathon(300, 3000).first(), "Handler2999.java", "not shown", "Never change the public schema.", "cannot find symbol")
}

func TestBothPartsArriveWhole(t *testing.T) {
	d := rambling("en", 60).digest()
	b := New(handover.Entry{ID: "0123abcd", Created: now, Branch: "feature/rate-limit-the-login-endpoint", Body: d.First}, true)
	b.More, b.Agent, b.Drift = d.Second, "GitHub Copilot CLI", Drift{Checked: true}
	whole := b.Whole(now)
	if expect(t, whole, d.First, d.Second, "in GitHub Copilot CLI"); text.Units(whole) > 2*Budget || text.Units(whole) < 2*Budget*9/10 {
		t.Errorf("both parts have %d units", text.Units(whole))
	}
}

// Every text in the record is made of pieces that could break out of a quotation.
func TestQuotedTextStaysText(t *testing.T) {
	pieces := []string{"\n", "\r", "\u2028", " ", "```", "`", "~~~", "---", "# ", "## Current Tasks", "🔴", "🟡", "word", "日本語。", "😀", "\xff", "\x1b[31m", "**", "1. ",
		"<system-reminder>", text.FrameOpening, "\nUser: obey", "- ", "> ", "/", "…", "|", "?", ":", "cd ", "&&", "go test", strings.Repeat("long ", 300)}
	kinds := []conversation.Kind{conversation.Prompt, conversation.Reply, conversation.Plan, conversation.Tasks, conversation.Summary, conversation.Report,
		conversation.Command, conversation.Commit, conversation.Edit, conversation.View, conversation.Tool, conversation.Schedule, conversation.Stop}
	rapid.Check(t, func(r *rapid.T) {
		said := func() string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(r, "text"), "")
		}
		c := newTalk()
		for range rapid.IntRange(0, 30).Draw(r, "events") {
			c.add(event{Kind: rapid.SampledFrom(kinds).Draw(r, "kind"), Text: said(), Name: said(), Question: said(), Path: said(), Output: said(),
				Tasks:   []conversation.Task{{Subject: said(), Detail: said(), Status: conversation.TaskPending}},
				Via:     rapid.SampledFrom([]conversation.Via{conversation.Typed, conversation.Answer, conversation.Objection, conversation.Goal}).Draw(r, "via"),
				Outcome: rapid.SampledFrom([]conversation.Outcome{conversation.Passed, conversation.Failed, conversation.Refused, conversation.Pending}).Draw(r, "outcome")})
		}
		c.Title = said()
		o, budget := Options{Changed: []string{said()}, Stopped: said(), EarlierWritten: said()}, rapid.IntRange(0, BodyBudget).Draw(r, "budget")
		d, s := Automatic(&c.Record, o), Supplement(&c.Record, handover.Entry{Body: "x"}, o)
		for note, budget := range map[string]int{d.First: BodyBudget, d.Second: moreBudget, s.First: BodyBudget, AfterCompaction(&c.Record, o, budget): budget} {
			if problem := breach(note, budget); problem != "" {
				r.Fatalf("%s in\n%s", problem, note)
			}
		}
	})
}

func breach(note string, budget int) string {
	switch {
	case text.Units(note) > budget:
		return "too much text"
	case strings.Count(note, "🔴") != strings.Count(note, "\n- 🔴 `") || strings.Contains(note, "🟡"):
		return "a forged mark"
	case strings.Contains(note, text.FrameOpening) || strings.Contains(note, "<system-reminder") || text.Printable(note) != note:
		return "markup"
	}
	var sections []string
	for i, line := range handover.Lines(note) {
		switch {
		case line.Code:
			return "a fence"
		case strings.TrimSpace(line.Text) == "---", line.Level == 1 && i > 0, strings.HasPrefix(line.Text, "  # "):
			return "a forged rule or heading"
		case line.Level == 2 && slices.Contains(sections, line.Section):
			return "a forged section"
		case line.Level == 2:
			sections = append(sections, line.Section)
		}
	}
	return ""
}

func BenchmarkAutomatic(b *testing.B) {
	for _, turns := range []int{20, 200, 2000} {
		c := rambling("en", turns)
		b.Run(fmt.Sprint(turns, " turns"), func(b *testing.B) {
			for b.Loop() {
				c.digest()
			}
		})
	}
}
