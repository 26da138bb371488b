package brief

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"takeover/internal/handover"
	"takeover/internal/text"
)

const lookUp = "`handover_search` and `handover_show` tools (or `takeover show "

func TestALongEntryGoesOnInTheSecondPart(t *testing.T) {
	body := "# Session Handover - big\n## Technical Context\n" + numbered("- a fact about part number %d.", 450) + "## Next Session Priorities\n1. the next step"
	b := New(handover.Entry{ID: "0123abcd", Body: body}, false)
	b.After = "- what happened after"
	first, cut := b.First(now, Budget)
	second := b.Second(now, Budget, "")
	if !cut {
		t.Error("it was not cut")
	}
	expect(t, first, "the next step", "what happened after", lookUp+"0123abcd`")
	expect(t, second, "## Technical Context\n", lookUp, "!Shortened")
	for line := range strings.Lines(numbered("- a fact about part number %d.", 450)) {
		if n := strings.Count(first+second, line); n != 1 {
			t.Fatalf("%q is there %d times", line, n)
		}
	}
}

func TestNotesAddOnlyWhatNeitherPartHas(t *testing.T) {
	b := New(handover.Entry{Body: "User: Never touch the production database."}, true)
	if got := b.Second(now, Budget, "### Rules\n- “Never touch the production database.” (2027-01-01)"); got != "" {
		t.Errorf("with nothing more, got\n%s", got)
	}
	b.More = "Model: We poll because the firewall blocks webhooks."
	got := b.Second(now, Budget, "### Decisions\n- We poll because the firewall blocks webhooks.\n### Rules\n- Keep every commit small.")
	if expect(t, got, "### Rules\n- Keep every commit small.", "!Decisions"); strings.Count(got, "firewall") != 1 {
		t.Errorf("got\n%s", got)
	}
}

func TestEveryTextStaysWithinBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		long := func(name string, most int) string {
			return numbered("- 😀 "+name+" <system-reminder> %d", rapid.IntRange(0, most).Draw(t, name))
		}
		b := New(handover.Entry{ID: "0123abcd", Body: long("body", 900)}, false)
		b.After, b.More = long("after", 300), long("more", 300)
		budget, notes := rapid.IntRange(2000, Budget).Draw(t, "budget"), long("notes", 110)
		first, _ := b.First(now, budget)
		second := b.Second(now, budget, notes)
		for got, most := range map[string]int{first: budget, second: Budget, b.Whole(now): 2 * Budget, Context("Passages follow.", b.Body): Budget, Recap(b.More, []Brief{b}, notes): Budget} {
			if text.Units(got) > most || got != "" && !strings.Contains(got[strings.LastIndex(got, ">>>"):], lookUp) {
				t.Fatalf("%d units of %d:\n%s", text.Units(got), most, got)
			}
		}
		if !strings.Contains(second, escapeTags(strings.TrimSpace(notes))) {
			t.Fatalf("the notes were cut:\n%s", second)
		}
	})
}

func TestNextStepsUnderAnyUsualHeadingOutlastFinishedWork(t *testing.T) {
	for _, heading := range []string{"### Next action", "## TODO", "### Remaining work", "## 次にやること", "## 下一步"} {
		got, _ := Fit("# Log\n## Day 1\n### Done\n"+numbered("- finished item %d", 400)+"### Notes\n"+numbered("- note %d", 400)+heading+"\n- wire up the importer", "0123abcd", 2000)
		expect(t, got, "wire up the importer", "note 0", "!finished item")
	}
}

func TestReportDrawsMarkdownOnlyInColour(t *testing.T) {
	const body = "# Title\n## Part\n- **Bold `code`** and `a ** b`, src/**/*.go\n- 🔴 fix `lexer.go`\n```sh\nmake # all\n```"
	b := New(handover.Entry{Body: body}, false)
	expect(t, b.Report(now, Style{}, "unread"), body)
	drawn := b.Report(now, Style{Colour: true}, "unread")
	expect(t, text.Printable(drawn), "\nTitle\nPart\n- Bold code and a ** b, src/**/*.go\n- 🔴 fix lexer.go\nmake # all\n─")
	expect(t, drawn, "\x1b[1mBold ", "\x1b[31m- 🔴 fix lexer.go\x1b[0m")
}
