package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const couponHandover = "# Session Handover - Coupon rounding\n\n## Next Session Priorities\n- 🔴 Round coupons half-even in the ledger"

// converse runs a whole conversation of one turn, and returns all that its model was given.
func (w *world) converse(prompt, file, reply string) string {
	c := w.terminal()
	given := c.start() + c.ask(prompt)
	if file != "" {
		c.log.Edit(file)
	}
	c.reply(reply)
	c.end("prompt_input_exit")
	return given
}

// handOver runs a conversation that ends with /handover.
func (w *world) handOver(prompt, file, entry string) {
	c := w.terminal()
	c.start()
	c.prompt(prompt)
	c.log.Edit(file)
	c.reply("Half done.")
	c.turn("/handover", entry)
	c.end("prompt_input_exit")
}

func TestRulesAndReasonsLastForAFeature(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-qb", "invoices")
	w.handOver("Add an invoice export. Never touch the vendor folder.", "export.go", "# Session Handover - Invoice export\n\n"+
		"## Technical Context\n- Amounts stay integers, because floats lost a cent.\n\n## Next Session Priorities\n- Write the PDF renderer.")
	w.converse("Now make the PDF renderer show line items", "pdf.go", "Line items are shown.")
	w.converse("add the JPY test. Do not add any new dependency", "pdf_test.go", "Added.")
	w.expect(w.converse("why is lint failing?", "pdf.go", "An unused import."), "vendor folder", "lost a cent", "new dependency")
	w.expect(w.converse("review the changes on this branch", "", "Fine."), "vendor folder", "!lost a cent")

	c := w.terminal()
	c.start()
	w.expect(c.ask("/handover"), "lost a cent", "Restate")
	w.expect(c.send(Input{Event: sessionStart, Source: "compact"}).Specific.AdditionalContext, "vendor folder")
	t.Setenv("TAKEOVER_NOTES", "off")
	w.expect(w.converse("tidy the imports", "pdf.go", "Done."), "!vendor folder")
	w.git("checkout", "-q", "main")
	w.expect(w.converse("is the invoice export for the vendor folder done?", "", "Yes."), "!Never touch")
}

func TestBranchNameUsedAgainStartsANewThread(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-qb", "fix")
	w.handOver("Fix the coupon rounding. Never use floats for money.", "coupon.go", couponHandover)
	w.git("checkout", "-q", "main")
	w.git("branch", "-qD", "fix")
	w.later = time.Hour
	t.Setenv("GIT_COMMITTER_DATE", time.Now().Add(time.Minute).Format(time.RFC3339))
	w.git("checkout", "-qb", "fix")
	w.expect(w.converse("centre the header", "header.css", "Done."), "!floats", "!half-even")
}

func TestUnrelatedQuestionLeavesTheHandoverOpen(t *testing.T) {
	w := newWorld(t)
	w.handOver("Fix the coupon rounding", "coupon.go", couponHandover)
	c := w.terminal()
	w.expect(c.start(), "half-even")
	w.expectSilence(c.prompt("what is the tar flag for zstd?"))
	c.reply("--zstd")
	c.end("other")

	next := w.terminal()
	w.expect(next.start(), "nobody has taken up", "!half-even")
	w.expect(next.ask("carry on with yesterday's coupon work"), "half-even")
	next.reply("Done.")
	next.end("other")
	if open := w.workspace().OpenThreads(); len(open) > 0 {
		t.Errorf("still open: %+v", open)
	}
}

func TestSideQuestionOnAFeatureBranchLeavesTheNextStepInTheNotes(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-qb", "coupons")
	w.handOver("Fix the coupon rounding. Never use floats for money.", "coupon.go", couponHandover)
	if given := w.converse("what is the tar flag for zstd?", "", "Use --zstd."); strings.Count(given, "Never use floats") != 1 {
		t.Errorf("want the rule once in\n%s", given)
	}
	w.expect(w.converse("add a test for it", "coupon_test.go", "Added."), "Never use floats", "half-even", "!zstd")
}

func TestOnlyAFirstPromptPicksAStepOfTheHandover(t *testing.T) {
	for before, wantOpen := range map[string]int{"": 0, "what is the tar flag for zstd?": 1} {
		w := newWorld(t)
		w.handOver("Fix the coupon rounding", "coupon.go", couponHandover)
		c := w.terminal()
		c.start()
		if before != "" {
			c.turn(before, "Either --zstd or -I zstd.")
		}
		c.turn("do the first one", "Done.")
		c.end("other")
		if open := w.workspace().OpenThreads(); len(open) != wantOpen {
			t.Errorf("after %q, open work is %+v", before, open)
		}
	}
}

func TestAHandoversRulesOutlastACompactionThoughNoPromptTookItUp(t *testing.T) {
	w := newWorld(t)
	w.handOver("Fix the coupon rounding. Never use floats for money.", "coupon.go", couponHandover)
	c := w.terminal()
	c.start()
	c.turn("get cracking, my friend", "On it.")
	w.expect(c.send(Input{Event: sessionStart, Source: "compact"}).Specific.AdditionalContext, "half-even", "Never use floats")
}

