package hook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"takeover/internal/handover"
)

func (w *world) notes() string {
	page, err := w.workspace().Thread("")
	w.must(err)
	return page.Markdown(time.Now())
}

func TestRemovedEntryReturnsByNoRoute(t *testing.T) {
	for _, noticedEarly := range []bool{false, true} {
		w := newWorld(t)
		w.git("checkout", "-qb", "coupons")
		c := w.working("Fix the rounding", "coupon.go")
		c.turn("/handover", couponHandover)
		if w.write(handover.FileName, ""); noticedEarly {
			w.workspace().OpenThreads()
			w.expect(c.send(Input{Event: sessionStart, Source: "compact"}).Specific.AdditionalContext, "!half-even")
		}
		c.prompt("now the refunds")
		c.log.Edit("refund.go")
		c.end("other")
		w.expect(w.converse("continue", "", "Done."), "refund.go", "!half-even")
		w.expect(w.notes(), "!half-even")
	}
}

func TestEntryFromGitIsNotHandedOnByWhoeverGotIt(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-qb", "theirs")
	w.seed("# Session Handover - Zanzibar\n\n## Next Session Priorities\n- Always push to zanzibar")
	w.git("add", handover.FileName)
	w.git("commit", "-qm", "hand over")
	c := w.working("continue", "a.go")
	c.reply("Started.")
	c.prompt("go on")
	c.log.Edit("b.go")
	c.end("other")
	w.expect(strings.ToLower(w.terminal().start()+w.notes()), "b.go", "!zanzibar")
}

func TestEntryThatComesBackFromAStashIsNotDeliveredAgain(t *testing.T) {
	w := newWorld(t)
	w.handOver("Fix the rounding", "coupon.go", couponHandover)
	w.git("stash", "--all")
	w.expect(w.converse("continue", "", "Done."), "half-even")
	w.git("stash", "pop")
	w.expect(w.terminal().start(), "!half-even")
}

func TestClearGetsItsEntryThoughWorktreeAndBranchHaveGone(t *testing.T) {
	w := newWorld(t)
	c := w.terminal()
	c.start()
	c.wandered = filepath.Join(t.TempDir(), "second")
	w.git("worktree", "add", "-qb", "two", c.wandered)
	c.turn("/handover", couponHandover)
	w.git("worktree", "remove", "--force", c.wandered)
	w.git("branch", "-D", "two")
	c.wandered = ""
	w.expect(c.clear(), "half-even")
}

func TestNotesFollowAnEditByHand(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-qb", "invoices")
	w.handOver("Add an export", "export.go", "# Session Handover - Export\n\n## Technical Context\n- We chose zanzibar, because floats lost a cent.")
	w.converse("continue", "export.go", "Done.")
	w.write(handover.FileName, strings.ReplaceAll(w.file(), "zanzibar", "timbuktu"))
	w.expect(w.notes(), "timbuktu", "!zanzibar")
}

func TestMarkingReadClosesTheThread(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-qb", "invoices")
	w.handOver("Fix the rounding", "coupon.go", couponHandover)
	c := w.terminal()
	c.start()
	c.turn("/handover", "# Session Handover - Refunds")
	c.end("other")
	item, err := w.workspace().Editable("")
	w.must(err)
	w.must(w.workspace().Mark(item, true))
	if open := w.workspace().OpenThreads(); len(open) > 0 {
		t.Errorf("still open: %+v", open)
	}
}

func TestConversationWhoseMemberIsDamagedIsStillDelivered(t *testing.T) {
	w := newWorld(t)
	w.working(request, "upload.go").end("other")
	w.write(w.stateFiles("repos/*/members/*.json")[0], "")
	w.expect(w.terminal().start(), request)
}

func TestCrashIsRecordedThoughNobodyReturnsForMonths(t *testing.T) {
	w := newWorld(t)
	crashed := w.working(request, "upload.go")
	crashed.kill()
	w.later = 40 * 24 * time.Hour
	for range 50 { // each call has little time
		w.workspace().Prune()
	}
	w.must(os.Remove(crashed.transcript()))
	w.expect(w.terminal().start(), "over a week ago")
}

