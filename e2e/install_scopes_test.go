//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"takeover/e2e/rig"
)

// installRunsOnce checks that one prompt was logged once, and that the model has one set of handoff tools.
func installRunsOnce(t *testing.T, w *rig.World, toolPrefix string) {
	t.Helper()
	const event = `"UserPromptSubmit"`
	before := strings.Count(w.Takeover("events", "--json"), event)
	term := w.Claude()
	asked := 0
	w.Eventually("the handoff tools", func() bool { // servers connect while the first prompts run
		asked++
		return strings.Contains(term.Ask("Hello.").Text, toolPrefix+"handoff_save")
	})
	request := term.Ask("Once more.")
	term.Quit()
	if logged := strings.Count(w.Takeover("events", "--json"), event) - before; logged != asked+1 {
		t.Errorf("%d prompts were logged %d times", asked+1, logged)
	}
	rig.Lacks(t, "the request, without "+toolPrefix, strings.ReplaceAll(request.Text, toolPrefix+"handoff_save", ""), "__handoff_save")
}

func TestInstallForProjectOnly(t *testing.T) {
	w := rig.New(t)
	w.WriteFile("sub/notes.txt", "notes\n")
	w.Commit("Add notes")
	w.Dir = w.Path("sub")
	w.Takeover("install", "--project")
	w.Dir = w.Project
	if status := w.Git("status", "--porcelain"); status != "" {
		t.Errorf("git sees the install:\n%s", status)
	}
	installLoop(t, w, "/handover")
	installRunsOnce(t, w, "mcp__takeover__")
}

func TestInstallForUserAndProjectFromTwoBinaries(t *testing.T) {
	w := rig.New(t)
	other := filepath.Join(w.Home, "takeover")
	w.Output(w.Command("cp", rig.Binary(), other))
	w.Output(w.Command(other, "install", "--project"))
	w.Takeover("install")
	installLoop(t, w, "/handover")
	installRunsOnce(t, w, "mcp__takeover__")
}

func TestInstallBesideUsersOwnCommand(t *testing.T) {
	w := rig.New(t)
	w.WriteFile(filepath.Join(w.ClaudeDir, "commands", "handover.md"), "Hand over my way.\n")
	rig.Contains(t, "the output", w.Takeover("install"), "type /takeover:handover")
	rig.Contains(t, "the request", w.Headless("/handover").Text, "Hand over my way.")
	installLoop(t, w, "/takeover:handover")
}
