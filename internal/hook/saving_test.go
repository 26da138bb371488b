package hook

import (
	"strings"
	"testing"
	"time"

	"takeover/internal/handover"
)

const (
	wrongPlan = "\n\n## Session Summary\nGoal: migrate the users.\n\n## Next Session Priorities\n- 🔴 Drop the old table"
	rightPlan = "\n\n## Session Summary\nGoal: migrate the users.\n\n## Next Session Priorities\n- 🔴 Keep the old table until the audit"
	heading   = "# Session Handover - Users"
)

func TestEveryWayOfGettingAHandoverSavesIt(t *testing.T) {
	for name, last := range map[string]func(*client) Output{
		"corrected": func(c *client) Output {
			c.turn("/handover", heading+wrongPlan)
			return c.turn("No, keep it. Fix the handover", "Sorry.\n\n"+heading+rightPlan)
		},
		"corrected for how it looks": func(c *client) Output {
			c.turn("/handover", heading+wrongPlan)
			return c.turn("That looks like the wrong plan. Fix the handover", heading+rightPlan)
		},
		"corrected with a tool": func(c *client) Output {
			c.turn("/handover", heading+wrongPlan)
			c.prompt("No, keep it. Fix the handover")
			c.write(handover.FileName, heading+rightPlan+"\n")
			return c.reply("I rewrote HANDOVER.md.")
		},
		"corrected under a translated heading": func(c *client) Output {
			c.turn("/handover", "# 引き継ぎ"+wrongPlan)
			return c.turn("テーブルは残して", "# 引き継ぎ"+rightPlan)
		},
		"asked for in words": func(c *client) Output { return c.turn("write a handover for tomorrow", heading+rightPlan) },
		"after a question": func(c *client) Output {
			c.turn("/handover", "Should it cover the audit too?")
			return c.turn("yes", "**Handover: users**"+rightPlan+"\n\nWould you like me to add anything?")
		},
		"written with a tool": func(c *client) Output {
			c.prompt("/handover")
			c.write(handover.FileName, heading+rightPlan+"\n")
			return c.reply("I wrote HANDOVER.md.")
		},
		"written with a tool, with front matter": func(c *client) Output {
			c.prompt("/handover")
			c.write(handover.FileName, "---\nread: false\n---\n"+heading+rightPlan+"\n")
			return c.reply("Done.")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := w.terminal()
			c.start()
			w.expect(last(c).SystemMessage, "Handover saved")
			w.expectUnread(1)
			w.expect(c.clear(), "until the audit", "!Drop the old", "!Would you like")
		})
	}
}

// dieAfter has a reply reach the log, and the client die before it can call Stop.
func (c *client) dieAfter(reply string) {
	c.log.Clock = func() time.Time { return time.Now().Add(time.Second) } // later than the prompt's hook
	c.log.Reply(reply)
	c.flushLog()
	c.kill()
}

func TestHandoverGivenJustBeforeAKillIsSaved(t *testing.T) {
	for name, ask := range map[string]func(*client){
		"by command": func(c *client) { c.prompt("/handover") },
		"in words":   func(c *client) { c.prompt("write a handover for tomorrow") },
		"corrected": func(c *client) {
			c.turn("/handover", heading+wrongPlan)
			c.prompt("No, keep it. Fix the handover")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := w.terminal()
			c.start()
			ask(c)
			c.dieAfter(heading + rightPlan)
			next := w.terminal()
			w.expect(next.start()+next.ask("continue"), "- 🔴 Keep the old table", "!Drop the old")
			w.terminal().start()
			if got := strings.Count(w.file(), "until the audit"); got != 1 {
				t.Errorf("it was saved %d times", got)
			}
		})
	}
}

func TestAnswerToTheNudgeSurvivesAKillAndStaysOutOfTheProject(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	w.expect(c.stopAt(830_000), "# Session Handover")
	c.dieAfter(heading + rightPlan)
	w.expect(w.terminal().start(), "- 🔴 Keep the old table")
	if w.file() != "" {
		t.Errorf("the project has:\n%s", w.file())
	}
}

func TestKillAfterAnotherReplyKeepsTheHandover(t *testing.T) {
	for _, reply := range []string{"The schema has two tables.", heading + rightPlan} {
		w := newWorld(t)
		c := w.terminal()
		c.start()
		c.turn("/handover", heading+rightPlan)
		saved := w.file()
		c.prompt("show me that again")
		c.dieAfter(reply)
		out := w.terminal().begin("startup")
		w.expect(out.Specific.AdditionalContext, "until the audit")
		w.expect(out.SystemMessage, "!No handover was saved")
		if w.file() != strings.Replace(saved, "read: false", "read: true", 1) {
			t.Errorf("the file became:\n%s", w.file())
		}
	}
}

func TestModelThatWritesOverTheFileLosesNoOtherEntry(t *testing.T) {
	w := newWorld(t)
	c := w.terminal()
	c.start()
	w.handOver("Fix the coupon rounding", "coupon.go", couponHandover)
	c.prompt("/handover")
	c.write(handover.FileName, heading+rightPlan+"\n")
	c.reply("Done.")
	w.expect(c.clear(), "until the audit", "half-even")
}

func TestRepliesThatAreNoNewHandoverAreNotSaved(t *testing.T) {
	w := newWorld(t)
	c := w.terminal()
	c.start()
	c.turn("/handover", heading+rightPlan)
	w.expectSilence(c.turn("now explain the schema", "# The schema\n\n## Tables\n- users\n\n## Keys\n- id"))
	c.clear()
	c.turn("go on", "Done.")
	w.expectSilence(c.turn("print the handover that you were given", heading+rightPlan))
	if got := strings.Count(w.file(), "read: "); got != 1 {
		t.Errorf("the file has %d entries", got)
	}
}

func TestUnattendedSessionsTakeNothing(t *testing.T) {
	w := newWorld(t)
	w.seed("title\nthe plan")
	mate := w.terminal()
	mate.attended = "0"
	w.expect(mate.start()+mate.ask("continue"), "!the plan")
	mate.log.Edit("mate.go")
	mate.end("other")
	w.expect(w.terminal().start(), "the plan", "!mate.go")
}

func TestSubagentsCompactionIsNotItsParents(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	w.expectSilence(c.send(Input{Event: sessionStart, Source: "compact", AgentID: "a1"}))
}

func TestNudgeLearnsWhereTheClientCompacts(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	w.expect(c.stopAt(140_000), "!Handover")
	c.fill(150_000)
	c.send(Input{Event: preCompact, Trigger: "auto"})
	c.end("other")
	w.expect(w.working(request, "upload.go").stopAt(140_000), "# Session Handover")
}
