package agents

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"takeover/internal/agent"
	"takeover/internal/session"
	"takeover/internal/testhome"
)

var plainly = agent.Invocation{Env: func(string) string { return "" }}

func TestRecordedHooksBecomeNeutralEvents(t *testing.T) {
	testhome.Set(t)
	for name, want := range map[string]string{
		"codex":   "started:startup prompted replied compacting started:compact prompted interrupted prompted started:clear prompted replied exited",
		"copilot": "started:startup prompted replied compacting prompted failed:rate_limit exited",
	} {
		a, _ := Named(name)
		data, err := os.ReadFile("testdata/hooks/" + name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for line := range bytes.Lines(data) {
			var recorded struct{ Stdin json.RawMessage }
			if err := json.Unmarshal(line, &recorded); err != nil {
				t.Fatal(err)
			}
			call, err := a.Hooks.Decode(recorded.Stdin, plainly)
			if err != nil || call.Session == "" || call.Log == "" || call.Launch != "/home/user/project" {
				t.Errorf("%s gave %+v, %v", line, call, err)
			}
			if call.Kind != "" {
				got = append(got, strings.TrimSuffix(fmt.Sprint(call.Kind, ":", call.Source, call.Failure), ":"))
			}
		}
		if got := strings.Join(slices.Compact(got), " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestEveryAgentSurvivesChangedAndBadInput(t *testing.T) {
	testhome.Set(t)
	for _, a := range All() {
		call, err := a.Hooks.Decode([]byte(`{"cwd": 7, "source": {}, "hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "go"}`), plainly)
		if err != nil || call.Kind != session.Prompted || call.Prompt != "go" {
			t.Errorf("%s lost fields to one that changed: %+v, %v", a.Name, call, err)
		}
		if call, _ := a.Hooks.Decode([]byte(`{"hook_event_name": "PreCompact", "agent_id": "a"}`), plainly); !call.Subagent || call.Kind != "" {
			t.Errorf("%s took a subagent's compaction for %+v", a.Name, call)
		}
		for _, input := range []string{`[1]`, `"text"`, `{"source":`, `{}`, `null`} {
			call, err := a.Hooks.Decode([]byte(input), plainly)
			if out := a.Hooks.Encode(call, agent.Answer{Notice: "told"}); err == nil || call.Kind != "" || !bytes.Contains(out, []byte("told")) {
				t.Errorf("%s answered %s with %+v, %v and %s", a.Name, input, call, err, out)
			}
		}
	}
}

func FuzzHooks(f *testing.F) {
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd", "PermissionRequest", "ErrorOccurred"} {
		f.Add(`{"hook_event_name":"`+event+`","session_id":"../s","prompt":"/takeover 1","tool_input":{}}`, "<a>\n\"")
	}
	testhome.Set(f)
	f.Fuzz(func(t *testing.T, input, words string) {
		for _, a := range All() {
			call, _ := a.Hooks.Decode([]byte(input), plainly)
			if out := a.Hooks.Encode(call, agent.Answer{}); len(out) > 0 {
				t.Errorf("%s had nothing to say, and said %s", a.Name, out)
			}
			for line := range bytes.Lines(a.Hooks.Encode(call, agent.Answer{Context: words, Notice: words, Nudge: words, Verdict: agent.Allow})) {
				if !json.Valid(line) {
					t.Errorf("%s printed %q", a.Name, line)
				}
			}
		}
	})
}
