package copilot

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"takeover/internal/agent"
	"takeover/internal/install/installtest"
	"takeover/internal/session"
	"takeover/internal/testhome"
	"takeover/templates"
)

func decodePrompt(t *testing.T, prompt string) agent.Call {
	t.Helper()
	testhome.Set(t)
	input, _ := json.Marshal(hookInput{Event: userPromptSubmit, Prompt: prompt})
	call, err := New().Hooks.Decode(input, agent.Invocation{Env: os.Getenv})
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func TestAnExpandedSkillIsTheCommandThatWasTyped(t *testing.T) {
	for _, command := range templates.Commands() {
		for arguments, typed := range map[string]string{"ab12 now": " ab12 now", "": "", templates.Arguments: ""} {
			body := strings.ReplaceAll(command.Text, templates.Arguments, arguments)
			call := decodePrompt(t, "The user invoked a skill.\n\n<skill-context name=\""+command.Name+"\">\n"+body+"\n</skill-context>")
			if call.Command != session.Command(command.Name) || call.Prompt != "/"+command.Name+typed {
				t.Errorf("%q gave %q and %q", arguments, call.Command, call.Prompt)
			}
		}
	}
}

func TestTheNudgeIsNoPrompt(t *testing.T) {
	if call := decodePrompt(t, templates.Nudge); call.Kind != "" {
		t.Errorf("got %+v", call)
	}
}

func FuzzHookFile(f *testing.F) {
	for _, seed := range []string{"", "{}", `{"version":1}`, `{"a":1}`, `{"hooks":{}}`, `{"version":1,"hooks":{"Stop":[{"bash":"say done"}]}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, before []byte) {
		installtest.RoundTrip(t, hookEntries{"/it's/takeover"}, append([]byte{}, before...))
	})
}