func TestEachOfTwoTerminalsTakesUpOneThread(t *testing.T) {
	w := newWorld(t)
	a, b := w.terminal(), w.terminal()
	a.start()
	b.start()
	a.turn("/handover", couponHandover)
	b.turn("/handover", "# Session Handover - Passkey login\n\n- Register the authenticator")
	a.end("other")
	b.end("other")
	a, b = w.terminal(), w.terminal()
	w.expect(a.start(), "half-even", "authenticator")
	w.expectSilence(b.begin("startup"))
	a.turn("continue with the coupon rounding", "Done.")
	w.expect(b.ask("continue"), "authenticator", "!half-even")
}

func TestSiblingFolderGetsAPointer(t *testing.T) {
	w := newWorld(t)
	in := func(folder string) *client {
		c := w.terminal()
		c.cwd = filepath.Join(w.dir, folder)
		w.must(os.MkdirAll(c.cwd, 0o755))
		return c
	}
	api := in("packages/api")
	api.start()
	api.turn("/handover", couponHandover)
	api.end("other")
	w.expect(in("packages/web").start(), "another folder", "!half-even")
	w.expect(in("packages/api").start(), "half-even")
}

func TestTabThatWasOpenedAndLeftLosesItsClaim(t *testing.T) {
	w := newWorld(t)
	w.handOver("Fix the coupon rounding", "coupon.go", couponHandover)
	w.expect(w.terminal().start(), "half-even")
	w.later = time.Hour
	w.expect(w.terminal().start(), "half-even")
}

func TestIdleTabsWorkCanBePulled(t *testing.T) {
	w := newWorld(t)
	w.working(request, "upload.go").reply("Half done.")
	c := w.terminal()
	w.expectSilence(c.begin("startup"))
	w.expect(c.ask("/takeover"), "upload.go")
}

func TestOldUnfinishedWorkIsNeverMetWithSilence(t *testing.T) {
	w := newWorld(t)
	w.working(request, "upload.go").end("other")
	w.later = 15 * 24 * time.Hour
	opened := w.terminal()
	w.expect(opened.start(), "over a week ago", "!upload.go")
	opened.end("other")
	c := w.terminal()
	w.expect(c.start(), "over a week ago")
	w.expect(c.ask("continue"), "upload.go")
}

func TestDeletingABranchClosesItsWork(t *testing.T) {
	w := newWorld(t)
	for _, branch := range []string{"merged", "renamed"} {
		w.git("checkout", "-qb", branch, "main")
		w.handOver("Work on "+branch, branch+".go", "# Session Handover - "+branch+" work")
	}
	w.git("checkout", "-q", "main")
	w.git("branch", "-qd", "merged")
	w.git("branch", "-m", "renamed", "kept")
	w.expect(w.terminal().start(), "renamed work", "!merged work")
	w.expectUnread(1)
}

func TestSecondPartComesOnlyWithAPromptThatCarriesOn(t *testing.T) {
	for prompt, want := range map[string]bool{"continue": true, "is upload.go done?": true, "what is the tar flag for zstd?": false} {
		w := newWorld(t)
		c := w.working(request, "upload.go")
		for i := range 150 {
			c.log.Say(fmt.Sprintf("Attempt %d of shard%d failed because gateway%d closes connection%d after %d seconds, so we keep backoff%d.", i, i, i, i, i+7, i))
		}
		c.rateLimit()
		next := w.terminal()
		first := next.start()
		if second := next.ask(prompt); strings.Contains(second, "closes connection") != want || !strings.Contains(first, request) {
			t.Errorf("%q got:\n%s", prompt, second)
		}
	}
}

func TestNoteThatTheStartHadNoRoomForComesWithThePrompt(t *testing.T) {
	const reason = "Amounts stay integers, because floats lost a cent."
	// Somewhere in this range the line fits only until the list of new commits takes its room.
	for length := 8500; length < 9200; length += 100 {
		w := newWorld(t)
		w.git("checkout", "-qb", "invoices")
		w.handOver("Add an invoice export", "export.go", "# Session Handover - Invoice export\n\n## Technical Context\n- "+reason+
			"\n\n## Next Session Priorities\n"+strings.Repeat("- 🔴 Render.\n", length/13))
		for i := range 3 {
			w.commit("other.txt", strings.Repeat(fmt.Sprint("Reword page ", i, ". "), 5))
		}
		c := w.terminal()
		if given := c.start() + c.ask("why is lint failing?"); strings.Count(given, reason) != 1 {
			t.Errorf("with %d units before it, the reason was given %d times", length, strings.Count(given, reason))
		}
	}
}

func TestReturningAfterALimitCatchesUp(t *testing.T) {
	w := newWorld(t)
	first := w.working(request, "upload.go")
	first.rateLimit()
	second := w.terminal()
	second.start()
	second.prompt("continue")
	second.log.Edit("backoff.go")
	second.reply("The retries work now, because the timer is reset.")
	w.expect(first.ask("continue"), "backoff.go", "timer is reset")
	first.reply("Nothing is left.")
	w.expectSilence(first.prompt("thanks"))
}

func TestListCountsTheConversationsThatItLeavesOut(t *testing.T) {
	w := newWorld(t)
	for i := range 52 {
		w.converse(fmt.Sprint("Rename column ", i), "", "Renamed.")
	}
	for all, want := range map[bool][2]int{false: {50, 2}, true: {52, 0}} {
		listing, err := w.workspace().Entries(all)
		if got := [2]int{len(listing.Rows), listing.Older}; got != want || err != nil {
			t.Errorf("with all %v, rows and older = %v, %v; want %v", all, got, err, want)
		}
	}
}
