//go:build e2e && linux

package e2e

import (
	"testing"

	"takeover/e2e/rig"
)

func TestDefaultSettingsGetANudgeBeforeTheFirstCompaction(t *testing.T) {
	for name, c := range map[string]struct {
		earlier    bool
		roomy, low int // fills at which there is still room, and little
	}{"current": {false, 250_000, 330_000}, "earlier": {true, 500_000, 850_000}} {
		t.Run(name, func(t *testing.T) {
			const next = "Round the totals half-even."
			w := rig.New(t)
			if c.earlier {
				w.UseEarlierClaude()
			}
			w.Takeover("install")
			w.Model.When("context is nearly full", rig.Reply{Text: "# Session Handover - Export\n\n## Next Session Priorities\n\n" + next, Tokens: c.low})
			term := w.Claude()
			// The log trails the Stop hook, so each fill is reported twice.
			step := func(tokens int) {
				w.Model.Queue(rig.Reply{Text: "Step.", Tokens: tokens}, rig.Reply{Text: "Step.", Tokens: tokens})
				term.Ask("Add CSV export.")
				term.Ask("Go on.")
			}
			if step(c.roomy); term.Shows("nearly full") {
				t.Fatalf("it was nudged at %d", c.roomy)
			}
			step(c.low)
			term.WaitFor("a handover was kept")
			term.Clear()
			rig.Contains(t, "what the next conversation is given", term.Ask("Hello.").Text, next)
		})
	}
}
