//go:build unix

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"takeover/templates"
)

func TestUninstallLeavesNoTraceInAFreshHome(t *testing.T) {
	w := newWorld(t)
	desktop, _ := desktopFile()
	w.install(Options{Desktop: true})
	w.contains(w.read(desktop), `"TAKEOVER_HOME": "`+os.Getenv("TAKEOVER_HOME"))
	w.moveProgram("elsewhere")
	w.install(Options{})
	w.contains(w.read(desktop), w.program)
	w.uninstall(Options{})
	w.equal(exists(w.home+"/.claude"), false)
	w.equal(exists(desktop), false)
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	w := newWorld(t)
	w.write(w.settings, `{"model":"opus"}`)
	w.install(Options{})
	w.replace(w.settings, `"opus"`, `"haiku"`)
	w.replace(w.settings, `"Stop":[{"hooks":[`, `"Stop":[{"hooks":[{"command":"say done"},`)
	w.replace(w.settings, `show:*)"`, `show:*)","Read"`)
	w.moveProgram("elsewhere")
	w.install(Options{})
	w.uninstall(Options{})
	w.equal(w.read(w.settings), `{"model":"haiku","hooks":{"Stop":[{"hooks":[{"command":"say done"}]}]},"permissions":{"allow":["Read"]}}`)
}

func TestUninstallWorksWithoutItsBackups(t *testing.T) {
	for _, index := range []string{"", "{broken", `{"version":1,"files":7}`} {
		w := newWorld(t)
		w.write(w.settings, `{"model":"opus"}`)
		w.install(Options{})
		w.write(w.home+"/state/backups/index.json", index)
		w.uninstall(Options{})
		w.equal(w.read(w.settings), `{"model":"opus"}`)
	}
}

func TestStoredBackupsStillOpen(t *testing.T) {
	w := newWorld(t)
	w.must(os.CopyFS(w.home+"/state/backups", os.DirFS("testdata/backups-v1")))
	kept, err := openBackups()
	w.must(err)
	w.equal(string(kept.original(target{Path: "/home/user/.claude/settings.json"})), "{\"model\": \"opus\"}\n")
	w.equal(kept.find(target{"/home/user/.claude.json", "/home/user/project"}), 1)

	w.write(kept.index(), `{"version":2}`)
	if _, err := Uninstall(Options{}); err == nil || !strings.Contains(err.Error(), "newer takeover") {
		t.Errorf("a later format gave %v", err)
	}
}

func TestLinkedSettingsStayLinkedAndKeepTheirMode(t *testing.T) {
	w := newWorld(t)
	dotfile := w.home + "/dotfiles/settings.json"
	w.write(dotfile, "{}")
	w.must(os.Chmod(dotfile, 0o640))
	w.must(os.Mkdir(filepath.Dir(w.settings), 0o700))
	w.must(os.Symlink(dotfile, w.settings))
	w.install(Options{})
	w.contains(w.read(dotfile), "session-start")
	w.uninstall(Options{})
	info, err := os.Stat(dotfile)
	w.must(err)
	w.equal(info.Mode().Perm(), os.FileMode(0o640))
	w.equal(isSymlink(w.settings), true)
	w.equal(w.read(dotfile), "{}")
}

func TestWrongShapesAreRefusedByName(t *testing.T) {
	for content, want := range map[string]string{
		`{"hooks":[]}`:                     `"hooks" must be an object`,
		`{"hooks":{"Stop":{}}}`:            `"hooks.Stop" must be a list`,
		`{"permissions":{"allow":"Read"}}`: `"permissions.allow" must be a list`,
	} {
		w := newWorld(t)
		w.write(w.settings, content)
		if _, err := Install(Options{Program: w.program}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", content, err, want)
		}
		w.equal(w.read(w.settings), content)
	}
}

func TestOversizedSettingsAreRefusedUnread(t *testing.T) {
	w := newWorld(t)
	w.write(w.settings, "{}")
	w.must(os.Truncate(w.settings, maxFileBytes+1))
	if _, err := Install(Options{Program: w.program}); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}

func TestProgramsThatHooksCannotUseAreRefused(t *testing.T) {
	newWorld(t)
	for program, want := range map[string]string{"/tmp/go-build1/b001/exe/takeover": "go run", "/opt/takeover-linux": "rename it"} {
		if _, err := Install(Options{Program: program}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", program, err)
		}
	}
}

