//go:build unix

package claude

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"takeover/internal/install"
	"takeover/internal/install/installtest"
	"takeover/templates"
)

type world struct {
	*installtest.World
	settings, state string
}

func newWorld(t *testing.T) world {
	w := installtest.New(t, New())
	w.SetClient("echo '2.1.328 (Claude Code)'")
	return world{w, w.Home + "/.claude/settings.json", w.Home + "/.claude/.claude.json"}
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func TestUpgradeAddsTheRulesAndKeepsTheUsersOwn(t *testing.T) {
	w := newWorld(t)
	const before = `{"permissions":{"allow":["mcp__takeover__handover_show"]}}`
	w.Write(w.settings, before)
	w.Install(install.Options{})
	w.Replace(w.settings, `,"mcp__takeover__handover_search"`, "")
	w.Contains(w.Findings(), "without a rule for mcp__takeover__handover_search,")
	w.Install(install.Options{})
	w.Contains(w.Read(w.settings), `["mcp__takeover__handover_show","Bash(takeover show:*)","mcp__takeover__handover_search"]`)
	w.Uninstall(install.Options{})
	w.Equal(w.Read(w.settings), before)
}

func TestANewerClientIsNoted(t *testing.T) {
	w := newWorld(t)
	w.SetClient("echo " + newestTested.String())
	w.Contains(w.Findings(), "ok Claude Code")
	w.SetClient("echo '2.2.0 (Claude Code)'")
	w.Contains(w.Findings(), "note Claude Code: 2.2.0 is newer than any")
}

func TestUninstallLeavesNoTraceInAFreshHome(t *testing.T) {
	w := newWorld(t)
	desktop, _ := desktopFile()
	w.Install(install.Options{Desktop: true})
	w.Contains(w.Read(desktop), `"TAKEOVER_HOME": "`+os.Getenv("TAKEOVER_HOME"))
	w.MoveProgram("elsewhere")
	w.Install(install.Options{})
	w.Contains(w.Read(desktop), w.Program)
	w.Uninstall(install.Options{})
	w.Equal(install.Exists(w.Home+"/.claude"), false)
	w.Equal(install.Exists(desktop), false)
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	w := newWorld(t)
	w.Write(w.settings, `{"model":"opus"}`)
	w.Install(install.Options{})
	w.Replace(w.settings, `"opus"`, `"haiku"`)
	w.Replace(w.settings, `"Stop":[{"hooks":[`, `"Stop":[{"hooks":[{"command":"say done"},`)
	w.Replace(w.settings, `handover_show"`, `handover_show","Read"`)
	w.MoveProgram("elsewhere")
	w.Install(install.Options{})
	w.Uninstall(install.Options{})
	w.Equal(w.Read(w.settings), `{"model":"haiku","hooks":{"Stop":[{"hooks":[{"command":"say done"}]}]},"permissions":{"allow":["Read"]}}`)
}

func TestUninstallWorksWithoutItsBackups(t *testing.T) {
	for _, index := range []string{"", "{broken", `{"version":1,"files":7}`} {
		w := newWorld(t)
		w.Write(w.settings, `{"model":"opus"}`)
		w.Install(install.Options{})
		w.Write(w.Home+"/state/backups/index.json", index)
		w.Uninstall(install.Options{})
		w.Equal(w.Read(w.settings), `{"model":"opus"}`)
	}
}

func TestLinkedSettingsStayLinkedAndKeepTheirMode(t *testing.T) {
	w := newWorld(t)
	dotfile := w.Home + "/dotfiles/settings.json"
	w.Write(dotfile, "{}")
	w.Must(os.Chmod(dotfile, 0o640))
	w.Must(os.Mkdir(filepath.Dir(w.settings), 0o700))
	w.Must(os.Symlink(dotfile, w.settings))
	w.Install(install.Options{})
	w.Contains(w.Read(dotfile), "session-start")
	w.Uninstall(install.Options{})
	info, err := os.Stat(dotfile)
	w.Must(err)
	w.Equal(info.Mode().Perm(), os.FileMode(0o640))
	w.Equal(isLink(w.settings), true)
	w.Equal(w.Read(dotfile), "{}")
}

func TestWrongShapesAreRefusedByName(t *testing.T) {
	for content, want := range map[string]string{
		`{"hooks":[]}`:                     `"hooks" must be an object`,
		`{"hooks":{"Stop":{}}}`:            `"hooks.Stop" must be a list`,
		`{"permissions":{"allow":"Read"}}`: `"permissions.allow" must be a list`,
	} {
		w := newWorld(t)
		w.Write(w.settings, content)
		if _, err := w.TryInstall(install.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", content, err, want)
		}
		w.Equal(w.Read(w.settings), content)
	}
}

func TestOversizedSettingsAreRefusedUnread(t *testing.T) {
	w := newWorld(t)
	w.Write(w.settings, "{}")
	w.Must(os.Truncate(w.settings, install.MaxFileBytes+1))
	if _, err := w.TryInstall(install.Options{}); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}

func TestProgramsThatHooksCannotUseAreRefused(t *testing.T) {
	newWorld(t)
	for program, want := range map[string]string{"/tmp/go-build1/b001/exe/takeover": "go run", "/opt/takeover-linux": "rename it"} {
		if _, err := install.Install(install.Options{Program: program}, setup{}.Install); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", program, err)
		}
	}
}

