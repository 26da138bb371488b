package main

import (
	"fmt"
	"os"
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

// commandTrial is a command that changes nothing, and must print want.
func commandTrial(w *world, label, want string, args ...string) trial {
	return trial{
		label:   label,
		prepare: func() *exec.Cmd { return w.command(args...) },
		check:   func(output string) { w.expect(output, want) },
	}
}

func measureCommand(w *world, label, want string, args ...string) {
	w.measure(commandTrial(w, label, want, args...))
}

func readingCase(w *world, size scale) {
	id := w.write(size.entry, "the-task")
	for range size.entries {
		w.newSession(claudeCode, nil).send(started("resume"))
	}
	w.addReadEntries(size.entries)
	oldest := fmt.Sprintf("old-task-%d", size.entries-1)
	measureCommand(w, "show", "the-task", "show")
	measureCommand(w, "show --all", oldest, "show", "--all")
	measureCommand(w, "list", id, "list")
	measureCommand(w, "show --raw", "the-task", "show", id, "--raw")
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
	editor, edits := w.standIn("editor", `echo "- Edit $EDIT." >>"$1"`), 0
	w.measure(trial{
		label: "edit",
		prepare: func() *exec.Cmd {
			restore()
			edits++
			cmd := w.command("edit", id)
			cmd.Env = append(cmd.Env, "EDITOR="+editor, fmt.Sprint("EDIT=", edits))
			return cmd
		},
		check: func(string) { w.expect(w.readFile(w.handoverFile()), fmt.Sprintf("Edit %d.", edits)) },
	})
	w.measure(trial{
		label:   "forget",
		prepare: func() *exec.Cmd { restore(); return w.command("forget", w.write(size.entry, "a-mistake")) },
		check:   func(string) { expectNone(w, w.readFile(w.handoverFile()), "a-mistake") },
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
	measureSetUp(w, claudeCode, settings)
	measureSetUp(w, codex, filepath.Join(w.home, ".codex", "hooks.json"))
	measureSetUp(w, copilot, filepath.Join(w.home, ".copilot", "hooks", "takeover.json"))
}

func measureSetUp(w *world, agent client, hooksFile string) {
	command := func(name string) *exec.Cmd { return w.command(name, "--agent", agent.name) }
	w.measure(trial{
		label:   "install " + agent.name,
		prepare: func() *exec.Cmd { w.output(command("uninstall")); return command("install") },
		check:   func(string) { w.expect(w.readFile(hooksFile), "session-start") },
	})
	if agent.name == claudeCode.name {
		measureCommand(w, "doctor", "No problems", "doctor")
	}
	w.measure(trial{
		label:   "uninstall " + agent.name,
		prepare: func() *exec.Cmd { w.output(command("install")); return command("uninstall") },
		check: func(string) {
			left, _ := os.ReadFile(hooksFile) // it goes if it held nothing else
			expectNone(w, string(left), "session-start")
		},
	})
}