func TestHooksFollowTheClientVersion(t *testing.T) {
	w := newWorld(t)
	w.moveProgram("it's $my `bin`")
	for _, c := range []struct {
		client, note string
		events       int
		shell        bool
	}{
		{"echo 'Now using node v22'; echo '2.1.328 (Claude Code)'", "", 9, false},
		{"echo '2.1.138 (Claude Code)'", "", 9, true},
		{"echo '2.1.76 (Claude Code)'", "2.1.76 has no StopFailure.", 8, true},
		{"echo '2.0.9 (Claude Code)'", "StopFailure, PostCompact, PermissionRequest", 6, true},
		{"exit 3", "claude --version failed", 9, true},
		{"echo '10.0.0'", "", 9, false},
	} {
		w.setClient(c.client)
		w.contains(w.install(Options{}), c.note)
		w.equal(len(peek(w.settings).Get("hooks").Keys()), c.events)
		found := ourHooks(peek(w.settings), "SessionStart")
		w.equal(len(found), 1)
		w.equal(found[0].Args == nil, c.shell)
		if c.shell {
			out, err := exec.Command("/bin/sh", "-c", found[0].Command).Output()
			w.must(err)
			w.equal(string(out), "ran session-start\n")
		}
	}
}

func TestUsersOwnCommandIsLeftAlone(t *testing.T) {
	for _, own := range []string{"/.claude/commands/handover.md", "/.claude/skills/handover/SKILL.md"} {
		w := newWorld(t)
		w.write(w.home+own, "mine")
		w.contains(w.install(Options{}), "Ours is /takeover:handover")
		w.equal(w.read(w.home+"/.claude/commands/takeover/handover.md"), templates.Handover)
		w.equal(CommandIsOurs(w.project, "handover"), false)
		w.equal(CommandIsOurs(w.project, "takeover:handover"), true)
		w.equal(CommandIsOurs(w.project, "takeover"), true)
		w.uninstall(Options{})
		w.equal(w.read(w.home+own), "mine")
		w.equal(exists(w.home+"/.claude/commands/takeover"), false)
	}
}

func TestCommandPrecedence(t *testing.T) {
	w := newWorld(t)
	w.write(w.project+"/.claude/commands/handover.md", "the project's")
	w.equal(CommandIsOurs(w.project+"/sub", "handover"), false)
	w.install(Options{})
	w.equal(CommandIsOurs(w.project, "handover"), true)
	w.write(w.project+"/.claude/skills/handover/SKILL.md", "the project's")
	w.equal(CommandIsOurs(w.project, "handover"), false)
}

func TestOriginalHookIsPointedOutAndKept(t *testing.T) {
	w := newWorld(t)
	w.write(w.settings, `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"~/.claude/hooks/session_start/takeover.sh"}]}]}}`)
	w.contains(w.install(Options{}), "also runs takeover.sh")
	w.contains(w.read(w.settings), "takeover.sh")
}

func TestProjectInstallGoesToTheMainCheckout(t *testing.T) {
	w := newWorld(t)
	worktree := w.home + "/worktree"
	w.write(worktree+"/.git", "gitdir: "+w.project+"/.git/worktrees/worktree\n")
	w.write(w.project+"/.git/worktrees/worktree/commondir", "../..\n")
	w.write(w.project+"/.git/worktrees/worktree/HEAD", "ref: refs/heads/other\n")
	w.write(worktree+"/sub/file", "")
	w.install(Options{ProjectDir: worktree + "/sub"})
	w.contains(w.read(w.project+"/.claude/settings.local.json"), "session-start")
	w.contains(w.read(w.project+"/.git/info/exclude"), "/.claude/settings.local.json\n")
	w.equal(exists(w.settings), false)
	for dir, want := range map[string]bool{w.project: true, worktree: true, w.home + "/bin": false} {
		w.equal(HooksInSettings(dir, "Stop"), want)
		w.equal(ServerInSettings(dir), want)
	}
	w.equal(HooksInSettings(w.project, "PreToolUse"), false)
	w.contains(w.uninstall(Options{}), "still set up in "+w.project)
	w.uninstall(Options{ProjectDir: w.project})
	w.equal(exists(w.project+"/.claude"), false)
	w.equal(exists(w.state), false)

	if _, err := Install(Options{Program: w.program, ProjectDir: w.home}); err == nil {
		t.Error("the home folder was taken for a project")
	}
}

func TestEveryInstallRunsTheSameCommandLine(t *testing.T) {
	w := newWorld(t)
	local := w.project + "/.claude/settings.local.json"
	w.install(Options{ProjectDir: w.project})
	for _, next := range []Options{{}, {ProjectDir: w.project}} {
		old := w.program
		w.moveProgram("moved" + filepath.Base(next.ProjectDir))
		w.install(next)
		w.equal(w.read(local), w.read(w.settings))
		w.equal(strings.Contains(w.read(local)+w.read(w.state), old), false)
	}
}

