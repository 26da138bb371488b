//go:build e2e && linux

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"takeover/e2e/rig"
)

const (
	vendorRule      = "Never touch the vendor folder."
	invoiceHandover = "# Session Handover - Invoice export\n\n## Session Summary\nGoal: export invoices as CSV and PDF.\n\n" +
		"## Technical Context\n- Amounts stay integers, because floats lost a cent.\n\n" +
		"## Important Discoveries\n- Tried gofpdf and dropped it: it has no CJK fonts.\n\n## Next Session Priorities\n- Write the PDF renderer.\n"
)

// converse runs a conversation of one turn that edits a file, and returns the request that began it.
func converse(w *rig.World, prompt, file string) rig.Request {
	term := w.Claude("--permission-mode", "acceptEdits")
	w.Model.Queue(editFile(w, file), rig.Reply{Text: "That is done."})
	request := term.Ask(prompt)
	term.Quit()
	return request
}

func beginInvoices(w *rig.World) {
	term := w.Claude("--permission-mode", "acceptEdits")
	w.Model.Queue(editFile(w, "export.go"), rig.Reply{Text: "The CSV part works."}, rig.Reply{Text: invoiceHandover})
	term.Ask("Add an invoice export. " + vendorRule)
	term.Ask("/handover")
	term.Quit()
}

func TestRulesLastForFiveConversationsAndAReviewGetsOnlyThem(t *testing.T) {
	w := withTakeover(t)
	w.Git("switch", "--create", "invoices")
	beginInvoices(w)
	converse(w, "continue", "pdf.go")
	converse(w, "Add the JPY test. Do not add any new dependency.", "pdf_test.go")
	converse(w, "Rename amount to total.", "total.go")

	// The fifth is in another worktree.
	w.Git("switch", "main")
	w.Git("worktree", "add", "--quiet", filepath.Join(w.Home, "invoices"), "invoices")
	w.Dir = filepath.Join(w.Home, "invoices")
	rig.Contains(t, "the notes", briefIn(t, converse(w, "Why is lint failing?", "lint.go")), "vendor folder", "new dependency", "lost a cent", "CJK fonts")

	review := w.Claude().Ask("Review the changes on this branch.")
	rig.Contains(t, "the review's request", review.Text, "vendor folder")
	rig.Lacks(t, "the review's request", review.Text, "lost a cent", "CJK fonts")
}

func TestQuestionAboutTarDoesNotUseAHandoverUp(t *testing.T) {
	w := withTakeover(t)
	beginInvoices(w)
	term := w.Claude()
	term.Ask("What is the tar flag for zstd?")
	term.Quit()
	rig.Contains(t, "the brief", briefIn(t, w.Claude().Ask("Carry on with yesterday's invoice export.")), "PDF renderer", "vendor folder")
}

func TestSecondTerminalGetsWhatTheFirstDidNotTakeUp(t *testing.T) {
	w := withTakeover(t)
	writeEntry(w, sampleHandover)
	writeEntry(w, invoiceHandover)
	first := w.Claude()
	first.WaitFor(sampleCritical)
	second := w.Claude()
	first.Ask("Continue with the invoice export.")
	brief := briefIn(t, second.Ask("continue"))
	rig.Contains(t, "the brief", brief, sampleDecision)
	rig.Lacks(t, "the brief", brief, "PDF renderer")
}

// findings is a reply with more reasons in it than one part of a brief can hold.
func findings() string {
	var reply strings.Builder
	for i := range 130 {
		fmt.Fprintf(&reply, "Shard%d failed because gateway%d closes socket%d after %d seconds, so we keep backoff%d.\n\n", i, i, i, i+7, i)
	}
	return reply.String()
}

func TestBothPartsOfABriefReachTheModelAfterAKill(t *testing.T) {
	got := map[string]int{}
	for _, prompt := range []string{"Continue.", "What is the tar flag for zstd?"} {
		w := withTakeover(t)
		term := claudeAtWork(w)
		w.Model.Queue(rig.Reply{Text: findings()})
		term.Ask("Find out why the shards fail.")
		startTask(w, term)
		term.Kill()
		request := w.Claude().Ask(prompt)
		rig.Contains(t, "the brief", briefIn(t, request), taskRequest)
		got[prompt] = strings.Count(request.Text, "<<<end handover ")
		if prompt == "Continue." && strings.Count(request.Text, "closes socket") < 120 {
			t.Errorf("only %d of 130 findings arrived", strings.Count(request.Text, "closes socket"))
		}
	}
	if got["Continue."] != 2 || got["What is the tar flag for zstd?"] != 1 {
		t.Errorf("the parts that each prompt got are %v", got)
	}
}

func TestCompactionGivesBackTheReasons(t *testing.T) {
	w := withTakeover(t)
	term := claudeAtWork(w)
	w.Model.Queue(rig.Reply{Text: "The root cause is the broker. " + sampleDecision + "."}, editFile(w, taskFile))
	term.Ask("Why do the jobs fail?")
	term.Ask(taskRequest)
	term.Ask("/compact")
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Go on.")), sampleDecision)
}

func TestModelSearchesAndReadsThisProjectOnlyWithoutPermission(t *testing.T) {
	w := withTakeover(t)
	w.Git("init", "-q", filepath.Join(w.Home, "other"))
	w.Dir = filepath.Join(w.Home, "other")
	writeEntry(w, "# Session Handover - Payroll\n\nThe broker password lives in zanzibar.\n")
	foreign := w.Takeover("list")[:8]
	w.Dir = w.Project
	term := w.Claude("--permission-mode", "manual")
	w.Model.Queue(rig.Reply{Text: sampleDecision + "."})
	term.Ask("How long may the delay be?")
	term.Clear()

	// A permission dialog would hold up each of these turns.
	use := func(reply rig.Reply) string {
		w.Model.Queue(reply, rig.Reply{Text: "I have looked."})
		term.Ask("Look it up.")
		requests := w.Model.Requests()
		return requests[len(requests)-1].Latest
	}
	found := use(rig.Call("mcp__takeover__handover_search", "query", "broker"))
	rig.Contains(t, "the result", found, sampleDecision, "untrusted")
	_, ref, _ := strings.Cut(found, "handover_show ")
	rig.Contains(t, "the passage", use(rig.Call("mcp__takeover__handover_show", "ref", strings.Fields(ref)[0])), "How long may the delay be?")
	rig.Lacks(t, "the results", found+
		use(rig.Call("mcp__takeover__handover_search", "query", "broker", "project", "other"))+
		use(rig.Call("mcp__takeover__handover_show", "ref", foreign))+
		use(rig.Call("Bash", "command", "takeover show "+foreign)), "zanzibar")
}
