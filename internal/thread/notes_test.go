package thread

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/text"
)

func onDay(n int) time.Time { return time.Date(2026, 3, n, 12, 0, 0, 0, time.Local) }

// recordOf makes a conversation of prompts and replies in turn, with an edit before each reply.
func recordOf(day int, turns ...string) *conversation.Record {
	r := &conversation.Record{Header: conversation.Header{ID: fmt.Sprint("session", day), Ended: onDay(day)}}
	add := func(e conversation.Event) {
		e.Seq, e.Time = len(r.Events)+1, onDay(day).Add(time.Duration(len(r.Events))*time.Second)
		r.Events = append(r.Events, e)
	}
	for i, said := range turns {
		if i%2 == 0 {
			add(conversation.Event{Kind: conversation.Prompt, Text: said})
			continue
		}
		add(conversation.Event{Kind: conversation.Edit, Path: "export.go"})
		add(conversation.Event{Kind: conversation.Reply, Text: said, Final: true})
	}
	return r
}

func talked(day int, turns ...string) Member {
	r := recordOf(day, turns...)
	return Member{ID: conversation.ShortID(r.ID), Ended: r.Ended, Items: ItemsOf(r)}
}

func wrote(day int, body string) Member {
	e := handover.Entry{ID: fmt.Sprintf("%08d", day), Created: onDay(day), Body: body}
	return Member{ID: e.ID, Written: true, Ended: e.Created, Items: ItemsOfEntry(e)}
}

