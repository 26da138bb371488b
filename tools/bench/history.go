package main

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"takeover/internal/agent/claude/claudetest"
)

const (
	// conversationSize is the mean of a real project's 92 logs.
	conversationSize = 880 * kb
	threadLength     = 5
	standingRule     = "Never change the wire format without asking me."
	commonFile       = "internal/export/rows.go"

	buildRatio  = 90 // of wc -l
	buildMemory = 150 * mb
	linearSlack = 1.25 // how much more each conversation may cost in ten times the history
)

func init() { addGroup("history", atEachScale("", historyCase)...) }

// past is one conversation of a generated history. Each run of threadLength is on one
// subject: in turn on a feature branch, where the last is left unfinished, and on main.
type past struct {
	*clientSession
	subject, branch string
}

func (p past) request() string { return "Rework the " + p.subject + " exporter." }

func historyCase(w *world, size scale) {
	history := writeHistory(w, size.history)
	measureFirstSearch(w, history, size)
	playHistory(w, history)
	featured, onMain := history[threadLength-1], history[threadLength]

	measureQuietStart(w, claudeCode)
	measureFirstPrompt(w, "first prompt, unrelated", "How do I unpack a tar file into another folder?", "")
	measureFirstPrompt(w, "first prompt, about earlier work", "The "+onMain.subject+" exporter drops rows.", onMain.subject)
	w.git("checkout", featured.branch)
	w.takeover("mark", "read", featured.entryID())
	measureFirstPrompt(w, "first prompt on a feature branch", "Add a limit to the rows.", "wire format")
	w.git("checkout", "main")
	s := w.working(claudeCode, nil)
	measureTurn(s, prose(usual.prompt, 0))
	s.send(ended())
	written := w.write(usual.entry, "the-task")
	measureDelivery(w, claudeCode, written)

	measureReading(w, featured, written, size)
	measureTools(w, featured)
	measureViewer(w, featured, written)
	measureErasing(w, history)
}

func writeHistory(w *world, count int) (history []past) {
	for i := range count {
		const unused = 60_000 // the rank of words that the rest of the text lacks
		thread := i / threadLength
		p := past{subject: claudetest.Term(unused+2*thread) + " " + claudetest.Term(unused+2*thread+1), branch: "main"}
		if thread%2 == 0 {
			p.branch = fmt.Sprint("feature-", thread)
		}
		w.report.progress(fmt.Sprintf("%s: writing conversation %d", w.name, i))
		log := w.newTranscript(claudeCode, p.branch)
		log.say(p.request() + " " + standingRule)
		log.work(conversationSize / 4 * int64(1+i%7))
		log.log.Edit(commonFile).Todos("Rework the exporter", "completed")
		log.say("Is the " + p.subject + " exporter ready?")
		p.clientSession = &clientSession{w: w, agent: claudeCode, id: log.log.Session, transcript: log, pid: os.Getpid()}
		history = append(history, p)
	}
	return history
}

// measureFirstSearch times the search that finds logs from before install, and leaves no state.
func measureFirstSearch(w *world, history []past, size scale) {
	var paths []string
	for _, p := range history {
		paths = append(paths, p.transcript.path)
	}
	forget := func() { w.must(os.RemoveAll(w.stateDir())) }
	defer forget()
	t := trial{
		label: "first search", runs: 1 + 200/max(size.history, usual.history), against: w.countLines(paths...), maxMemory: buildMemory,
		prepare: func() *exec.Cmd { forget(); return w.command("search", history[0].subject) },
		check:   func(output string) { w.expect(output, history[0].request()) },
	}
	if size == usual {
		t.maxRatio = buildRatio
	}
	switch each := w.measure(t) / time.Duration(len(history)); {
	case size == usual:
		w.usualBuild = each
	case size == tenTimes && w.usualBuild > 0:
		w.reportValue("first search, each conversation against usual", float64(each)/float64(w.usualBuild), linearSlack, "×")
	}
}

// playHistory takes every conversation through the hooks, and then uses up the pointers to open work.
func playHistory(w *world, history []past) {
	for i, p := range history {
		w.report.progress(fmt.Sprintf("%s: playing conversation %d", w.name, i))
		if i%threadLength == 0 {
			w.git("checkout", "-B", p.branch)
		}
		last := replied("Done.")
		if i%threadLength == threadLength-1 && p.branch != "main" {
			last = payload{Event: "StopFailure", Error: "rate_limit"}
		}
		p.send(started("startup"), prompted(p.request()), last, ended())
		if i%(2*threadLength) == 1 {
			w.write(usual.entry, p.subject)
		}
	}
	for range maxRuns {
		s := w.newSession(claudeCode, nil)
		said := w.output(s.opening())
		if s.send(ended()); said == "" {
			return
		}
	}
}

// measureFirstPrompt times a prompt that consults the threads, and must be given want, or nothing.
func measureFirstPrompt(w *world, label, prompt, want string) {
	var s *clientSession
	w.measure(trial{
		label: label, maxRatio: firstPrompt,
		prepare: func() *exec.Cmd {
			s = w.newSession(claudeCode, nil)
			s.send(started("startup"))
			return s.hook(prompted(prompt))
		},
		check: func(output string) {
			if w.expect(output, want); want == "" {
				expectSilence(w, output)
			}
			s.send(ended())
		},
	})
}
