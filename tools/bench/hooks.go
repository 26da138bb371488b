package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"takeover/internal/handover"
	"takeover/internal/workspace"
)

// Targets, as multiples of the empty Go program's CPU time.
const (
	quietHook    = 3
	deliveryHook = 3.5
	crowdedHook  = 10

	pastSessions = 5000
	endLimit     = 750 * time.Millisecond // half of what Claude Code allows SessionEnd
)

func init() {
	addGroup("start", slices.Concat(
		[]benchCase{
			{"no HANDOVER.md", func(w *world) { measureQuietStart(w, "", quietHook) }},
			{"one 6 KB entry", func(w *world) { w.write(usual.entry, "the-task"); measureDelivery(w, "", deliveryHook) }},
			{"1,000 entries", func(w *world) { startCase(w, scale{entries: 1000, entry: usual.entry}) }},
			{"5,000 past sessions", startAfterManySessions},
			{"git has moved", startAfterCommit},
		},
		atEachScale("entries", startCase),
		atEachScale("after a kill", startAfterKill),
		atEachScale("after compaction", startAfterCompaction),
	)...)
	addGroup("hook", slices.Concat(
		atEachScale("each turn", turnCase),
		atEachScale("slash commands", slashCase),
		atEachScale("capturing", capturingCase),
	)...)
}

func startCase(w *world, s scale) {
	quiet, delivery := float64(quietHook), deliveryHook
	if s.entries > usual.entries {
		quiet, delivery = crowdedHook, crowdedHook
	}
	id := w.write(s.entry, "the-task")
	w.addReadEntries(s.entries - 1)
	measureDelivery(w, "delivering", delivery)
	w.takeover("mark", "read", id)
	measureQuietStart(w, "nothing unread", quiet)
}

func measureQuietStart(w *world, label string, maxRatio float64) {
	var s *clientSession
	w.measure(trial{
		label: label, maxRatio: maxRatio,
		prepare: func() *exec.Cmd { s = w.newSession(""); return s.hook(started("startup")) },
		check: func(output string) {
			expectSilence(w, output)
			s.expectState(workspace.ActivityWaiting)
			s.send(ended())
		},
	})
}

// measureDelivery relies on a session that ends unprompted giving its entry back.
func measureDelivery(w *world, label string, maxRatio float64) {
	var s *clientSession
	w.measure(trial{
		label: label, maxRatio: maxRatio,
		prepare: func() *exec.Cmd { s = w.newSession(""); return s.hook(started("startup")) },
		check: func(output string) {
			w.expect(output, "additionalContext", "the-task", "Next Session Priorities")
			w.expect(w.readFile(w.handoverFile())[:200], "read: true")
			s.send(ended())
		},
	})
}

func expectSilence(w *world, output string) {
	if output != "" {
		w.fail("wanted no output, got %.400q", output)
	}
}

func startAfterManySessions(w *world) {
	transcript := w.transcript(10 * kb)
	w.appendTurn(transcript, "That is all.")
	for i := range pastSessions {
		if i%100 == 0 {
			w.report.progress(fmt.Sprintf("%s: playing session %d", w.name, i))
		}
		w.working(transcript).send(replied("Done."), ended())
	}
	w.newSession("").send(started("startup"), ended()) // takes the pointer to the last one
	measureQuietStart(w, "nothing unread", quietHook)
	w.write(usual.entry, "the-task")
	measureDelivery(w, "delivering", deliveryHook)
	for _, args := range [][]string{{"list"}, {"show"}, {"search", "the-task"}} {
		measureCommand(w, args[0], "the-task", args...)
	}
}

func startAfterCommit(w *world) {
	w.write(usual.entry, "the-task")
	w.git("commit", "--allow-empty", "--message=Move on")
	measureDelivery(w, "", 0)
}

