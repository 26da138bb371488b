package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/session"
	"takeover/internal/workspace"
)

const request = "Add retries to the uploader"

func TestStoppedMidWork(t *testing.T) {
	for name, halt := range map[string]func(*client){
		"killed":          (*client).kill,
		"rate limit":      (*client).rateLimit,
		"terminal closed": func(c *client) { c.end("other") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := w.working(request, "upload.go")
			w.expectSilence(w.terminal().begin("startup"))
			halt(c)
			next := w.terminal()
			w.expect(next.start(), request, "upload.go")
			next.turn("what is the time", "Noon.")

			c.end("prompt_input_exit")
			w.expect(w.terminal().start(), "!"+request)
			if w.file() != "" {
				t.Error("an automatic entry went into the project")
			}
		})
	}
}

func TestUnusedAutomaticEntryIsGivenBack(t *testing.T) {
	w := newWorld(t)
	w.working(request, "upload.go").kill()
	c := w.terminal()
	w.expect(c.start(), "upload.go")
	w.expect(c.clear(), "another terminal", "!upload.go")
	w.expect(w.terminal().start(), "upload.go")
}

func TestFinishedWorkCostsOnePointer(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	c.reply("Done.")
	w.expect(c.clear(), "ended normally", "!upload.go")
	w.expect(c.clear(), "!takeover")
}

func TestEscThenClearIsAChoice(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	c.log.User("[Request interrupted by user]")
	w.expect(c.clear(), "takeover show", "!upload.go")
}

func TestOpenTasksSurviveAClear(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	c.log.Todos("Write the back-off test", "pending")
	c.reply("One task is left.")
	w.expect(c.clear(), "Write the back-off test")
}

func TestRestartedSessionIsDeliveredInFull(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	c.reply("Done.")
	c.end("prompt_input_exit")
	w.must(w.workspace().Sessions.Note(c.session, session.Event{Kind: session.Restarted, At: time.Now()}))
	w.expect(w.terminal().start(), "upload.go")
}

func TestAnotherBranchGetsAPointer(t *testing.T) {
	w := newWorld(t)
	w.working(request, "upload.go").kill()
	w.git("checkout", "-qb", "topic")
	w.expect(w.terminal().start(), "another branch", "!upload.go")
	w.git("checkout", "-q", "main")
	w.expect(w.terminal().start(), "upload.go")
}

func TestSecretsInAnAutomaticEntryAreCountedAtDelivery(t *testing.T) {
	w := newWorld(t)
	w.working("Deploy the uploader, and log in to postgres://app:Xk29fjq8Lm@db/main first", "upload.go").kill()
	out := w.terminal().begin("startup")
	w.expect(out.SystemMessage, "redacted", "!Xk29")
	w.expect(out.Specific.AdditionalContext, "postgres://app:[REDACTED", "!Xk29")
}

func TestBareAnswerToAQuestionForASecretIsRedacted(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	c.reply("What is the database password?")
	c.send(Input{Event: preCompact, Trigger: "manual"}) // so the two are read by different hooks
	c.prompt("Winter2026_x925")
	c.rateLimit()
	w.expect(w.terminal().start(), "[REDACTED", "!Winter")
	w.expectErased("Winter2026")
}

func TestFileThatTheConversationRemovedIsNoDrift(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "a.go")
	c.log.Edit("scratch.go")
	c.log.Bash("rm scratch.go", 0, "")
	c.rateLimit()
	w.expect(w.terminal().start(), "no change seen")
}

func TestShellChangesComeFromGit(t *testing.T) {
	w := newWorld(t)
	w.write("older.txt", "")
	w.must(os.Chtimes(filepath.Join(w.dir, "older.txt"), time.Time{}, claudetest.Start().Add(-time.Hour)))
	c := w.working(request, "upload.go")
	w.write("generated.txt", "")
	c.kill()
	w.expect(w.terminal().start(), "generated.txt", "!older.txt")
}

func TestBothKindsMakeOneBrief(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	c.reply("Done.")
	w.later = time.Until(c.log.Now().Add(2500 * time.Millisecond)) // the log keeps its own time
	c.turn("/handover", handoverReply)
	w.later = 0
	c.prompt("Now also log each attempt")
	c.log.Edit("logger.go")
	c.rateLimit()

	next := w.terminal()
	context := next.start()
	w.expect(context, "fix the lexer", "Now also log each attempt", "logger.go", "upload.go")
	if strings.Count(context, "<<<end") != 1 {
		t.Errorf("there is not one brief:\n%s", context)
	}
	next.turn("what is the time", "Noon.")
	w.expect(w.terminal().start(), "!logger.go")
}

