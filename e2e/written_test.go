//go:build e2e && linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"takeover/e2e/rig"
)

func TestHandoverThenClear(t *testing.T) {
	for _, mode := range []string{"manual", "plan", "auto"} {
		t.Run(mode, func(t *testing.T) {
			w := withTakeover(t)
			term := w.Claude("--permission-mode", mode)
			wantNothingDelivered(t, term.Ask("Make failed jobs retry."))

			w.Model.Queue(rig.Reply{Text: sampleHandover})
			rig.Contains(t, "the request", term.Ask("/handover the queue's limits").Latest, "# Session Handover", "the queue's limits")
			term.WaitFor(handoverFile)
			rig.Contains(t, handoverFile, w.ReadFile(handoverFile), unreadFlag, sampleHandover, term.Session().ID, "branch: main")
			if status := w.Git("status", "--porcelain"); status != "" {
				t.Errorf("git sees new files:\n%s", status)
			}

			term.Clear()
			term.WaitFor("SessionStart:clear")
			wantColour(t, term, sampleCritical, ansi.Red)
			wantColour(t, term, "Add jitter", ansi.Yellow)
			rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), sampleDecision, sampleCritical)
			rig.Contains(t, handoverFile, w.ReadFile(handoverFile), readFlag)

			term.Quit()
			wantNothingDelivered(t, w.Claude().Ask("Something new."))
		})
	}
}

func TestLongJapaneseHandover(t *testing.T) {
	const critical, sample = "本番のデータベースを消さないこと", "```json\n{\"名前\": \"値\", \"path\": \"C:\\\\new\\\\temp\"}\n```\n"
	handover := "# Session Handover - 再試行キュー\n\n## Technical Context\n"
	for i := 0; len(handover) < 30<<10; i++ {
		handover += fmt.Sprintf("- 決定%d: 待ち時間は九十秒までとする。`$HOME` と \"引用\" はそのまま。\n%s", i, sample)
	}
	handover += "```markdown\n---\nread: false\n---\n```\n\n## Next Session Priorities\n- 🔴 " + critical + "\n"

	w := withTakeover(t)
	term := w.Claude()
	w.Model.Queue(rig.Reply{Text: handover})
	term.Ask("/handover")
	rig.Contains(t, handoverFile, w.ReadFile(handoverFile), handover)

	term.Clear()
	request := term.Ask("続けてください。")
	brief := briefIn(t, request)
	rig.Contains(t, "the brief", brief, critical, sample)
	if fences := strings.Count(brief, "\n```"); fences%2 != 0 {
		t.Errorf("the brief has %d fences, so one is open", fences)
	}
	wantColour(t, term, critical, ansi.Red)
	rig.Contains(t, handoverFile, w.ReadFile(handoverFile), handover, readFlag)

	command := showCommand.FindStringSubmatch(request.Text)
	if command == nil {
		t.Fatal("the brief does not say how to get the rest")
	}
	rig.Contains(t, "the whole entry", w.Takeover("show", command[1]), "決定150:")
}

func TestSecretInHandoverIsRedacted(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	w := withTakeover(t)
	term := w.Claude()
	term.Ask("Deploy with " + secret)
	w.Model.Queue(rig.Reply{Text: sampleHandover + "- The token is " + secret + "\n"})
	term.Ask("/handover")
	term.WaitFor("1 secret")

	term.Clear()
	request := term.Ask("Continue.")
	rig.Contains(t, "the brief", briefIn(t, request), sampleDecision)
	rig.Lacks(t, "the request", request.Body, secret)
	term.Quit()
	for _, file := range append(filesUnder(t, w.StateDir), handoverFile) {
		rig.Lacks(t, file, w.ReadFile(file), secret)
	}
}

func TestUnusedDeliveryIsGivenBack(t *testing.T) {
	endings := map[string]func(*rig.World, *rig.Terminal){
		"quit": func(w *rig.World, term *rig.Terminal) {
			term.Quit()
			waitForFlag(w, unreadFlag)
		},
		"killed": func(_ *rig.World, term *rig.Terminal) { term.Kill() },
		"first prompt refused": func(w *rig.World, term *rig.Terminal) {
			w.Model.Queue(rig.Reply{Status: http.StatusTooManyRequests})
			term.Ask("Continue.")
			waitForFlag(w, unreadFlag)
		},
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			w := withTakeover(t)
			writeEntry(w, sampleHandover)
			term := w.Claude()
			term.WaitFor(sampleCritical)
			rig.Contains(t, handoverFile, w.ReadFile(handoverFile), readFlag)
			end(w, term)
			rig.Contains(t, "the brief", briefIn(t, w.Claude().Ask("Continue.")), sampleDecision)
		})
	}
}

