//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"takeover/e2e/rig"
	"takeover/internal/safefile"
)

// note returns a handover that can be told from all others, and the line that does so.
func note(name string) (markdown, line string) {
	line = "The fact that only " + name + " knows."
	return "# Session Handover - " + name + "\n\n## Session Summary\n" + line + "\n", line
}

func tryWrite(w *rig.World, markdown string) rig.Result {
	cmd := underMemoryCap(w, "write")
	cmd.Stdin = strings.NewReader(markdown)
	return rig.Run(cmd)
}

func everyEntry(w *rig.World) string { return w.Takeover("show", "--all") }

// A fault begins when it is called, and ends when its result is.
type fault func(*testing.T, *rig.World) (repair func())

func mount(t *testing.T, source, dir, kind string, flags uintptr, options string) (unmount func()) {
	check(t, syscall.Mount(source, dir, kind, flags, options))
	unmount = func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) }
	t.Cleanup(unmount)
	return unmount
}

// readOnly uses a mount, because root ignores a folder's mode.
func readOnly(t *testing.T, dir string) (repair func()) {
	repair = mount(t, dir, dir, "", syscall.MS_BIND, "")
	var current syscall.Statfs_t
	check(t, syscall.Statfs(dir, &current))
	locked := uintptr(current.Flags) & (syscall.MS_NOSUID | syscall.MS_NODEV | syscall.MS_NOEXEC) // a user namespace may not drop these
	check(t, syscall.Mount("", dir, "", syscall.MS_REMOUNT|syscall.MS_BIND|syscall.MS_RDONLY|locked, ""))
	return repair
}

// fullDisk moves dir to a small file system and fills that up.
func fullDisk(t *testing.T, w *rig.World, dir string) (repair func()) {
	const size = 2 << 20
	saved := t.TempDir()
	w.Output(w.Command("cp", "-a", dir+"/.", saved))
	mount(t, "tmpfs", dir, "tmpfs", 0, fmt.Sprintf("size=%d", size))
	w.Output(w.Command("cp", "-a", saved+"/.", dir))
	filler := filepath.Join(dir, "filler")
	if err := os.WriteFile(filler, make([]byte, size), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the disk: %v", err)
	}
	return func() { check(t, os.Remove(filler)) }
}

// holdLocks takes the lock of dir and of every folder below it.
func holdLocks(t *testing.T, dir string) (repair func()) {
	var unlocks []func()
	check(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		unlock, err := safefile.Lock(path, rig.Patience)
		unlocks = append(unlocks, unlock)
		return err
	}))
	return func() {
		for _, unlock := range unlocks {
			unlock()
		}
	}
}

func withoutVariables(w *rig.World, names ...string) (repair func()) {
	saved := map[string]string{}
	for _, name := range names {
		saved[name] = w.Getenv(name)
		w.Unsetenv(name)
	}
	return func() {
		for name, value := range saved {
			w.Setenv(name, value)
		}
	}
}

// hungGit starts a child of its own, which keeps the pipes open after git is killed.
func hungGit(t *testing.T, w *rig.World) (repair func()) {
	git := filepath.Join(w.BinDir, "git")
	check(t, os.WriteFile(git, []byte("#!/bin/sh\nsleep 600\n"), 0o755))
	return func() { check(t, os.Remove(git)) }
}

func damageState(damage func([]byte) []byte) fault {
	return func(t *testing.T, w *rig.World) func() {
		for _, file := range filesUnder(t, w.StateDir) {
			w.WriteFile(file, string(damage([]byte(w.ReadFile(file)))))
		}
		return func() {}
	}
}

// clockSetBack moves all that is stored into the future, which looks the same.
func clockSetBack(t *testing.T, w *rig.World) (repair func()) {
	now := time.Now()
	later := now.AddDate(4, 0, 0)
	for _, file := range append(filesUnder(t, w.StateDir), w.Path(handoverFile)) {
		w.WriteFile(file, strings.ReplaceAll(w.ReadFile(file), now.Format("2006-01-"), later.Format("2006-01-")))
		check(t, os.Chtimes(file, later, later))
	}
	return func() {}
}

// place is where a fault keeps takeover from writing.
type place int

const (
	nowhere place = iota
	projectFolder
	stateFolder
)

