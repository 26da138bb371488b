package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"takeover/internal/agent"
	"takeover/internal/session"
	"takeover/internal/testhome"
)

func envOf(pairs ...string) agent.Env {
	return func(name string) string {
		for _, pair := range pairs {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func decodeCall(t *testing.T, event, fields string, env ...string) agent.Call {
	t.Helper()
	call, err := hooks{}.Decode([]byte(`{"hook_event_name":"`+event+`"`+fields+`}`), agent.Invocation{Env: envOf(env...)})
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func TestHookInputBecomesAnEvent(t *testing.T) {
	t.Chdir(testhome.Set(t))
	for _, c := range []struct {
		event, fields string
		kind          session.Kind
		has           func(agent.Call) bool
	}{
		{sessionStart, `,"source":"fork"`, session.Started, func(c agent.Call) bool { return c.Source == session.Fork }},
		{sessionStart, `,"source":"compact","agent_id":"a"`, "", func(c agent.Call) bool { return c.Subagent }},
		{userPromptSubmit, `,"prompt":"<task-notification>\n"`, session.Prompted, func(c agent.Call) bool { return c.Automatic }},
		{userPromptSubmit, `,"prompt":"<div> is broken"`, session.Prompted, func(c agent.Call) bool { return !c.Automatic }},
		{userPromptSubmit, `,"prompt":"/takeover:takeover ab12 now"`, session.Prompted, func(c agent.Call) bool { return c.Command == session.TakeoverCommand && c.Argument == "ab12" }},
		{userPromptSubmit, `,"prompt":"/handovers"`, session.Prompted, func(c agent.Call) bool { return c.Command == "" }},
		{userPromptSubmit, `,"prompt":"handover"`, session.Prompted, func(c agent.Call) bool { return c.Command == "" }},
		{stop, `,"background_tasks":[{"id":"a"}],"context_window":{"context_window_size":9}`, session.Replied, func(c agent.Call) bool { return c.Background && c.Window == 9 }},
		{stopFailure, `,"error":"rate_limit"`, session.APIFailed, func(c agent.Call) bool { return c.Failure == session.RateLimit }},
		{sessionEnd, `,"reason":"clear"`, session.Exited, func(c agent.Call) bool { return c.Source == session.Clear }},
		{sessionEnd, `,"reason":"other"`, session.Exited, func(c agent.Call) bool { return c.Source == "" }},
		{permissionRequest, `,"agent_id":"a","tool_name":"Bash"`, session.Asking, func(c agent.Call) bool { return c.Permission.Tool == "Bash" }},
		{notification, `,"notification_type":"idle_prompt"`, session.Resting, nil},
		{notification, `,"notification_type":"auth_success"`, "", nil},
	} {
		if call := decodeCall(t, c.event, c.fields); call.Kind != c.kind || c.has != nil && !c.has(call) {
			t.Errorf("%s%s gave %+v", c.event, c.fields, call)
		}
	}
}

func TestOnlyALaunchTrustsTheSignOfNobodyAttending(t *testing.T) {
	const nobody = "CLAUDE_CODE_SESSION_ATTENDED=0"
	for _, c := range []struct {
		event, source, env string
		want               bool
	}{
		{sessionStart, "startup", nobody, true},
		{sessionStart, "startup", "CLAUDE_CODE_SESSION_ATTENDED=1", false},
		{sessionStart, "fork", nobody, false},
		{stop, "", nobody, false},
		{stop, "", "CLAUDE_CODE_ENTRYPOINT=sdk-cli", true},
	} {
		if got := decodeCall(t, c.event, `,"source":"`+c.source+`"`, c.env).Unattended; got != c.want {
			t.Errorf("%+v gave %v", c, got)
		}
	}
}

func TestOtherClientsAreIgnoredButNotAClaudeThatTheyStart(t *testing.T) {
	for fields, want := range map[string]bool{
		`,"timestamp":"2027-01-02T16:29:00.172Z"`:   true,
		`,"cursor_version":"2.1"`:                   true,
		`,"transcript_path":"/c/rollout-2027.json"`: true,
		`,"transcript_path":"/c/s.jsonl"`:           false,
	} {
		if got := decodeCall(t, sessionStart, fields, "COPILOT_CLI=1", "CURSOR_VERSION=2.1").Ignore; got != want {
			t.Errorf("%s gave %v", fields, got)
		}
	}
}

func TestAnswersAreSpelledAsTheClientReadsThem(t *testing.T) {
	for _, c := range []struct {
		event, fields string
		answer        agent.Answer
		want          string
	}{
		{preCompact, "", agent.Answer{Advice: "keep"}, "keep"},
		{preCompact, "", agent.Answer{Advice: "keep", Refusal: "later"}, `{"decision":"block","reason":"later"}`},
		{stopFailure, "", agent.Answer{Notice: "\x1b[1m4;saved\x1b[0m\a\nhere"}, `{"terminalSequence":"\u001b]9; 4;saved here\u0007"}`},
		{sessionEnd, "", agent.Answer{Context: "unheard"}, ""},
		{stop, "", agent.Answer{Nudge: "<write>"}, `{"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"<write>"}}`},
		{sessionStart, "", agent.Answer{Notice: strings.Repeat("x", 10_001)}, `{"systemMessage":"` + strings.Repeat("x", 9_999) + `…"}`},
		{
			permissionRequest, `,"tool_name":"ExitPlanMode","tool_input":{"plan":"p"}`, agent.Answer{Verdict: agent.Allow},
			`{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow","updatedInput":{"plan":"p"}}}}`,
		},
	} {
		if got := strings.TrimSpace(string(hooks{}.Encode(decodeCall(t, c.event, c.fields), c.answer))); got != c.want {
			t.Errorf("%s gave %s, want %s", c.event, got, c.want)
		}
	}
}

func TestProgramIsPutOnTheBashToolsPath(t *testing.T) {
	envFile := filepath.Join(testhome.Set(t), "env")
	call := decodeCall(t, sessionStart, "", "CLAUDE_ENV_FILE="+envFile)
	self, _ := os.Executable()
	if exported, _ := os.ReadFile(envFile); call.Warning != nil || !strings.Contains(string(exported), "/"+filepath.Base(filepath.Dir(self))) {
		t.Errorf("the file has %q, after %v", exported, call.Warning)
	}
}

func TestCompactsAt(t *testing.T) {
	home := testhome.Set(t)
	const opus, old = "claude-opus-5-5", "claude-sonnet-4-6"
	reported := agent.Tail{Model: opus, Window: 1_000_000}
	for name, c := range map[string]struct {
		of   agent.Context
		env  string
		want int
	}{
		"a client that reports the window": {agent.Context{Tail: reported}, "", 367_000},
		"one that does not":                {agent.Context{Tail: agent.Tail{Model: opus}}, "", 967_000},
		"Opus 4.7":                         {agent.Context{Tail: agent.Tail{Model: "claude-opus-4-7", Fill: 177_000}}, "", 967_000},
		"a small window":                   {agent.Context{Tail: agent.Tail{Model: old}}, "", 167_000},
		"asked for with [1m]":              {agent.Context{Tail: agent.Tail{Model: old}, StartModel: old + "[1m]"}, "", 967_000},
		"extended, and reported":           {agent.Context{Tail: agent.Tail{Model: old + "[1m]", Window: 1_000_000}}, "", 967_000},
		"a window in the environment":      {agent.Context{Tail: agent.Tail{Model: "other"}}, "CLAUDE_CODE_MAX_CONTEXT_TOKENS=128000", 95_000},
		"seen lower":                       {agent.Context{Tail: reported, Seen: 250_000}, "", 250_000},
		"seen higher":                      {agent.Context{Tail: reported, Seen: 600_000}, "", 600_000},
		"seen with a larger window":        {agent.Context{Tail: agent.Tail{Model: old}, Seen: 600_000}, "", 167_000},
		"forced from a low fill":           {agent.Context{Tail: reported, Seen: 30_000}, "", 367_000},
		"seen, and since passed":           {agent.Context{Tail: reported, Seen: 150_000, Passed: 200_000}, "", 367_000},
		"one step past":                    {agent.Context{Tail: reported, Passed: 375_000}, "", 367_000},
		"raised by the client":             {agent.Context{Tail: reported, Passed: 450_000}, "", 967_000},
		"chosen by the user":               {agent.Context{Tail: reported, Seen: 150_000}, "CLAUDE_CODE_AUTO_COMPACT_WINDOW=800000", 767_000},
		"a percentage":                     {agent.Context{Tail: agent.Tail{Model: old}}, "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=50", 90_000},
	} {
		c.of.Launch = home
		if got := (hooks{}).CompactsAt(c.of, envOf(c.env)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