func TestHooksFollowTheClientVersion(t *testing.T) {
	w := newWorld(t)
	w.MoveProgram("it's $my `bin`")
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
		w.SetClient(c.client)
		w.Contains(w.Install(install.Options{}), c.note)
		w.Equal(len(install.Peek(w.settings).Get("hooks").Keys()), c.events)
		found := install.OurHooks(install.Peek(w.settings), "SessionStart")
		w.Equal(len(found), 1)
		w.Equal(found[0].Args == nil, c.shell)
		if c.shell {
			out, err := exec.Command("/bin/sh", "-c", found[0].Command).Output()
			w.Must(err)
			w.Equal(string(out), "ran session-start\n")
		}
	}
}

func TestUsersOwnCommandIsLeftAlone(t *testing.T) {
	for _, own := range []string{"/.claude/commands/handover.md", "/.claude/skills/handover/SKILL.md"} {
		w := newWorld(t)
		w.Write(w.Home+own, "mine")
		w.Contains(w.Install(install.Options{}), "Ours is /takeover:handover")
		w.Equal(w.Read(w.Home+"/.claude/commands/takeover/handover.md"), templates.Handover)
		w.Equal(commandIsOurs(w.Project, "handover"), false)
		w.Equal(commandIsOurs(w.Project, "takeover:handover"), true)
		w.Equal(commandIsOurs(w.Project, "takeover"), true)
		w.Uninstall(install.Options{})
		w.Equal(w.Read(w.Home+own), "mine")
		w.Equal(install.Exists(w.Home+"/.claude/commands/takeover"), false)
	}
}

func TestCommandPrecedence(t *testing.T) {
	w := newWorld(t)
	w.Write(w.Project+"/.claude/commands/handover.md", "the project's")
	w.Equal(commandIsOurs(w.Project+"/sub", "handover"), false)
	w.Install(install.Options{})
	w.Equal(commandIsOurs(w.Project, "handover"), true)
	w.Write(w.Project+"/.claude/skills/handover/SKILL.md", "the project's")
	w.Equal(commandIsOurs(w.Project, "handover"), false)
}

func TestOriginalHookIsPointedOutAndKept(t *testing.T) {
	w := newWorld(t)
	w.Write(w.settings, `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"~/.claude/hooks/session_start/takeover.sh"}]}]}}`)
	w.Contains(w.Install(install.Options{}), "also runs takeover.sh")
	w.Contains(w.Read(w.settings), "takeover.sh")
}

func TestProjectInstallGoesToTheMainCheckout(t *testing.T) {
	w := newWorld(t)
	worktree := w.Home + "/worktree"
	w.Write(worktree+"/.git", "gitdir: "+w.Project+"/.git/worktrees/worktree\n")
	w.Write(w.Project+"/.git/worktrees/worktree/commondir", "../..\n")
	w.Write(w.Project+"/.git/worktrees/worktree/HEAD", "ref: refs/heads/other\n")
	w.Write(worktree+"/sub/file", "")
	w.Install(install.Options{ProjectDir: worktree + "/sub"})
	w.Contains(w.Read(w.Project+"/.claude/settings.local.json"), "session-start")
	w.Contains(w.Read(w.Project+"/.git/info/exclude"), "/.claude/settings.local.json\n")
	w.Equal(install.Exists(w.settings), false)
	for dir, want := range map[string]bool{w.Project: true, worktree: true, w.Home + "/bin": false} {
		w.Equal(hooksInSettings(dir, "Stop"), want)
		w.Equal(serverInSettings(dir), want)
	}
	w.Equal(hooksInSettings(w.Project, "PreToolUse"), false)
	w.Contains(w.Uninstall(install.Options{}), "still set up in "+w.Project)
	w.Uninstall(install.Options{ProjectDir: w.Project})
	w.Equal(install.Exists(w.Project+"/.claude"), false)
	w.Equal(install.Exists(w.state), false)

	if _, err := w.TryInstall(install.Options{ProjectDir: w.Home}); err == nil {
		t.Error("the home folder was taken for a project")
	}
}

func TestEveryInstallRunsTheSameCommandLine(t *testing.T) {
	w := newWorld(t)
	local := w.Project + "/.claude/settings.local.json"
	w.Install(install.Options{ProjectDir: w.Project})
	for _, next := range []install.Options{{}, {ProjectDir: w.Project}} {
		old := w.Program
		w.MoveProgram("moved" + filepath.Base(next.ProjectDir))
		w.Install(next)
		w.Equal(w.Read(local), w.Read(w.settings))
		w.Equal(strings.Contains(w.Read(local)+w.Read(w.state), old), false)
	}
}