func startAfterKill(w *world, size scale) {
	transcript := w.transcript(size.transcript)
	var next *clientSession
	var mark string
	w.measure(trial{
		prepare: func() *exec.Cmd {
			gone := w.program(w.empty)
			w.output(gone)
			killed := w.newSession(transcript)
			killed.pid, mark = gone.Process.Pid, "Finish "+killed.id
			killed.send(started("startup"), prompted(mark))
			w.appendTurn(transcript, mark)
			next = w.newSession("")
			return next.hook(started("startup"))
		},
		check: func(output string) {
			w.expect(output, "additionalContext", mark)
			next.send(prompted("Go on."), replied("Done."), ended())
		},
	})
}

func startAfterCompaction(w *world, size scale) {
	s := w.working(w.transcript(size.transcript))
	w.appendTurn(s.transcript, "Keep the-task in mind.")
	w.measure(trial{
		prepare: func() *exec.Cmd {
			s.send(payload{Event: "PreCompact", Trigger: "auto"})
			return s.hook(started("compact"))
		},
		check: func(output string) { w.expect(output, "additionalContext", "the-task") },
	})
}

func turnCase(w *world, size scale) {
	w.addReadEntries(size.entries)
	s := w.working(w.transcript(size.transcript))
	said := prose(size.prompt, 0)
	measureTurn(s, said)
	command, err := json.Marshal(struct {
		Command string `json:"command"`
	}{said})
	w.must(err)
	measureEvent(s, prompted(said), payload{Event: "PermissionRequest", ToolName: "Bash", ToolInput: command}, workspace.ActivityWaiting)
	measureEvent(s, prompted(said), payload{Event: "Notification", NotificationType: "permission_prompt", Message: "Claude needs your permission"}, workspace.ActivityWaiting)
}

func measureTurn(s *clientSession, said string) {
	measureEvent(s, replied(said), prompted(said), workspace.ActivityWorking)
	measureEvent(s, prompted(said), replied(said), workspace.ActivityWaiting)
}

// measureEvent times a silent hook that takes the session from where before leaves it to state.
func measureEvent(s *clientSession, before, event payload, state workspace.Activity) {
	s.w.measure(trial{
		label: event.Event, maxRatio: quietHook,
		prepare: func() *exec.Cmd { s.send(before); return s.hook(event) },
		check:   func(output string) { expectSilence(s.w, output); s.expectState(state) },
	})
}

func slashCase(w *world, size scale) {
	w.addReadEntries(size.entries)
	s := w.working(w.transcript(size.transcript))
	var mark string
	runs := 0
	w.measure(trial{
		label: "Stop saving /handover",
		prepare: func() *exec.Cmd {
			runs++
			mark = fmt.Sprintf("task-%d-", runs)
			s.send(prompted("/handover"))
			return s.hook(replied(handoverText(size.entry, mark)))
		},
		check: func(string) { w.expect(w.readFile(w.handoverFile()), mark) },
	})
	id := w.write(size.entry, "the-task")
	w.measure(trial{
		label:   "/takeover",
		prepare: func() *exec.Cmd { w.takeover("mark", "unread", id); return s.hook(prompted("/takeover " + id)) },
		check:   func(output string) { w.expect(output, "additionalContext", "the-task") },
	})
}

// capturingCase times the hooks that read a transcript, each time from scratch.
func capturingCase(w *world, size scale) {
	transcript := w.transcript(size.transcript)
	measureCapturing(w, transcript, payload{Event: "PreCompact", Trigger: "auto"}, 0)
	measureCapturing(w, transcript, payload{Event: "StopFailure", Error: "rate_limit", Reply: "API Error: 429"}, 0)
	measureCapturing(w, transcript, ended(), endLimit)
}

func measureCapturing(w *world, transcript string, event payload, maxWall time.Duration) {
	var s *clientSession
	w.measure(trial{
		label: event.Event, maxWall: maxWall,
		prepare: func() *exec.Cmd {
			s = w.working(transcript)
			w.appendTurn(transcript, "Finish "+s.id)
			return s.hook(event)
		},
		check: func(string) {
			id := handover.AutomaticID(s.id)
			w.expect(w.takeover("show", id), s.id)
			s.send(ended())
			w.takeover("forget", id)
		},
	})
}
