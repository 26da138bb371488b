//go:build e2e && linux

package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"takeover/e2e/rig"
)

func TestTakeoverCommand(t *testing.T) {
	w := withTakeover(t)
	writeEntry(w, sampleHandover)
	w.Git("switch", "--create", "hotfix")
	term := w.Claude()
	id := pointerIn(t, term.Ask("Hello."))

	writeEntry(w, "# Session Handover - Newer\n\n## Session Summary\nThe newer entry's text.\n")
	brief := briefIn(t, term.Ask("/takeover "+id))
	rig.Contains(t, "the brief", brief, sampleDecision)
	rig.Lacks(t, "the brief", brief, "The newer entry's text.")
	rig.Contains(t, handoverFile, w.ReadFile(handoverFile), readFlag, unreadFlag)

	rig.Contains(t, "the request", term.Ask("/takeover").Latest, "The newer entry's text.")
	rig.Lacks(t, handoverFile, w.ReadFile(handoverFile), unreadFlag)

	term.Submit("/takeover nosuchid")
	term.WaitFor("takeover list")
}

func TestUsersOwnHandoverCommandIsNotSaved(t *testing.T) {
	w := rig.New(t)
	w.WriteFile(filepath.Join(w.ClaudeDir, "commands", "handover.md"), "Write my own kind of note.\n")
	w.Takeover("install")
	term := w.Claude()
	w.Model.Queue(rig.Reply{Text: sampleHandover}, rig.Reply{Text: sampleHandover})
	rig.Contains(t, "the request", term.Ask("/handover").Latest, "my own kind of note")
	term.Ask("Show me what a handover looks like.")
	if saved := w.ReadFile(handoverFile); saved != "" {
		t.Errorf("a reply was saved:\n%s", saved)
	}
}

func TestFailedHandoverIsReported(t *testing.T) {
	const warning = "No handover was saved"
	interrupt := func(w *rig.World, term *rig.Terminal) {
		w.Model.Queue(rig.Reply{Hold: make(chan struct{})})
		term.Submit("/handover")
		w.Model.WaitFor("# Session Handover")
		term.Type(rig.Escape)
		term.WaitIdle()
		term.EmptyPromptBox()
	}
	failures := map[string]func(*rig.World, *rig.Terminal){
		"interrupted, then a prompt": func(w *rig.World, term *rig.Terminal) {
			interrupt(w, term)
			w.Model.Queue(rig.Reply{Text: sampleHandover})
			term.Ask("Show me what a handover looks like.")
		},
		"interrupted, then clear": func(w *rig.World, term *rig.Terminal) {
			interrupt(w, term)
			term.Clear()
		},
		"usage limit, then clear": func(w *rig.World, term *rig.Terminal) {
			w.Model.Queue(rig.Reply{Status: http.StatusTooManyRequests})
			term.Ask("/handover")
			term.Clear()
		},
		"the reply is no handover": func(w *rig.World, term *rig.Terminal) {
			w.Model.Queue(rig.Reply{Text: "There is nothing to hand over."})
			term.Ask("/handover")
		},
	}
	for name, fail := range failures {
		t.Run(name, func(t *testing.T) {
			w := withTakeover(t)
			term := w.Claude()
			term.Ask("Make failed jobs retry.")
			fail(w, term)
			term.WaitFor(warning)
			if saved := w.ReadFile(handoverFile); saved != "" {
				t.Errorf("a reply was saved:\n%s", saved)
			}
		})
	}
}

// A real model takes half a minute to write a handover, and people type ahead.
func TestTypingAheadAroundHandover(t *testing.T) {
	for _, lines := range [][2]string{
		{"/handover", "Thanks."},
		{"/handover", "/clear"},
		{"Make failed jobs retry.", "/handover"},
	} {
		t.Run(strings.ReplaceAll(lines[0]+" then "+lines[1], "/", ""), func(t *testing.T) {
			w := withTakeover(t)
			term := w.Claude()
			slow := make(chan struct{})
			w.Model.When("Make failed jobs retry.", rig.Reply{Text: "Done.", Hold: slow})
			w.Model.When("Write a handover", rig.Reply{Text: sampleHandover, Hold: slow})
			term.Submit(lines[0])
			w.Eventually("a request", func() bool { return len(w.Model.Requests()) > 0 })
			term.TypeAhead(lines[1])
			close(slow)

			w.Eventually("the handover to be saved", func() bool { return strings.Contains(w.ReadFile(handoverFile), sampleHandover) })
			term.WaitIdle()
			rig.Lacks(t, "the screen", term.Screen(), "No handover was saved")
		})
	}
}
