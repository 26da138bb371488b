//go:build e2e && linux

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"takeover/e2e/rig"
)

func forOtherAgents(t *testing.T, test func(*testing.T, *rig.World, *rig.Other)) {
	for name, prepare := range map[string]func(*rig.World) *rig.Other{"codex": (*rig.World).Codex, "copilot": (*rig.World).Copilot} {
		t.Run(name, func(t *testing.T) {
			w := rig.New(t)
			other := prepare(w)
			w.Takeover("install")
			w.Takeover("install", "--agent", name)
			test(t, w, other)
		})
	}
}

// Every terminal stays open, so no conversation has ended when the next begins.
func TestWorkCrossesToAnotherAgentAndBackAtEachLimit(t *testing.T) {
	forOtherAgents(t, func(t *testing.T, w *rig.World, other *rig.Other) {
		const goal, rule, finding = "Add CSV export to the invoices page.", "Never change the public API.", "The totals column needs half-even rounding."
		limit := rig.Reply{Status: http.StatusTooManyRequests}

		first := w.Claude("--permission-mode", "acceptEdits")
		w.Model.Queue(rig.Call("Write", "file_path", w.Path("export.go"), "content", "package invoices\n"), limit)
		first.Ask(goal + " " + rule)
		first.WaitFor("429")

		second := other.Start()
		w.Model.Queue(rig.Reply{Text: finding})
		rig.Contains(t, "what "+other.Name+" is given", second.Ask("continue").Text, goal, rule, "export.go", "Claude Code")
		second.WaitFor(finding)
		w.Model.When("Now write the header row.", limit)
		second.Submit("Now write the header row.")
		second.WaitFor(map[string]string{"codex": "usage limit", "copilot": "Failed to get response"}[other.Name])
		second.Settle()

		w.Model.When("Now write the header row.", rig.Reply{Text: "OK."}) // the brief quotes it
		rig.Contains(t, "what a new Claude Code is given", w.Claude().Ask("continue").Text, goal, rule, finding, "header row")
	})
}

func TestAHandoverWrittenInAnotherAgentOutlastsAHeadlessRun(t *testing.T) {
	forOtherAgents(t, func(t *testing.T, w *rig.World, other *rig.Other) {
		const next = "Round the totals half-even."
		chat := other.Start()
		chat.Ask("Add CSV export.")
		w.Model.Queue(rig.Reply{Text: "# Session Handover - Export\n\n## Next Session Priorities\n\n" + next})
		chat.Ask(map[string]string{"codex": "$handover ", "copilot": "/handover "}[other.Name])
		w.Eventually("the handover to be saved", func() bool { return strings.Contains(w.ReadFile("HANDOVER.md"), next) })

		other.Headless("Count the files.")
		rig.Contains(t, "HANDOVER.md", w.ReadFile("HANDOVER.md"), "read: false")
		rig.Contains(t, "what Claude Code is given", w.Claude().Ask("Hello.").Text, next)
	})
}

func TestGeminiReadsAndWritesAHandoverOverMCP(t *testing.T) {
	const next = "Round the totals half-even."
	w := rig.New(t)
	gemini := w.Gemini()
	w.Takeover("install")
	w.Model.Queue(rig.Call("mcp_takeover_handover_write", "text", "# Session Handover - Export\n\n## Next Session Priorities\n\n"+next))
	gemini.Headless("Leave a handover.")
	w.Model.Queue(rig.Call("mcp_takeover_handover_show"))
	rig.Contains(t, "what Gemini is shown", gemini.Headless("Where does the work stand?").Latest, next)
	rig.Contains(t, "what Claude Code is given", w.Claude().Ask("Hello.").Text, next)
}