func TestServerOfACleanedProjectFollowsAMove(t *testing.T) {
	w := newWorld(t)
	w.Install(install.Options{ProjectDir: w.Project})
	w.Must(os.RemoveAll(w.Project + "/.claude"))
	w.MoveProgram("elsewhere")
	w.Install(install.Options{})
	w.Equal(strings.Count(w.Read(w.state), w.Program), 2)
	w.Equal(install.Exists(w.Project+"/.claude"), false)
}

func TestUninstallEverywhere(t *testing.T) {
	w := newWorld(t)
	w.Write(w.state, `{"theme":"dark"}`)
	w.Install(install.Options{})
	w.Install(install.Options{ProjectDir: w.Project})
	w.Equal(w.Uninstall(install.Options{Everywhere: true}), "")
	w.Equal(install.Exists(w.Project+"/.claude") || install.Exists(w.settings), false)
	w.Equal(w.Read(w.state), `{"theme":"dark"}`)
}

func TestUninstallEverywhereDeletesTheFileThatInstallsShared(t *testing.T) {
	w := newWorld(t)
	for _, order := range [][]string{{"", w.Project}, {w.Project, ""}} {
		for _, dir := range order {
			w.Install(install.Options{ProjectDir: dir})
		}
		w.Uninstall(install.Options{Everywhere: true})
		w.Equal(install.Exists(w.state), false)
	}
}

func TestPluginCarriesOnWhenTheInstalledBinaryIsGone(t *testing.T) {
	w := newWorld(t)
	w.Install(install.Options{})
	w.MoveProgram("elsewhere")
	w.Equal(hooksInSettings(w.Project, "Stop"), false)
	w.Equal(serverInSettings(w.Project), false)
}

func TestCommandsAreLeftToAnEnabledPlugin(t *testing.T) {
	w := newWorld(t)
	w.Write(w.settings, `{"enabledPlugins":{"takeover@takeover":false}}`)
	w.Install(install.Options{})
	w.Equal(install.Exists(w.Home+"/.claude/commands/handover.md"), true)
	w.Replace(w.settings, "false", "true")
	w.Contains(w.Install(install.Options{}), "come from the takeover plugin")
	w.Equal(install.Exists(w.Home+"/.claude/commands/handover.md"), false)
}

func TestUsersOwnServersAreRespected(t *testing.T) {
	for content, note := range map[string]string{
		`{"mcpServers":{"takeover":{"command":"npx","args":["other"]}}}`:   "Another MCP server",
		`{"mcpServers":{"handoff":{"command":"takeover","args":["mcp"]}}}`: "already runs takeover",
	} {
		w := newWorld(t)
		w.Write(w.state, content)
		w.Contains(w.Install(install.Options{}), note)
		w.Equal(w.Read(w.state), content)
		w.Uninstall(install.Options{})
		w.Equal(w.Read(w.state), content)
	}
}

func TestUpgradeKeepsTheServersEnvironment(t *testing.T) {
	w := newWorld(t)
	entry := `{"mcpServers":{"takeover":{"command":"/old/takeover","args":["mcp","--audit"],"env":{"HANDOFF_SERVER":"none"}}}}`
	w.Write(w.state, entry)
	w.Must(os.Mkdir(w.state+".lock", 0o700)) // as a killed Claude Code leaves it
	w.Must(os.Chtimes(w.state+".lock", time.Time{}, time.Now().Add(-time.Hour)))
	w.Install(install.Options{})
	w.Equal(w.Read(w.state), strings.Replace(entry, "/old/takeover", w.Program, 1))
	w.Equal(install.Exists(w.state+".lock"), false)
}

func TestConcurrentInstallsRegisterOnce(t *testing.T) {
	w := newWorld(t)
	w.Write(w.settings, `{"hooks":{}}`)
	errs := make([]error, 8)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() { _, errs[i] = w.TryInstall(install.Options{}) })
	}
	group.Wait()
	if slices.ContainsFunc(errs, func(err error) bool { return err != nil }) {
		t.Fatal(errs)
	}
	w.Equal(strings.Count(w.Read(w.settings), w.Program), len(Events()))
	w.Uninstall(install.Options{})
	w.Equal(w.Read(w.settings), `{"hooks":{}}`)
}

func TestHooksActive(t *testing.T) {
	w := newWorld(t)
	local := w.Project + "/.claude/settings.local.json"
	w.Equal(hooksActive(w.Project), false)
	w.Write(w.settings, `{"enabledPlugins":{"takeover@takeover":true}}`)
	w.Equal(hooksActive(w.Project), true)
	w.Write(local, `{"enabledPlugins":{"takeover@takeover":false}}`)
	w.Equal(hooksActive(w.Project), false)
	w.Install(install.Options{})
	w.Equal(hooksActive(w.Project), true)
	w.Write(local, `{"disableAllHooks":true}`)
	w.Equal(hooksActive(w.Project), false)
}

func TestDefaultPlaces(t *testing.T) {
	w := newWorld(t)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	w.Install(install.Options{})
	w.Contains(w.Read(w.Home+"/.claude/settings.json"), w.Program)
	w.Contains(w.Read(w.Home+"/.claude.json"), w.Program)
}
