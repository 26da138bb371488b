package main

import (
	"os/exec"
	"path/filepath"
	"time"
)

const (
	captureRatio  = 9  // for 1 MB, of the empty Go program
	largeRatio    = 20 // for 100 MB, of wc -l
	captureMemory = 64 * mb

	endLimit = 750 * time.Millisecond // half of what Claude Code allows SessionEnd
)

func init() {
	addGroup("capture", append(atEachScale("transcript", captureCase),
		benchCase{"100 MB", captureLarge},
		benchCase{"1 GB", captureHuge},
	)...)
}

// measurePrinting times a capture against t's targets, and checks that it reached the log's last line.
func measurePrinting(w *world, log *transcript, t trial) {
	log.say("Finish the-task.")
	t.label = "capture --print"
	t.prepare = func() *exec.Cmd { return w.command("capture", "--print", log.path) }
	t.check = func(output string) { w.expect(output, "the-task", "go test") }
	w.measure(t)
}

// measureCapturing times a hook that records a conversation, each time from its first line.
func measureCapturing(w *world, log *transcript, event payload, maxWall time.Duration) {
	var s *clientSession
	w.measure(trial{
		label: event.Event, maxWall: maxWall,
		prepare: func() *exec.Cmd {
			s = w.working(log.agent, log)
			log.say("Finish " + s.id)
			return s.hook(event)
		},
		check: func(string) {
			w.expectRecorded(s)
			s.send(ended())
			w.takeover("forget", s.entryID())
		},
	})
}

// expectRecorded looks at the disk, since a command would catch up on what the hook left undone.
func (w *world) expectRecorded(s *clientSession) {
	if found, _ := filepath.Glob(filepath.Join(w.stateDir(), "repos", "*", "members", s.entryID()+".json")); len(found) == 0 {
		w.fail("the hook did not record session %s", s.id)
	}
}

func captureCase(w *world, size scale) {
	log := w.transcript(claudeCode, size.transcript)
	var targets trial
	if size == usual {
		targets.maxRatio = captureRatio
	}
	measurePrinting(w, log, targets)
	measureCapturing(w, log, payload{Event: "PreCompact", Trigger: "auto"}, 0)
	measureCapturing(w, log, payload{Event: "StopFailure", Error: "rate_limit", Reply: "API Error: 429"}, 0)
	measureCapturing(w, log, ended(), endLimit)
}

func (w *world) countLines(paths ...string) func() *exec.Cmd {
	return func() *exec.Cmd { return w.program("wc", append([]string{"-l"}, paths...)...) }
}

func captureLarge(w *world) {
	log := w.transcript(claudeCode, 100*mb)
	measurePrinting(w, log, trial{against: w.countLines(log.path), maxRatio: largeRatio})
}

func captureHuge(w *world) {
	log := w.transcript(claudeCode, 1*gb)
	measurePrinting(w, log, trial{against: w.countLines(log.path), maxMemory: captureMemory, runs: 3})
	measureCapturing(w, log, ended(), endLimit)
	measureTurn(w.working(claudeCode, log), prose(usual.prompt, 0))
}