func TestNoEntryIsLeft(t *testing.T) {
	for name, run := range map[string]func(*world){
		"without a prompt": func(w *world) { c := w.terminal(); c.start(); c.end("other") },
		"headless": func(w *world) {
			c := w.terminal()
			c.entrypoint = "sdk-cli"
			c.start()
			c.prompt(request)
			c.end("other")
		},
		"capture off": func(w *world) { w.Setenv("TAKEOVER_CAPTURE", "off"); w.working(request, "upload.go").end("other") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			run(w)
			w.expectSilence(w.terminal().begin("startup"))
			if entries := append(w.stateFiles("repos/*/members/*"), w.stateFiles("repos/*/conversations/*/*")...); len(entries) > 0 {
				t.Errorf("found %q", entries)
			}
		})
	}
}

func (w *world) stateFiles(pattern string) []string {
	files, _ := filepath.Glob(filepath.Join(w.home, "state", pattern))
	return files
}

func TestDamagedBoardIsRebuilt(t *testing.T) {
	w := newWorld(t)
	ended, killed := w.working(request, "upload.go"), w.working("Rename the config loader", "config.go")
	ended.end("other")
	killed.kill()
	w.write(w.stateFiles("repos/*/board.jsonl")[0], "\x00{{")
	w.expect(w.terminal().start()+w.terminal().start(), "upload.go", "config.go")
}

func TestPruningSparesWrittenEntries(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	c.turn("/handover", handoverReply)
	c.end("other")
	old := append(w.stateFiles("sessions/*.jsonl"), w.stateFiles("repos/*/conversations/*/*.jsonl")...)
	entry, _, _ := w.workspace().Waiting("")
	w.must(w.workspace().Mark(entry[0], true))
	w.must(os.Remove(c.transcript()))
	w.later = 100 * 24 * time.Hour
	c.begin("startup")
	c.end("other")
	for _, path := range old {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was kept", path)
		}
	}
	if len(old) != 2 || len(w.stateFiles("repos/*/archive/*.md")) != 1 {
		t.Errorf("before there were %q; the archive has %q", old, w.stateFiles("repos/*/archive/*"))
	}
}

func TestUnreadableFormatIsReported(t *testing.T) {
	w := newWorld(t)
	c := w.terminal()
	c.start()
	c.log.Record(`"type":"turn.v9","words":"hello"`).Record(`"type":"turn.v9","words":"hi"`)
	c.end("other")
	w.expect(w.terminal().begin("startup").SystemMessage, "cannot read")
}

func (c *client) fill(tokens int) {
	c.log.Record(fmt.Sprintf(`"type":"assistant","message":{"model":%q,"role":"assistant","content":[{"type":"text","text":"Done."}],`+
		`"stop_reason":"end_turn","usage":{"input_tokens":%d}}`, claudetest.Model, tokens))
}

func (c *client) stopAt(tokens int) string {
	c.prompt("carry on with the next part")
	c.fill(tokens)
	return c.send(Input{Event: stop}).Specific.AdditionalContext
}

func TestNudgeComesOncePerWindow(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	w.expect(c.stopAt(800_000), "!Handover")
	w.expect(c.stopAt(830_000), "# Session Handover")

	auto := Input{Event: preCompact, Trigger: "auto"}
	w.expect(c.send(auto).Decision, "block")
	w.expect(c.send(auto).plain, "corrections")
	w.expect(c.send(Input{Event: stop, StopHookActive: true, LastAssistantMessage: handoverReply}).SystemMessage, "nearly full")
	w.expect(c.stopAt(900_000), "!Handover")

	c.log.Summary("All is well.")
	w.expect(c.send(Input{Event: sessionStart, Source: "compact"}).Specific.AdditionalContext, request, "upload.go", "fix the lexer")
	w.expect(c.stopAt(830_000), "# Session Handover")
	c.send(Input{Event: stop, StopHookActive: true, LastAssistantMessage: "No."})
	w.expect(c.clear(), "fix the lexer", "upload.go")
	if w.file() != "" {
		t.Error("the answer to a nudge went into the project")
	}
}

func TestNudgeCanBeTurnedOff(t *testing.T) {
	for _, setting := range []string{"TAKEOVER_NUDGE", "TAKEOVER_CAPTURE", "headless"} {
		t.Run(setting, func(t *testing.T) {
			w := newWorld(t)
			c := w.working(request, "upload.go")
			if t.Setenv(setting, "off"); setting == "headless" {
				c.entrypoint = "sdk-cli"
			}
			w.expect(c.stopAt(950_000), "!Handover")
		})
	}
}

