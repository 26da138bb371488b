//go:build unix

package agents

import (
	"os"
	"strings"
	"testing"

	"takeover/internal/agent"
	"takeover/internal/install"
	"takeover/internal/install/installtest"
	"takeover/internal/session"
)

// other is an agent besides the default, with two files of a user's.
type other struct {
	*installtest.World
	agent               agent.Agent
	dir, hooks, servers string
}

func forOthers(t *testing.T, test func(other)) {
	for name, files := range map[string][2]string{"codex": {"hooks.json", "config.toml"}, "copilot": {"hooks/takeover.json", "mcp-config.json"}} {
		t.Run(name, func(t *testing.T) {
			a, _ := Named(name)
			w := installtest.New(t, a)
			dir := w.Home + "/." + name + "/"
			test(other{w, a, dir, dir + files[0], dir + files[1]})
		})
	}
}

func TestUninstallLeavesNoTraceOfAMovedInstall(t *testing.T) {
	forOthers(t, func(o other) {
		o.Install(install.Options{})
		o.Equal(len(Active(o.Project)), 1)
		old := o.Program
		o.MoveProgram("it's new")
		o.Contains(o.Findings(), "problem Hooks: "+o.hooks+" runs "+old)
		o.Contains(o.Findings(), "problem MCP server")
		o.Install(install.Options{})
		o.Equal(strings.Contains(o.Read(o.hooks)+o.Read(o.servers), old), false)
		for _, check := range []string{"Hooks", "Commands", "MCP server"} {
			o.Contains(o.Findings(), "ok "+check)
		}
		again, err := o.TryInstall(install.Options{})
		o.Must(err)
		o.Equal(again.Changed(), false)
		o.Uninstall(install.Options{})
		o.Equal(install.Exists(o.dir), false)
		o.Equal(len(Active(o.Project)), 0)
	})
}

func TestABrokenFileStopsEveryChange(t *testing.T) {
	forOthers(t, func(o other) {
		for _, broken := range []string{o.hooks, o.servers} {
			o.Must(os.RemoveAll(o.dir))
			o.Write(broken, "\n{ = ")
			_, err := o.TryInstall(install.Options{})
			if err == nil || !strings.Contains(err.Error(), broken+": line 2") {
				t.Errorf("got %v", err)
			}
			o.Equal(install.Exists(o.dir+"skills"), false)
			o.Uninstall(install.Options{}) // nothing of ours is in it
			o.Equal(o.Read(broken), "\n{ = ")
		}
	})
}

func TestUsersOwnSkillIsNeitherReplacedNorTakenForOurs(t *testing.T) {
	forOthers(t, func(o other) {
		own := o.dir + "skills/handover/SKILL.md"
		o.Write(own, "mine")
		o.Contains(o.Install(install.Options{}), "is your own")
		for _, prompt := range []string{`$handover`, `<skill-context name=\"handover\">\nmine\n</skill-context>`} {
			call, err := o.agent.Hooks.Decode([]byte(`{"hook_event_name":"UserPromptSubmit","prompt":"`+prompt+`"}`), plainly)
			o.Must(err)
			o.Equal(call.Command, session.Command(""))
		}
		o.Uninstall(install.Options{})
		o.Equal(o.Read(own), "mine")
		o.Equal(install.Exists(o.dir+"skills/takeover"), false)
	})
}

func TestOtherAgentsHaveNoProjectInstall(t *testing.T) {
	forOthers(t, func(o other) {
		if _, err := o.TryInstall(install.Options{ProjectDir: o.Project}); err == nil || install.Exists(o.dir) {
			t.Errorf("got %v", err)
		}
	})
}
