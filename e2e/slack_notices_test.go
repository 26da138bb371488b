//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"testing"

	"takeover/e2e/rig"
	"takeover/internal/supervisor/slack/slacktest"
)

func TestSlackTellsOfCompactionAndClear(t *testing.T) {
	w := newSlackWorld(t).launch()
	w.term.Ask("Something to compact.")
	w.term.Submit("/compact")
	w.posted("", "was compacted")
	w.term.WaitIdle()
	w.term.Clear()
	w.posted("", "was cleared")
	w.posted(w.slack.Say("Still there?"), "OK")
	// On a slow machine, the question is also told that it waits.
	if n := len(w.slack.Messages("")) - len(w.slack.Messages("this waits")); n != 4 {
		t.Errorf("%d messages, want the start, the compaction, the clear and the answer", n)
	}
}

func TestSlackTellsOfAQuestionAndTypesNothingIntoIt(t *testing.T) {
	w := newSlackWorld(t).launch()
	question := json.RawMessage(`{"questions": [{"question": "Which colour?", "header": "Colour", "multiSelect": false,
		"options": [{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cool"}]}]}`)
	w.Model.Queue(rig.Reply{Tools: []rig.Tool{{Name: "AskUserQuestion", Input: question}}})
	w.term.Submit("Ask me.")
	notice := w.posted("", "waiting for input")
	w.posted(w.slack.Say("2"), "showing a dialog")
	w.slack.Press(slacktest.User, notice, "screen")
	w.posted(notice.TS, "Which colour?")
}

func TestSlackAnswersRequestsThatComeTogether(t *testing.T) {
	w := newSlackWorld(t).launch()
	var reads []rig.Tool
	for _, name := range []string{"first", "second"} {
		w.WriteFile("../outside/"+name, "inside-the-"+name)
		reads = append(reads, rig.Call("Read", "file_path", w.Path("../outside/"+name)).Tools...)
	}
	w.Model.Queue(rig.Reply{Tools: reads})
	thread := w.slack.Say("Read both.")
	w.slack.Press(slacktest.User, w.posted(thread, "outside/first"), "allow")
	w.posted(thread, "Allowed from Slack")
	w.term.WaitFor("outside/second")
	w.slack.Press(slacktest.User, w.posted(thread, "outside/second"), "allow")
	w.posted(thread, "OK")
	rig.Contains(t, "the results", w.Model.WaitFor("inside-the-second").Text, "inside-the-first")
}