func TestCompactionGivesBackTheHandoverAndMarksNothing(t *testing.T) {
	w := newWorld(t)
	w.seed("- 🔴 never touch prod")
	c := w.working(request, "upload.go")
	w.seed("someone else's")
	w.expect(c.send(Input{Event: preCompact, Trigger: "auto"}).Decision, "!block")
	w.expect(c.send(Input{Event: sessionStart, Source: "compact"}).Specific.AdditionalContext, "never touch prod", request, "!someone else")
	w.expectUnread(1)
}

func TestStatus(t *testing.T) {
	w := newWorld(t)
	c := w.working(request, "upload.go")
	expect := func(want workspace.Activity) {
		t.Helper()
		if got, err := w.workspace().Statuses(); err != nil || len(got) != 1 || got[0].State != want || got[0].Branch != "main" {
			t.Errorf("got %+v, %v; want %s", got, err, want)
		}
	}
	expect(workspace.ActivityWorking)
	c.send(Input{Event: permissionRequest})
	expect(workspace.ActivityWaiting)
	report := filepath.Join(w.home, ".claude", "sessions", fmt.Sprint(c.process.Process.Pid, ".json"))
	w.write(report, `{"status": "busy"}`)
	expect(workspace.ActivityWorking)
	w.must(os.Remove(report))
	c.rateLimit()
	c.send(Input{Event: notification, NotificationType: "idle_prompt"})
	expect(workspace.ActivityRateLimited)
	c.stopAt(483_500)
	expect(workspace.ActivityWaiting)
	if got, _ := w.workspace().Statuses(); got[0].Percent != 50 {
		t.Errorf("the context is %d%% full, want 50", got[0].Percent)
	}
	c.kill()
	expect(workspace.ActivityDead)
	c.end("other")
	expect(workspace.ActivityEnded)
}

func TestRefusedFirstPromptIsHandedOverWithWhatItWasGiven(t *testing.T) {
	for prompt, want := range map[string]string{"continue": "!continue", "Change of plan: never touch billing.go": "billing.go"} {
		w := newWorld(t)
		w.working(request, "upload.go").kill()
		c := w.terminal()
		given := c.start()
		c.log.Context(sessionStart, given)
		c.prompt(prompt)
		c.rateLimit()
		context := w.terminal().start()
		if w.expect(context, want); strings.Count(context, "Goal: "+request) != 1 {
			t.Errorf("after %q the context is\n%s", prompt, context)
		}
		w.expect(w.terminal().start(), "!<<<end")
	}
}

func TestOpenTerminalCanTakeOverACrashedOne(t *testing.T) {
	w := newWorld(t)
	open, crashed := w.terminal(), w.working(request, "upload.go")
	open.start()
	crashed.reply("Done.")
	crashed.prompt("Now do the slow refactoring")
	crashed.log.Edit("slow.go")
	crashed.flushLog()
	crashed.kill()
	out := open.prompt("/takeover")
	w.expect(out.Specific.AdditionalContext, "slow.go")
	w.expect(out.SystemMessage, "Latest request: Now do the slow refactoring")
	open.reply("I see.")
	w.expect(w.terminal().start(), "!slow.go")
}

func TestWorkStaysOnTheBranchWhereItWasDone(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-qb", "topic")
	c := w.working(request, "upload.go")
	c.rateLimit()
	w.git("checkout", "-q", "main")
	c.end("prompt_input_exit")
	w.expect(w.terminal().start(), "on branch topic", "!upload.go")
}

func TestWorkDoneThroughTheShellGetsAPointer(t *testing.T) {
	w := newWorld(t)
	c := w.terminal()
	c.start()
	c.prompt(request)
	c.log.Bash("./generate.sh", 0, "")
	w.write("a.go", "generated")
	c.reply("Done.")
	c.end("other")
	w.expect(w.terminal().start(), "takeover show")
}

func TestNoNudgeOnTheFillFromBeforeACompaction(t *testing.T) {
	w := newWorld(t)
	w.later = time.Until(claudetest.Start().Add(-time.Second)) // the log keeps its own time
	c := w.working(request, "upload.go")
	c.fill(970_000)
	w.later += time.Minute
	c.send(Input{Event: sessionStart, Source: "compact"})
	w.expectSilence(c.send(Input{Event: stop}))
}

func TestPruningNeedsNoSessionEnd(t *testing.T) {
	w := newWorld(t)
	old := filepath.Join(w.home, "state", "sessions", "old.jsonl")
	w.write(old, "")
	w.must(os.Chtimes(old, time.Time{}, time.Now().AddDate(0, -2, 0)))
	w.working(request, "upload.go").kill()
	w.expect(w.terminal().start(), "upload.go")
	if _, err := os.Stat(old); err == nil {
		t.Error("the old record was kept")
	}
}