func TestSessionUnderFault(t *testing.T) {
	cases := []struct {
		name   string
		blocks place
		begin  fault
	}{
		{"none", nowhere, func(*testing.T, *rig.World) func() { return func() {} }},
		{"read-only project", projectFolder, func(t *testing.T, w *rig.World) func() { return readOnly(t, w.Project) }},
		{"read-only home", stateFolder, func(t *testing.T, w *rig.World) func() { return readOnly(t, w.Home) }},
		{"full project disk", projectFolder, func(t *testing.T, w *rig.World) func() { return fullDisk(t, w, w.Project) }},
		{"full home disk", stateFolder, func(t *testing.T, w *rig.World) func() { return fullDisk(t, w, w.Home) }},
		{"locked project", projectFolder, func(t *testing.T, w *rig.World) func() { return holdLocks(t, w.Project) }},
		{"locked state", nowhere, func(t *testing.T, w *rig.World) func() { return holdLocks(t, w.StateDir) }},
		{"no home", stateFolder, func(_ *testing.T, w *rig.World) func() {
			return withoutVariables(w, "HOME", "TAKEOVER_HOME", "CLAUDE_CONFIG_DIR")
		}},
		{"no git", nowhere, func(_ *testing.T, w *rig.World) func() { return withoutVariables(w, "PATH") }},
		{"hung git", nowhere, hungGit},
		{"emptied state", nowhere, damageState(func([]byte) []byte { return nil })},
		{"cut-off state", nowhere, damageState(func(data []byte) []byte { return data[:len(data)/2] })},
		{"zeroed state", nowhere, damageState(func(data []byte) []byte { return make([]byte, len(data)) })},
		{"state of another shape", nowhere, damageState(func([]byte) []byte { return []byte("[null]\n") })},
		{"clock set back", nowhere, clockSetBack},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			w := withTakeover(t)
			before, beforeLine := note("the session before")
			during, duringLine := note("the session under the fault")
			byHand, byHandLine := note("the write command")
			after, afterLine := note("the session after")
			newPlayer(t, w).wholeSession(before)
			w.Commit("Move on, so that the next start asks git what changed")

			p := newPlayer(t, w)
			repair := c.begin(t, w)
			session := p.wholeSession(during)
			written := tryWrite(w, byHand)
			repair()

			rig.Contains(t, "the brief", session.start.Specific.Model, beforeLine)
			if c.blocks == projectFolder {
				rig.Contains(t, "the message after /handover", session.handover.Person, "could not")
				rig.Contains(t, "the message at the start", session.start.Person, "could not mark")
			}
			kept := everyEntry(w)
			rig.Contains(t, "the entries", kept, beforeLine)
			// A /handover that is refused at once, with the cause, has cost nothing.
			if refusal := session.handover.Refusal; refusal != "" && c.blocks == stateFolder {
				rig.Contains(t, "the refusal", refusal, "could not be saved: ")
			} else {
				rig.Contains(t, fmt.Sprintf("after %q, the entries", session.handover.Person), kept, duringLine)
			}
			if c.blocks != projectFolder || written.Status == 0 {
				rig.Contains(t, fmt.Sprintf("after %+v, the entries", written), kept, byHandLine)
			} else {
				rig.Contains(t, "write's error", written.Stderr, w.Project)
			}
			if drafts, _ := filepath.Glob(w.Path(".*.tmp")); len(drafts) > 0 {
				t.Errorf("drafts were left in the project: %s", drafts)
			}

			newPlayer(t, w).wholeSession(after)
			rig.Contains(t, "the brief once the fault is over", newPlayer(t, w).start().Specific.Model, afterLine)
		})
	}
}

func TestHookInputLeftOpen(t *testing.T) {
	w := withTakeover(t)
	p := newPlayer(t, w)
	p.keepStdin = true
	p.wholeSession(sampleHandover)
	rig.Contains(t, handoverFile, w.ReadFile(handoverFile), sampleHandover)

	for _, input := range []string{"", `{"hook_event_name": "Stop", "sess`} {
		cmd := underMemoryCap(w, "hook")
		cmd.Stdin = openPipe(t, []byte(input))
		runHook(t, "Stop", cmd)
	}
	cmd := underMemoryCap(w, "session-start")
	cmd.Stdin = openPipe(t, []byte(`{"hook_event_name": "SessionStart", "sess`))
	runHook(t, "SessionStart", cmd)
	rig.Contains(t, handoverFile, w.ReadFile(handoverFile), unreadFlag)
}

func TestMalformedHookInput(t *testing.T) {
	w := withTakeover(t)
	writeEntry(w, sampleHandover)
	before := w.ReadFile(handoverFile)
	inputs := []string{
		"", "null", "[]", "{}", "{", "not JSON", "\xff\xfe\x00",
		`{"hook_event_name": "NotYetInvented"}`,
		`{"hook_event_name": "Stop", "session_id": 7, "cwd": [], "stop_hook_active": "no"}`,
		`{"hook_event_name": "UserPromptSubmit", "session_id": "../../outside", "cwd": "/no/such/folder", "prompt": "/handover"}`,
		`{"hook_event_name": "SessionEnd", "session_id": "a", "transcript_path": "/"}`,
		`{"hook_event_name": ` + strings.Repeat("[", 1<<20),
	}
	for _, input := range inputs {
		for _, args := range [][]string{{"hook"}, {"hook", "--no-such-flag", "extra"}} {
			cmd := underMemoryCap(w, args...)
			cmd.Stdin = strings.NewReader(input)
			runHook(t, "Stop", cmd)
		}
	}
	if after := w.ReadFile(handoverFile); after != before {
		t.Errorf("%s changed:\n%s", handoverFile, after)
	}
	rig.Lacks(t, "the home's files", strings.Join(filesUnder(t, w.Home), "\n"), "outside")
}