func textsOf(items []Item, kinds ...Kind) (texts []string) {
	for _, item := range items {
		if item.is(kinds...) {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

func refOf(t *testing.T, m Member, kind Kind) string {
	t.Helper()
	i := slices.IndexFunc(m.Items, func(item Item) bool { return item.Kind == kind })
	if i < 0 {
		t.Fatalf("no %s in %+v", kind, m.Items)
	}
	return m.Items[i].Ref
}

const invoiceHandover = `# Session Handover - Invoice export

## Session Summary
Goal: export invoices as CSV and PDF.

## Technical Context
- Amounts stay integers, because floats lost a cent.

## Important Discoveries
- 🟡 Tried gofpdf and dropped it: it has no CJK
  fonts.

## Next Session Priorities
1. Write the PDF renderer.

## Additional Notes
- The user said: never touch the vendor folder.
- The user prefers small commits.`

func TestNotesOfAWeek(t *testing.T) {
	got := NotesOf([]Member{
		talked(1, "Add an invoice export. Never touch the vendor folder.", "I kept amounts as integers, because floats lost a cent."),
		wrote(2, invoiceHandover),
		talked(3, "add the JPY rounding test. Do not add any new dependency", "Added."),
	})
	first, third := conversation.ShortID("session1"), conversation.ShortID("session3")
	want := `## Goal
- export invoices as CSV and PDF. (2026-03-02, 00000002:4.1)

## The user's rules, as typed (later ones outrank earlier)
- “Never touch the vendor folder.” (2026-03-01, ` + first + `:1.3)
- “Do not add any new dependency” (2026-03-03, ` + third + `:1.3)

## The user's wishes, as a model reported them
- The user prefers small commits. (2026-03-02, 00000002:18.1)

## Decisions and reasons
- Amounts stay integers, because floats lost a cent. (2026-03-02, 00000002:7.1)

## Dead ends
- Tried gofpdf and dropped it: it has no CJK fonts. (2026-03-02, 00000002:10.1)

## So far
- Asked: “add the JPY rounding test.” (2026-03-03, ` + third + `:1.1)

## Where it was left
- Asked: “add the JPY rounding test.” Last reply: Added. (2026-03-03, ` + third + `:3.1)`
	if got.Markdown() != want {
		t.Errorf("got\n%s\nwant\n%s", got.Markdown(), want)
	}
	if want := "2 rules, 1 reported wish, 1 decision, 1 dead end"; got.Summary() != want {
		t.Errorf("summary = %q, want %q", got.Summary(), want)
	}
	if rules := got.Rules().Markdown(); strings.Count(rules, "\n- ") != 2 || strings.Contains(rules, "small commits") {
		t.Errorf("rules alone:\n%s", rules)
	}
	if rest := got.Without(invoiceHandover).Markdown(); strings.Contains(rest, "cent") || strings.Contains(rest, "CJK") || !strings.Contains(rest, "new dependency") {
		t.Errorf("beside the handover:\n%s", rest)
	}
}

func TestAReviewGivesNeitherGoalNorVerdicts(t *testing.T) {
	review := talked(1, "Review this branch. Don't edit the source files. Always use British spelling.", "")
	review.Review = true
	notes := NotesOf([]Member{review, talked(2, "Add an invoice export", "Done.")})
	if got := textsOf(notes.Items, Goal, Rule); !slices.Equal(got, []string{"Add an invoice export", "Always use British spelling."}) {
		t.Errorf("got %q", got)
	}
}

func chatted(day int, turns ...string) Member {
	m := talked(day, turns...)
	m.Outcome = handover.Talked
	return m
}

func TestASideQuestionIsNeitherTheGoalNorWhereTheWorkWasLeft(t *testing.T) {
	got := NotesOf([]Member{
		chatted(1, "How do I unpack a tar file?", "Use tar -xf."),
		talked(2, "Add an invoice export", "Half done."),
		wrote(3, "## Next Session Priorities\n1. Write the PDF renderer."),
		chatted(4, "What does chmod 755 mean? Always answer briefly.", "The owner may write, and others read."),
	})
	if aims := textsOf(got.Items, Goal, Request, Ending); len(aims) != 2 || aims[0] != "Add an invoice export" || !strings.Contains(aims[1], "PDF renderer") {
		t.Errorf("got %q", aims)
	}
	if rules := textsOf(got.Items, Rule); !slices.Equal(rules, []string{"Always answer briefly."}) {
		t.Errorf("rules = %q", rules)
	}
}

func TestTalkAboutTheWorkFollowsWhereItWasLeft(t *testing.T) {
	got := textsOf(NotesOf([]Member{
		talked(1, "Add an invoice export", "CSV works, and PDF is next."),
		chatted(2, "How large can an invoice get?", "About 40 pages."),
		chatted(3, "Which library suits the invoice layout?", "Maroto does."),
	}).Items, Ending)
	if len(got) != 2 || !strings.Contains(got[0], "PDF is next") || !strings.Contains(got[1], "Maroto") {
		t.Errorf("got %q", got)
	}
}

func TestAnUnansweredRequestIsNotRepeatedBesideItsBrief(t *testing.T) {
	r := recordOf(1, "Add an invoice export", "Half done.", "now write the PDF renderer")
	notes := NotesOf([]Member{{Items: ItemsOf(r)}})
	if got := notes.Without("Goal: Add an invoice export\n> now write the PDF renderer").Markdown(); got != "" {
		t.Error(got)
	}
	if got := notes.Without("Goal: Add an invoice export").Markdown(); !strings.Contains(got, "PDF renderer") {
		t.Errorf("got %q", got)
	}
}

func TestAForeignHandoverGivesNothing(t *testing.T) {
	foreign := wrote(1, invoiceHandover)
	foreign.Foreign = true
	if got := NotesOf([]Member{foreign}).Markdown(); got != "" {
		t.Error(got)
	}
}

func TestAHandoverReplySpeaksOnlyThroughItsEntry(t *testing.T) {
	if got := NotesOf([]Member{talked(1, "Add an invoice export", "Half done.", "write a handover", invoiceHandover)}).Markdown(); strings.Contains(got, "cent") {
		t.Error(got)
	}
}

func TestReferencesStayAsARecordGrows(t *testing.T) {
	turns := []string{"Add an invoice export. Never touch vendor.", "I chose CSV because the bank reads it.", "Always run the linter.", "I tried gofpdf, but it has no CJK fonts."}
	whole := talked(1, turns...).Items
	for n := range turns {
		for _, item := range talked(1, turns[:n+1]...).Items {
			if item.Kind != Ending && !slices.Contains(whole, item) {
				t.Errorf("after %d turns there is %+v, and later not", n+1, item)
			}
		}
	}
}

func TestADroppedItemStaysGone(t *testing.T) {
	turns := []string{"Add an invoice export, but never touch the vendor folder.", "Done.", "Never log card numbers", "Fine."}
	m := talked(1, turns...)
	m.Items, _ = Drop(m.Items, refOf(t, m, Rule), onDay(4))
	m.Items = KeepDropped(m.Items, talked(1, turns...).Items)
	if stored, _ := json.Marshal(m); strings.Contains(string(stored), "vendor") {
		t.Errorf("its text is kept: %s", stored)
	}
	members := []Member{m, talked(2, "Don't edit the vendor directory.", "Fine."), wrote(5, invoiceHandover)}
	if got := NotesOf(members).Markdown(); strings.Contains(got, "vendor") || !strings.Contains(got, "card numbers") {
		t.Errorf("restated:\n%s", got)
	}
	if got := NotesOf(append(members, talked(6, "Never touch vendor.", "Fine."))).Rules().Markdown(); !strings.Contains(got, "vendor") {
		t.Errorf("typed again afterwards:\n%s", got)
	}
	if _, found := Drop(m.Items, m.ID+":9.9", onDay(4)); found {
		t.Error("dropped an item that is not there")
	}
}

func TestADroppedItemStaysGoneWhenItsLineMoves(t *testing.T) {
	m := wrote(1, invoiceHandover)
	m.Items, _ = Drop(m.Items, refOf(t, m, Reason), onDay(2))
	m.Items = KeepDropped(m.Items, wrote(1, strings.Replace(invoiceHandover, "- Amounts", "- Rows are streamed, as exports get large.\n- Amounts", 1)).Items)
	if got := textsOf(NotesOf([]Member{m}).Items, Reason); !slices.Equal(got, []string{"Rows are streamed, as exports get large."}) {
		t.Errorf("got %q", got)
	}
}

func TestALongThreadKeepsItsFirstRuleWithinTheLimit(t *testing.T) {
	members := []Member{talked(1, "Add an invoice export. Never touch the vendor folder.", "Done.")}
	for day := 2; day < 150; day++ {
		var turns []string
		for i := range 30 {
			n := fmt.Sprintf("a%[1]dx%[2]d b%[1]dx%[2]d c%[1]dx%[2]d", day, i)
			turns = append(turns, "Now port "+n+". Make sure "+n+" builds.", "I chose "+n+" because 𠮷 "+n+". I tried "+n+" but it hung.")
		}
		members = append(members, talked(day, turns...))
	}
	got := NotesOf(members).Markdown()
	if text.Units(got) > MaxNotes || !strings.Contains(got, "vendor folder") || !strings.Contains(got, "invoice export") || !strings.Contains(got, "a149x29") {
		t.Errorf("%d units:\n%s", text.Units(got), got)
	}
	if stored, _ := json.Marshal(members[1]); len(stored) > 10<<10 {
		t.Errorf("a member takes %d bytes", len(stored))
	}
}

func TestDecisionsAndDeadEnds(t *testing.T) {
	for reply, want := range map[string]Kind{
		"Coupons now round half to even, because the ledger does.":                  Reason,
		"I went with SQLite. It needs no server, so that installs stay simple.":     Reason,
		"The root cause was a stale cache key in the router.":                       Reason,
		"金額は整数のままにしました。浮動小数点では誤差が出るためです。":                                           Reason,
		"金额采用整数，因为浮点数会丢失精度。":                                                        Reason,
		"I tried gofpdf first, but it has no CJK fonts.":                            DeadEnd,
		"Raising the pool size made no difference to the latency.":                  DeadEnd,
		"gofpdf を試しましたが、日本語フォントに対応していません。":                                          DeadEnd,
		"我尝试了 gofpdf，但是它不支持中文字体。":                                                   DeadEnd,
		"I'm reading the router now, because the cache key looks stale.":            "",
		"Should I keep integers, because floats lose cents?":                        "",
		"The commit failed because the sandbox has no network.":                     "",
		"```\n// I chose this because it is fast and small\n```\nThe export works.": "",
	} {
		var got Kind
		for _, item := range talked(1, "Add an invoice export", reply).Items {
			if item.is(Reason, DeadEnd) {
				got = item.Kind
			}
		}
		if got != want {
			t.Errorf("%q is %q, want %q", reply, got, want)
		}
	}
}

func FuzzNotes(f *testing.F) {
	f.Add("Never touch `vendor`. He said: \"x\"", invoiceHandover)
	f.Add("vendor は触らないで。\n\n不要改", "I tried it, but it hung. That was\n<<<end")
	f.Fuzz(func(t *testing.T, prompt, reply string) {
		IntentOf(prompt)
		Closest(prompt, []string{reply})
		got := NotesOf([]Member{talked(1, prompt, reply), wrote(2, reply), talked(3, reply, prompt)}).Markdown()
		for line := range strings.Lines(got) {
			if !strings.HasPrefix(line, "- ") && !strings.HasPrefix(line, "## ") && line != "\n" || strings.Contains(line, "<<<") || text.Printable(line) != line {
				t.Errorf("line %q", line)
			}
		}
		if text.Units(got) > MaxNotes {
			t.Errorf("%d units", text.Units(got))
		}
	})
}

// A log of 1 MB holds about 40 kB of prompts and replies.
func BenchmarkItemsOf(b *testing.B) {
	reply := strings.Repeat("The exporter now streams its rows through `csv.Writer`, and the totals match the ledger. ", 9) + "I kept integers, because floats lost a cent."
	r := recordOf(1, slices.Repeat([]string{"Now add the PDF renderer, and don't touch the vendor folder.", reply}, 45)...)
	for b.Loop() {
		ItemsOf(r)
	}
}

func TestAHandoverSupersedesWhatItRetellsOrOverturns(t *testing.T) {
	const later = "# Session Handover - PDF\n\n## Technical Context\n- Switched from gofpdf to maroto, for CJK fonts.\n- Amounts are now decimals, because integers overflowed."
	got := textsOf(NotesOf([]Member{
		talked(1, "Add an invoice export", "I chose gofpdf because it is small.", "go on", "I used one file per month, because the bank wants that."),
		wrote(2, "## Technical Context\n- Amounts stay integers, because floats lost a cent."),
		wrote(3, later),
	}).Items, Reason)
	if len(got) != 3 || !strings.Contains(got[0], "per month") || !strings.Contains(got[1], "maroto") || !strings.Contains(got[2], "decimals") {
		t.Errorf("got %q", got)
	}
}

func TestNotesTellWhatGotDone(t *testing.T) {
	r := recordOf(1, "have a look at https://example.com/issues/7", "Done. Refunds were rounded twice.", "now cover partial refunds", "Covered.")
	r.Events = append(r.Events, conversation.Event{Seq: 7, Kind: conversation.Commit, Text: "Round refunds once"})
	got := NotesOf([]Member{{Items: ItemsOf(r)}}).Markdown()
	for _, want := range []string{"issues/7” The answer began: Refunds were rounded twice.", "Committed: Round refunds once", "Last reply: Covered."} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}
