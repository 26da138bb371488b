//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"takeover/e2e/rig"
)

// oldState is a world in which the first release has been used, and what it must still hold.
type oldState struct {
	*rig.World
	release string
	kept    []string // in `show --all`
	open    *player  // a session that is still running, in the middle of /handover
}

func (s *oldState) run(stdin string, args ...string) string {
	cmd := s.Command(s.release, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return s.Output(cmd)
}

func (s *oldState) write(name string) (id string) {
	markdown, line := note(name)
	s.kept = append(s.kept, line)
	return strings.Fields(s.run(markdown, "write"))[1]
}

func (s *oldState) session(t *testing.T, prompt, file string) *player {
	p := newPlayer(t, s.World)
	p.program = s.release
	p.start()
	p.prompt(prompt)
	p.edit(file)
	return p
}

func useFirstRelease(t *testing.T) *oldState {
	s := &oldState{World: rig.New(t), release: rig.FirstRelease(t)}
	s.write("archived")
	check(t, os.Remove(s.Path(handoverFile)))

	worktree := filepath.Join(s.Home, "worktree")
	s.Git("worktree", "add", "-qb", "side", worktree)
	s.Dir = worktree
	s.write("of a removed worktree")
	s.Dir = s.Project
	s.Git("worktree", "remove", worktree)

	forgotten := s.session(t, "Use the zanzibar login.", "login.go")
	forgotten.fire(forgotten.finishTurn("Done."))
	forgotten.fire(hookEvent{Name: "SessionEnd", Reason: "other"})
	s.run("", "forget", s.run("", "list")[:8])

	s.open = s.session(t, "Rename the config loader.", "config.go")
	s.open.fire(s.open.finishTurn("Renamed."))
	s.open.prompt("/handover")

	crashed := s.session(t, taskRequest, taskFile)
	crashed.fire(hookEvent{Name: "SessionEnd", Reason: "other"})
	check(t, os.Remove(crashed.transcript))
	s.kept = append(s.kept, taskRequest)
	s.write("unread")

	s.run("## User\nkept\n", "save", "kept")
	s.run("## User\ntrashed\n", "save", "trashed")
	s.run("", "store", "clear", "trashed")
	return s
}

func (s *oldState) wantWhole(t *testing.T) {
	t.Helper()
	rig.Contains(t, "the entries", everyEntry(s.World), s.kept...)
	rig.Contains(t, "the search", s.Takeover("search", "billing", "tables"), taskRequest)
	for _, old := range []string{"archive", "worktrees", "unreadable"} {
		if _, err := os.Stat(filepath.Join(s.StateDir, old)); err == nil {
			t.Errorf("the state folder has %s", old)
		}
	}
	_, unread := note("unread")
	rig.Contains(t, "the brief", newPlayer(t, s.World).start().Specific.Model, unread, taskFile)
}

func TestFirstReleasesStateOpensWhole(t *testing.T) {
	s := useFirstRelease(t)
	s.wantWhole(t)
	rig.Lacks(t, "the entries", everyEntry(s.World), "zanzibar")
	s.Takeover("store", "restore", "trashed")
	rig.Contains(t, "the store", s.Takeover("load", "--raw", "kept")+s.Takeover("load", "--raw", "trashed"), "kept", "trashed")

	s.open.program = ""
	rig.Contains(t, "the message", s.open.fire(s.open.finishTurn(sampleHandover)).Person, "Handover saved")
}

func TestMigrationSurvivesKills(t *testing.T) {
	s := useFirstRelease(t)
	saved := filepath.Join(t.TempDir(), "state")
	s.Output(s.Command("cp", "-a", s.StateDir, saved))
	for k := newKiller(t); k.kills < 100 && !t.Failed(); {
		check(t, os.RemoveAll(s.StateDir))
		s.Output(s.Command("cp", "-a", saved, s.StateDir))
		k.run(s.Command(rig.Binary(), "list"))
		rig.Contains(t, "the entries", everyEntry(s.World), s.kept...)
	}
	s.wantWhole(t)
}

func TestMigrationBesideRunningHooks(t *testing.T) {
	s := useFirstRelease(t)
	lines := make([]string, rivals)
	together(rivals, func(i int) {
		cmd := s.Command(rig.Binary(), "list")
		if i%2 == 0 {
			var markdown string
			markdown, lines[i] = note("old writer " + string(rune('a'+i)))
			cmd = s.Command(s.release, "write")
			cmd.Stdin = strings.NewReader(markdown)
		}
		if result := rig.Run(cmd); result.Status != 0 {
			t.Errorf("%s: %+v", cmd, result)
		}
	})
	rig.Contains(t, "the entries", everyEntry(s.World), append(lines, s.kept...)...)
}

func TestFirstReleasesHooksKeepWorking(t *testing.T) {
	w := rig.New(t)
	const settings = "{\n\t\"theme\": \"dark\"\n}\n"
	program, settingsFile := filepath.Join(w.Home, "bin", "takeover"), filepath.Join(w.ClaudeDir, "settings.json")
	w.WriteFile(settingsFile, settings)
	w.Output(w.Command("install", "-D", rig.FirstRelease(t), program))
	w.Output(w.Command(program, "install"))
	w.Output(w.Command("install", rig.Binary(), program))

	term := w.Claude()
	handOver(w, term)
	term.Clear()
	rig.Contains(t, "the brief", briefIn(t, term.Ask("Continue.")), sampleDecision)
	term.Quit()
	if w.Output(w.Command(program, "uninstall")); w.ReadFile(settingsFile) != settings {
		t.Errorf("the settings are now\n%s", w.ReadFile(settingsFile))
	}
}
