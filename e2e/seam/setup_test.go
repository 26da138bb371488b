//go:build e2e && linux

package seam

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"takeover/e2e/rig"
	"takeover/internal/agent"
)

// snapshot returns every file under dir, with its content.
func snapshot(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			files[path] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestUninstallRestoresWhatTheClientWrote(t *testing.T) {
	forEachAgent(t, func(t *testing.T, w *rig.World, a agent.Agent, _ client) {
		program, dir := filepath.Join(w.BinDir, a.Name), filepath.Join(w.Home, "."+a.Name)
		add := []string{"mcp", "add", "other", "--", "/bin/true"}
		if a.Name == "claude" {
			add = slices.Insert(add, 2, "--scope", "user")
		}
		w.Output(w.Command(program, add...))
		before := snapshot(t, dir)
		w.Takeover("install", "--agent", a.Name)
		installed := snapshot(t, dir)
		rig.Contains(t, "a second install", w.Takeover("install", "--agent", a.Name), "Already up to date")
		w.Takeover("uninstall", "--agent", a.Name)
		if after := snapshot(t, dir); maps.Equal(installed, before) || !maps.Equal(after, before) {
			t.Errorf("there was\n%q\nand there is\n%q", before, after)
		}
		w.Takeover("install", "--agent", a.Name)
		rig.Contains(t, "the client's list", w.Output(w.Command(program, "mcp", "list")), "other", "takeover")
	})
}

func TestDoctorKnowsWhetherCodexTrustsTheHooks(t *testing.T) {
	w := rig.New(t)
	codex := w.Codex()
	rig.Contains(t, "install", w.Takeover("install", "--agent", "codex"), "asks you to trust")
	doctor := func() string { return rig.Run(w.Command(rig.Binary(), "doctor", "--agent", "codex")).Stdout }
	rig.Contains(t, "doctor", doctor(), "has not yet trusted")
	codex.Start("--no-daemon")
	rig.Contains(t, "doctor", doctor(), "Codex trusts the hooks", "0.177.4")
	rig.Contains(t, "an upgrade", w.Takeover("install", "--agent", "codex"), "Already up to date")

	// Codex has written its trust after our table.
	w.Takeover("uninstall", "--agent", "codex")
	settings := w.ReadFile(filepath.Join(codex.Dir, "config.toml"))
	rig.Contains(t, "config.toml", settings, "trusted_hash")
	rig.Lacks(t, "config.toml", settings, "mcp_servers")
}

func TestEarlierWorkIsReadWithoutPermission(t *testing.T) {
	forEachAgent(t, func(t *testing.T, w *rig.World, a agent.Agent, c client) {
		w.Takeover("install", "--agent", a.Name)
		w.WriteFile("HANDOVER.md", "---\ncreated: 2026-01-05T10:00:00Z\nread: true\n---\n# Session Handover - Invoices\n\n## Session Summary\n\nRounding follows the ledger.\n")
		prefix := map[string]string{"claude": "mcp__takeover__", "codex": "mcp__takeover__", "copilot": "takeover-"}[a.Name]
		w.Model.Queue(rig.Call(prefix+"handover_search", "query", "rounding"))
		rig.Contains(t, "the result", c.headless("Look it up.").Latest, "follows the ledger")
	})
}
