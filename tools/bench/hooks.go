package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"

	"takeover/internal/workspace"
)

// Targets, as multiples of the empty Go program's CPU time.
const (
	quietHook    = 4
	deliveryHook = 8
	firstPrompt  = 15

	// ordinaryPrompt is the first of a conversation that consults no threads.
	ordinaryPrompt = 4
)

func init() {
	addGroup("start", slices.Concat(
		[]benchCase{
			{"no HANDOVER.md", func(w *world) { measureQuietStart(w, claudeCode) }},
			{"git has moved", startAfterCommit},
		},
		atEachScale("entries", func(w *world, size scale) { startCase(w, claudeCode, size) }),
		atEachScale("after a kill", startAfterKill),
		atEachScale("after compaction", startAfterCompaction),
	)...)
	addGroup("hook", slices.Concat(
		atEachScale("each turn", turnCase),
		atEachScale("slash commands", slashCase),
	)...)
	for _, agent := range []client{codex, copilot} {
		addGroup("agent", benchCase{agent.name, func(w *world) {
			startCase(w, agent, usual)
			log := w.transcript(agent, usual.transcript)
			measureTurn(w.working(agent, log), prose(usual.prompt, 0))
			measureCapturing(w, log, ended(), endLimit)
			measurePrinting(w, log, trial{maxRatio: captureRatio})
		}})
	}
}

func startCase(w *world, agent client, size scale) {
	id := w.write(size.entry, "the-task")
	w.addReadEntries(size.entries - 1)
	measureDelivery(w, agent, id)
	w.takeover("mark", "read", id)
	measureQuietStart(w, agent)
}

// opening returns the hook that starts a conversation. Copilot's is the first prompt's, which does both.
func (s *clientSession) opening() *exec.Cmd {
	if s.agent.name == copilot.name {
		return s.hook(prompted("How do I unpack a tar file?"))
	}
	return s.hook(started("startup"))
}

// openingTarget is a start's target, unless the hook is also a first prompt that consults the threads.
func openingTarget(agent client, start float64) float64 {
	if agent.name == copilot.name {
		return firstPrompt
	}
	return start
}

func measureQuietStart(w *world, agent client) {
	var s *clientSession
	w.measure(trial{
		label: "nothing to deliver", maxRatio: openingTarget(agent, quietHook),
		prepare: func() *exec.Cmd { s = w.newSession(agent, nil); return s.opening() },
		check: func(output string) {
			expectSilence(w, output)
			w.expect(w.takeover("status", "--json"), s.id)
			s.send(ended())
		},
	})
}

func measureDelivery(w *world, agent client, id string) {
	var s *clientSession
	w.measure(trial{
		label: "delivering", maxRatio: openingTarget(agent, deliveryHook),
		prepare: func() *exec.Cmd { w.takeover("mark", "unread", id); s = w.newSession(agent, nil); return s.opening() },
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

func startAfterCommit(w *world) {
	id := w.write(usual.entry, "the-task")
	w.git("commit", "--allow-empty", "--message=Move on")
	measureDelivery(w, claudeCode, id)
}

func startAfterKill(w *world, size scale) {
	log := w.transcript(claudeCode, size.transcript)
	var killed, next *clientSession
	w.measure(trial{
		prepare: func() *exec.Cmd {
			gone := w.program(w.empty)
			w.output(gone)
			killed = w.newSession(claudeCode, log)
			killed.pid = gone.Process.Pid
			killed.send(started("startup"), prompted("Finish "+killed.id))
			log.say("Finish " + killed.id)
			next = w.newSession(claudeCode, nil)
			return next.opening()
		},
		check: func(output string) {
			w.expect(output, "additionalContext", killed.id)
			next.send(ended())
			w.takeover("forget", killed.entryID())
		},
	})
}

func startAfterCompaction(w *world, size scale) {
	s := w.working(claudeCode, w.transcript(claudeCode, size.transcript))
	s.transcript.say("Keep the-task in mind.")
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
	s := w.working(claudeCode, w.transcript(claudeCode, size.transcript))
	said := prose(size.prompt, 0)
	measureTurn(s, said)
	command := json.RawMessage(`{"command":` + w.encode(said) + `}`)
	measureEvent(s, prompted(said), payload{Event: "PermissionRequest", ToolName: "Bash", ToolInput: command}, workspace.ActivityWaiting)
}

func measureTurn(s *clientSession, said string) {
	for range ordinaryPrompt - 1 {
		s.send(replied("Done."), prompted("Thanks."))
	}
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
	s := w.working(claudeCode, w.transcript(claudeCode, size.transcript))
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