func TestClearTwiceKeepsTheHandover(t *testing.T) {
	w := withTakeover(t)
	term := w.Claude()
	handOver(w, term)
	term.Clear()
	term.WaitFor("SessionStart:clear")
	term.Clear()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), sampleDecision)
}

func TestHeadlessDoesNotConsume(t *testing.T) {
	w := withTakeover(t)
	writeEntry(w, sampleHandover)
	before := w.ReadFile(handoverFile)

	pointerIn(t, w.Headless("Lint the project."))
	w.Setenv("TAKEOVER_HEADLESS", "off")
	wantNothingDelivered(t, w.Headless("Lint the project."))
	if after := w.ReadFile(handoverFile); after != before {
		t.Errorf("%s changed:\n%s", handoverFile, after)
	}
	rig.Lacks(t, "the list", w.Takeover("list", "--all"), "Lint the project")

	w.Setenv("TAKEOVER_HEADLESS", "full")
	rig.Contains(t, "the brief", briefIn(t, w.Headless("Continue.")), sampleDecision)
	rig.Contains(t, handoverFile, w.ReadFile(handoverFile), readFlag)
}

func TestAnotherBranchGetsAPointer(t *testing.T) {
	w := withTakeover(t)
	writeEntry(w, sampleHandover)
	w.Git("switch", "--create", "hotfix")
	term := w.Claude()
	id := pointerIn(t, term.Ask("Fix the typo."))
	term.WaitFor(sampleTitle)

	// The binary is not on PATH, and a permission prompt would hold up the turn.
	w.Model.Queue(rig.Call("Bash", "command", "takeover show "+id))
	term.Ask("Look at that handover.")
	w.Model.WaitFor(sampleDecision)
	rig.Contains(t, handoverFile, w.ReadFile(handoverFile), unreadFlag)
	term.Quit()

	term = w.Claude()
	rig.Lacks(t, "the request", term.Ask("Fix another typo.").Text, sampleTitle, sampleDecision)
	term.Quit()

	w.Git("switch", "main")
	rig.Contains(t, "the brief", briefIn(t, w.Claude().Ask("Continue.")), sampleDecision)
}

func TestResumeGetsAPointerToOthersEntries(t *testing.T) {
	w := withTakeover(t)
	term := w.Claude()
	term.Ask("Make failed jobs retry.")
	w.Model.Queue(rig.Reply{Text: "# Session Handover - Own\n\n## Session Summary\nThis session's own.\n"})
	term.Ask("/handover")
	id := term.Session().ID
	term.Quit()

	term = w.Claude("--resume", id)
	wantNothingDelivered(t, term.Ask("Back again."))
	term.Quit()

	writeEntry(w, sampleHandover)
	pointed := pointerIn(t, w.Claude("--resume", id).Ask("And again."))
	rig.Contains(t, "the entry pointed to", w.Takeover("show", pointed), sampleDecision)
	rig.Lacks(t, handoverFile, w.ReadFile(handoverFile), readFlag)
}

func TestStartInSubfolderReportsDrift(t *testing.T) {
	w := withTakeover(t)
	w.WriteFile("src/queue.go", "package src\n")
	w.WriteFile("src/delay.go", "package src\n")
	w.Commit("Add the queue")
	writeEntry(w, sampleHandover+"\n## Files Modified/Reviewed\n- `src/delay.go`: the delay\n")
	if err := os.Remove(w.Path("src/delay.go")); err != nil {
		t.Fatal(err)
	}
	w.Commit("Drop the delay")

	w.Dir = w.Path("src")
	request := w.Claude().Ask("Continue.")
	rig.Contains(t, "the brief", briefIn(t, request), sampleDecision)
	_, context, _ := strings.Cut(request.Text, hookContextLabel)
	rig.Contains(t, "the context", context, "1 new commit", "gone")
}

func TestGitCleanDoesNotCostTheHandover(t *testing.T) {
	w := withTakeover(t)
	term := w.Claude()
	handOver(w, term)
	w.Git("clean", "-fdx")
	term.Clear()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), sampleDecision)
}

func TestClientMadeWorktree(t *testing.T) {
	w := withTakeover(t)
	writeEntry(w, "# Session Handover - Main\n\n## Session Summary\nThe main checkout's work.\n")
	before := w.ReadFile(handoverFile)

	term := w.Claude("--worktree", "feature")
	pointerIn(t, term.Ask("Make failed jobs retry."))
	handOver(w, term)
	rig.Contains(t, "the worktree's file", w.ReadFile(".claude/worktrees/feature/"+handoverFile), sampleHandover)
	term.Clear()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), sampleDecision)
	if after := w.ReadFile(handoverFile); after != before {
		t.Errorf("the main checkout's file changed:\n%s", after)
	}
}