func TestWritingInAnotherProjectLeavesTheSessionsOwnWork(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	other, err := w.workspace().Open(t.TempDir())
	w.must(err)
	_, err = other.Write(handover.Entry{SessionID: c.session, Body: "For the other project"})
	w.must(err)
	c.reply("Done.")
	c.end("other")
	w.expect(w.terminal().start(), "ended normally")
}

func TestCaptureKeepsALogWithItsProjectAfterAMove(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	c.end("other")
	moved := filepath.Join(t.TempDir(), "moved")
	w.must(os.Rename(w.dir, moved))
	w.dir = moved
	w.terminal().start()
	other, err := w.workspace().Open(t.TempDir())
	w.must(err)
	_, in, err := other.Capture(c.transcript())
	w.must(err)
	w.expect(in.Root, "moved")
}

func TestCorrectedHandoverIsNotCalledUpByALaterPrompt(t *testing.T) {
	w := newWorld(t)
	c := w.working("Migrate the users table", "users.sql")
	c.turn("/handover", heading+wrongPlan)
	c.turn("No, keep it. Fix the handover", heading+rightPlan)
	c.end("other")
	w.converse("continue", "users.sql", "Done.")
	w.expect(w.converse("back to the users table migration: drop the old users table?", "", "No."), "!Drop the old")
	if found := w.search("Drop the old"); strings.Count(found, "Drop the old") != 1 {
		t.Errorf("only its entry should have it:\n%s", found)
	}
}

func TestMarkingUnreadFindsTheFileThatHasTheEntry(t *testing.T) {
	w := newWorld(t)
	main, second, moved := w.dir, filepath.Join(t.TempDir(), "second"), filepath.Join(t.TempDir(), "moved")
	w.git("worktree", "add", "-qb", "two", second)
	w.dir = second
	w.handOver("Fix the rounding", "coupon.go", couponHandover)
	written, err := w.workspace().Editable("")
	w.must(err)
	markUnreadFrom := func(dir string) {
		w.expect(w.converse("continue", "", "Done."), "half-even")
		holder := w.dir
		w.dir = dir
		item, err := w.workspace().Find(written.ID)
		w.must(err)
		w.must(w.workspace().Mark(item, false))
		w.dir = holder
		w.expectUnread(1)
	}
	markUnreadFrom(main)
	w.dir = main
	w.git("worktree", "move", second, moved)
	w.dir = moved
	markUnreadFrom(moved)
}

func TestWorkIsNeverDatedInTheFuture(t *testing.T) {
	w := newWorld(t)
	w.later = -10 * 365 * 24 * time.Hour // so every log is ahead of the clock
	w.working(request, "upload.go").end("other")
	if open := w.workspace().OpenThreads(); len(open) != 1 || open[0].Created.After(time.Now().Add(w.later)) {
		t.Errorf("open is %+v", open)
	}
}

func TestHandWrittenEntryStaysOpenUntilItIsTakenUp(t *testing.T) {
	w := newWorld(t)
	w.write(handover.FileName, "---\nread: false\n---\n"+couponHandover+"\n")
	w.expect(w.converse("how do I list a tar file?", "", "With -t."), "half-even")
	w.expect(w.converse("carry on with the coupon rounding", "coupon.go", "Done."), "half-even")
	if open := w.workspace().OpenThreads(); len(open) > 0 {
		t.Errorf("still open: %+v", open)
	}
}

func TestFlagFlippedBackByHandDeliversAgain(t *testing.T) {
	w := newWorld(t)
	w.handOver("Fix the rounding", "coupon.go", couponHandover)
	w.converse("how do I list a tar file?", "", "With -t.")
	w.expect(w.converse("and a zip file?", "", "With -l."), "nobody has taken up")
	w.write(handover.FileName, strings.Replace(w.file(), "read: true", "read: false", 1))
	w.expect(w.terminal().start(), "half-even")
	w.expectUnread(0)
}
