package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/agent/claude/claudetest"
)

const (
	queryRatio  = 30 // at the usual size, of the empty Go program
	queryTime   = 100 * time.Millisecond
	queryMemory = 100 * mb
)

// question has words that many passages hold, which is the slower kind of query.
var question = "why does the retry handler time out when the " + claudetest.Term(30) + " cache is full?"

func queryTrial(w *world, label, want string, args ...string) trial {
	t := commandTrial(w, label, want, args...)
	t.maxCPU = queryTime
	return t
}

func measureQuery(w *world, label, want string, args ...string) {
	w.measure(queryTrial(w, label, want, args...))
}

func measureReading(w *world, p past, written string, size scale) {
	t := queryTrial(w, "search, a question", "retry", "search", question)
	if t.maxMemory = queryMemory; size == usual {
		t.maxRatio = queryRatio
	}
	w.measure(t)
	measureQuery(w, "search, rare words", p.request(), "search", p.subject)
	measureQuery(w, "search --all", p.request(), "search", "--all", p.subject)
	measureQuery(w, "search --file", "exporter", "search", "--file", commonFile)
	measureCommand(w, "show a conversation", p.subject, "show", p.entryID())
	measureCommand(w, "show a passage", p.subject, "show", p.entryID()+":1")
	measureCommand(w, "show --thread", "wire format", "show", "--thread", p.entryID())
	measureCommand(w, "list", written, "list")
	measureCommand(w, "list --all", p.entryID(), "list", "--all")
	measureCommand(w, "list --projects", "project", "list", "--projects")
}

func measureTools(w *world, p past) {
	m := w.startMCP()
	defer m.close()
	call := func(label, want, tool, arguments string) {
		m.measure(strings.TrimSpace("MCP "+tool+" "+label), want, 0, func() request { return m.tool(tool, arguments) })
	}
	call("", "retry", "handover_search", `{"query":`+w.encode(question)+`}`)
	call("where the work stands", "the-task", "handover_show", "{}")
	call("a passage", p.subject, "handover_show", `{"ref":"`+p.entryID()+`:1"}`)
	writes := 0
	m.measure("MCP handover_write", "HANDOVER.md", 0, func() request {
		writes++
		return m.tool("handover_write", `{"text":`+w.encode(handoverText(usual.entry, fmt.Sprint("step-", writes)))+`}`)
	})
}

func measureViewer(w *world, p past, written string) {
	large := w.transcript(claudeCode, 5*mb)
	s := w.working(claudeCode, large)
	s.send(replied("Done."), ended())
	members, _ := filepath.Glob(filepath.Join(w.stateDir(), "repos", "*", "members"))
	project := filepath.Base(filepath.Dir(members[0]))

	h := w.startHTTP()
	defer h.close()
	h.measureView("open threads", "open", "step-")
	h.measureView("projects", "projects", project)
	h.measureView("a project's conversations", "projects/"+project+"/conversations", "exporter")
	h.measureView("a thread", "thread/"+project+"/"+p.entryID(), "wire format")
	h.measureView("a handover", "entry/"+project+"/"+written, "the-task")
	h.measureView("a conversation of 5 MB", "conversation/"+project+"/"+s.entryID(), "go test")
	h.measureView("search", "search?q="+strings.ReplaceAll(p.subject, " ", "+"), "exporter")
	h.measureView("the check for changes", "revision", "revision")
}

func measureErasing(w *world, history []past) {
	var gone past
	w.measure(trial{
		label: "forget a conversation", runs: minRuns,
		prepare: func() *exec.Cmd {
			gone, history = history[0], history[1:]
			return w.command("forget", gone.entryID())
		},
		check: func(string) { expectNone(w, w.takeover("search", "--json", gone.subject), gone.id) },
	})
	w.measure(trial{
		label: "off --erase", runs: 1,
		prepare: func() *exec.Cmd { return w.command("off", "--erase") },
		check: func(string) {
			if left, _ := filepath.Glob(filepath.Join(w.stateDir(), "repos", "*", "members", "*")); len(left) > 0 {
				w.fail("%d conversations are left", len(left))
			}
		},
	})
	w.measure(trial{
		label:   "on",
		prepare: func() *exec.Cmd { w.takeover("off"); return w.command("on") },
		check:   func(string) { w.takeover("list") },
	})
}
