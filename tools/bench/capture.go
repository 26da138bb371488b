package main

import (
	"fmt"
	"os/exec"

	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/handover"
)

func init() {
	addGroup("capture", append(atEachScale("transcript", captureCase),
		benchCase{"100 MB", captureLarge},
		benchCase{"1 GB", captureHuge},
	)...)
}

// captureTrial checks that the capture reached the transcript's last line.
func captureTrial(w *world, transcript string) trial {
	w.appendTurn(transcript, "Finish the-task.")
	return trial{
		label:   "--print",
		prepare: func() *exec.Cmd { return w.command("capture", "--print", transcript) },
		check:   func(output string) { w.expect(output, "the-task", ".go") },
	}
}

func captureCase(w *world, size scale) {
	transcript := w.transcript(size.transcript)
	t := captureTrial(w, transcript)
	if size == usual {
		t.maxRatio = 7
	}
	w.measure(t)
	t.label = "saving"
	t.prepare = func() *exec.Cmd { return w.command("capture", transcript) }
	t.check = func(string) {
		id := handover.AutomaticID(claudetest.SessionID)
		w.expect(w.takeover("show", id), "the-task")
		w.takeover("forget", id)
	}
	w.measure(t)
}

func captureLarge(w *world) {
	transcript := w.transcript(100 * mb)
	t := captureTrial(w, transcript)
	t.against, t.maxRatio = func() *exec.Cmd { return w.program("wc", "-l", transcript) }, 10
	w.measure(t)
}

func captureHuge(w *world) {
	transcript := w.transcript(1 * gb)
	t := captureTrial(w, transcript)
	t.against, t.maxMemory = func() *exec.Cmd { return w.program("wc", "-l", transcript) }, 64*mb
	w.measure(t)
	measureCapturing(w, transcript, ended(), endLimit)

	s := w.working(transcript)
	measureTurn(s, prose(usual.prompt, 0))
	for range 3 { // each reads for a few seconds at most
		s.send(payload{Event: "PreCompact", Trigger: "manual"})
	}
	runs := 0
	mark := func() string { return fmt.Sprintf("Finish task-%d.", runs) }
	w.measure(trial{
		label: "SessionEnd, one turn after compaction", maxWall: endLimit,
		prepare: func() *exec.Cmd {
			runs++
			s.send(started("resume"), prompted(mark()))
			w.appendTurn(transcript, mark())
			return s.hook(ended())
		},
		check: func(string) { w.expect(w.takeover("show", handover.AutomaticID(s.id)), mark()) },
	})
}