func TestServerOfACleanedProjectFollowsAMove(t *testing.T) {
	w := newWorld(t)
	w.install(Options{ProjectDir: w.project})
	w.must(os.RemoveAll(w.project + "/.claude"))
	w.moveProgram("elsewhere")
	w.install(Options{})
	w.equal(strings.Count(w.read(w.state), w.program), 2)
	w.equal(exists(w.project+"/.claude"), false)
}

func TestUninstallEverywhere(t *testing.T) {
	w := newWorld(t)
	w.write(w.state, `{"theme":"dark"}`)
	w.install(Options{})
	w.install(Options{ProjectDir: w.project})
	w.equal(w.uninstall(Options{Everywhere: true}), "")
	w.equal(exists(w.project+"/.claude") || exists(w.settings), false)
	w.equal(w.read(w.state), `{"theme":"dark"}`)
}

func TestUninstallEverywhereDeletesTheFileThatInstallsShared(t *testing.T) {
	w := newWorld(t)
	for _, order := range [][]string{{"", w.project}, {w.project, ""}} {
		for _, dir := range order {
			w.install(Options{ProjectDir: dir})
		}
		w.uninstall(Options{Everywhere: true})
		w.equal(exists(w.state), false)
	}
}

func TestPluginCarriesOnWhenTheInstalledBinaryIsGone(t *testing.T) {
	w := newWorld(t)
	w.install(Options{})
	w.moveProgram("elsewhere")
	w.equal(HooksInSettings(w.project, "Stop"), false)
	w.equal(ServerInSettings(w.project), false)
}

func TestCommandsAreLeftToAnEnabledPlugin(t *testing.T) {
	w := newWorld(t)
	w.write(w.settings, `{"enabledPlugins":{"takeover@takeover":false}}`)
	w.install(Options{})
	w.equal(exists(w.home+"/.claude/commands/handover.md"), true)
	w.replace(w.settings, "false", "true")
	w.contains(w.install(Options{}), "come from the takeover plugin")
	w.equal(exists(w.home+"/.claude/commands/handover.md"), false)
}

func TestUsersOwnServersAreRespected(t *testing.T) {
	for content, note := range map[string]string{
		`{"mcpServers":{"takeover":{"command":"npx","args":["other"]}}}`:   "Another MCP server",
		`{"mcpServers":{"handoff":{"command":"takeover","args":["mcp"]}}}`: "already runs takeover",
	} {
		w := newWorld(t)
		w.write(w.state, content)
		w.contains(w.install(Options{}), note)
		w.equal(w.read(w.state), content)
		w.uninstall(Options{})
		w.equal(w.read(w.state), content)
	}
}

func TestUpgradeKeepsTheServersEnvironment(t *testing.T) {
	w := newWorld(t)
	entry := `{"mcpServers":{"takeover":{"command":"/old/takeover","args":["mcp","--audit"],"env":{"HANDOFF_SERVER":"none"}}}}`
	w.write(w.state, entry)
	w.must(os.Mkdir(w.state+".lock", 0o700)) // as a killed Claude Code leaves it
	w.must(os.Chtimes(w.state+".lock", time.Time{}, time.Now().Add(-time.Hour)))
	w.install(Options{})
	w.equal(w.read(w.state), strings.Replace(entry, "/old/takeover", w.program, 1))
	w.equal(exists(w.state+".lock"), false)
}

func TestConcurrentInstallsRegisterOnce(t *testing.T) {
	w := newWorld(t)
	w.write(w.settings, `{"hooks":{}}`)
	errs := make([]error, 8)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() { _, errs[i] = Install(Options{Program: w.program}) })
	}
	group.Wait()
	if slices.ContainsFunc(errs, func(err error) bool { return err != nil }) {
		t.Fatal(errs)
	}
	w.equal(strings.Count(w.read(w.settings), w.program), len(Hooks()))
	w.uninstall(Options{})
	w.equal(w.read(w.settings), `{"hooks":{}}`)
}

func TestHooksActive(t *testing.T) {
	w := newWorld(t)
	local := w.project + "/.claude/settings.local.json"
	w.equal(HooksActive(w.project), false)
	w.write(w.settings, `{"enabledPlugins":{"takeover@takeover":true}}`)
	w.equal(HooksActive(w.project), true)
	w.write(local, `{"enabledPlugins":{"takeover@takeover":false}}`)
	w.equal(HooksActive(w.project), false)
	w.install(Options{})
	w.equal(HooksActive(w.project), true)
	w.write(local, `{"disableAllHooks":true}`)
	w.equal(HooksActive(w.project), false)
}

func TestDefaultPlaces(t *testing.T) {
	w := newWorld(t)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	w.install(Options{})
	w.contains(w.read(w.home+"/.claude/settings.json"), w.program)
	w.contains(w.read(w.home+"/.claude.json"), w.program)
}
