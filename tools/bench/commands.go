package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

func init() {
	addGroup("command", atEachScale("reading", readingCase)...)
	addGroup("command", atEachScale("changing", changingCase)...)
	addGroup("command", atEachScale("set-up", setUpCase)...)
	addGroup("command", benchCase{"no input", func(w *world) {
		measureCommand(w, "--version", "takeover", "--version")
		measureCommand(w, "--help", "Usage:", "--help")
		measureCommand(w, "completion", "compdef", "completion", "zsh")
	}})
}

// measureCommand times a command that changes nothing, and must print want.
func measureCommand(w *world, label, want string, args ...string) {
	w.measure(trial{
		label:   label,
		prepare: func() *exec.Cmd { return w.command(args...) },
		check:   func(output string) { w.expect(output, want) },
	})
}

func readingCase(w *world, size scale) {
	id := w.write(size.entry, "the-task")
	for range size.entries {
		w.newSession("").send(started("resume"))
	}
	w.addReadEntries(size.entries)
	oldest := fmt.Sprintf("old-task-%d", size.entries-1)
	measureCommand(w, "show", "the-task", "show")
	measureCommand(w, "show --all", oldest, "show", "--all")
	measureCommand(w, "list", id, "list")
	measureCommand(w, "search", oldest, "search", oldest)
	measureCommand(w, "status", "main", "status")
}

func changingCase(w *world, size scale) {
	id := w.write(size.entry, "the-task")
	w.addReadEntries(size.entries)
	original := w.readFile(w.handoverFile())
	restore := func() { w.writeFile(w.handoverFile(), original) }
	w.measure(trial{
		label:   "mark",
		prepare: func() *exec.Cmd { restore(); return w.command("mark", "read", id) },
		check:   func(string) { w.expect(w.readFile(w.handoverFile())[:200], "read: true") },
	})
	w.measure(trial{
		label: "write",
		prepare: func() *exec.Cmd {
			restore()
			return withInput(w.command("write"), handoverText(size.entry, "new-task"))
		},
		check: func(string) { w.expect(w.readFile(w.handoverFile()), "new-task") },
	})
	w.measure(trial{
		label:   "forget",
		prepare: func() *exec.Cmd { restore(); return w.command("forget", id) },
		check:   func(string) { expectNone(w, w.readFile(w.handoverFile()), "the-task") },
	})
}

func expectNone(w *world, content, part string) {
	if strings.Contains(content, part) {
		w.fail("%q is still there", part)
	}
}

func setUpCase(w *world, size scale) {
	rules := make([]string, size.rules)
	for i := range rules {
		rules[i] = fmt.Sprintf(`      "Bash(make target-%d:*)"`, i)
	}
	settings := filepath.Join(w.home, ".claude", "settings.json")
	w.writeFile(settings, "{\n  \"permissions\": {\n    \"allow\": [\n"+strings.Join(rules, ",\n")+"\n    ]\n  }\n}\n")
	w.measure(trial{
		label:   "install",
		prepare: func() *exec.Cmd { w.takeover("uninstall"); return w.command("install") },
		check:   func(string) { w.expect(w.readFile(settings), "session-start") },
	})
	measureCommand(w, "doctor", "No problems", "doctor")
	w.measure(trial{
		label:   "uninstall",
		prepare: func() *exec.Cmd { w.takeover("install"); return w.command("uninstall") },
		check:   func(string) { expectNone(w, w.readFile(settings), "session-start") },
	})
}
