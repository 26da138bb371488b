//go:build e2e && linux

package e2e

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"takeover/e2e/rig"
)

// These tests run the client without takeover. If they fail, the rig or the client is at fault.

func TestRigHeadless(t *testing.T) {
	w := rig.New(t)
	w.Model.Queue(rig.Call("Write", "file_path", w.Path("note.txt"), "content", "written\n"))
	last := w.Headless("Write a note.", "--permission-mode", "acceptEdits")
	rig.Contains(t, "the request", last.Text, "Write a note.")
	rig.Lacks(t, "the end of the request", last.Latest, "Write a note.")
	rig.Contains(t, "note.txt", w.ReadFile("note.txt"), "written")
}

func TestRigTerminal(t *testing.T) {
	w := rig.New(t)
	w.WriteFile(filepath.Join(w.ClaudeDir, "settings.json"), `{"hooks": {"SessionStart": [{"hooks": [{"type": "command",
		"command": "printf %s '{\"systemMessage\": \"\\u001b[31mA red line\\u001b[0m\"}'"}]}]}}`)
	term := w.Claude()
	if colour := term.Colour("A red line"); colour != ansi.Red {
		t.Errorf("colour = %v, want red", colour)
	}

	w.Model.Queue(rig.Reply{Text: "はい、どうぞ。"})
	rig.Contains(t, "the request", term.Ask("こんにちは").Latest, "こんにちは")
	term.WaitFor("はい、どうぞ。")

	if !term.Ask("/compact").Compaction {
		t.Error("/compact asked for no summary")
	}
	w.Model.Queue(rig.Reply{Status: http.StatusTooManyRequests})
	rig.Contains(t, "the request", term.Ask("Go on.").Text, rig.Summary)
	term.WaitFor("429")

	term.Clear()
	rig.Lacks(t, "the request", term.Ask("Begin again.").Text, rig.Summary)

	w.Model.Queue(rig.Reply{Hold: make(chan struct{})})
	term.Submit("Take your time.")
	w.Model.WaitFor("Take your time.")
	w.Claude().Quit()
	if status := term.Session().Status; status != "busy" {
		t.Errorf("status during a held reply = %q, want busy", status)
	}
}
