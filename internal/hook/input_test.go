package hook

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"takeover/internal/events"
	"takeover/internal/testhome"
)

func TestInputIsReadWithoutWaitingForTheEnd(t *testing.T) {
	reader, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	go func() { _, _ = io.WriteString(writer, `{"model": {"id": "changed"}, "source": "clear"}`) }()
	if in, err := readInput(reader, false); err != nil || !strings.Contains(string(in), "clear") {
		t.Errorf("got %+v, %v", in, err)
	}
}

func TestBadInputConsumesNothingAndIsLogged(t *testing.T) {
	w := newWorld(t)
	w.seed("the plan")
	t.Chdir(w.dir)
	for _, input := range []string{`{"source":`, `[1]`, "text", `"` + strings.Repeat("x", maxInputBytes)} {
		stdout, err := runClaude(input, true)
		w.must(err)
		w.expect(stdout.String(), "the hook input", "!the plan")
	}
	w.expectUnread(1)
	if logged, err := events.RecentFailures(); err != nil || len(logged) != 4 {
		t.Errorf("the log has %+v, %v", logged, err)
	}
}

func FuzzRun(f *testing.F) {
	for _, event := range []string{sessionStart, userPromptSubmit, stop, stopFailure, preCompact, sessionEnd, notification, permissionRequest} {
		f.Add(`{"hook_event_name":"` + event + `","session_id":"s","source":"clear","prompt":"/handover","trigger":"auto",` +
			`"last_assistant_message":"# Session Handover"}`)
	}
	f.Add(`{"hook_event_name":"UserPromptSubmit","session_id":"../s","prompt":"/takeover 0"}`)
	f.Setenv("CLAUDE_PROJECT_DIR", testhome.Set(f))
	f.Fuzz(func(t *testing.T, input string) {
		stdout, _ := runClaude(input, false)
		if out := stdout.String(); out != "" && out != summaryAdvice+"\n" && !json.Valid(stdout.Bytes()) {
			t.Errorf("the answer is %q", out)
		}
		logged, _ := events.RecentFailures()
		for _, failure := range logged {
			if strings.HasPrefix(failure.Message, "internal error") {
				t.Error(failure.Message)
			}
		}
	})
}

func TestLateInputIsNotTakenForAPerson(t *testing.T) {
	reader, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	if _, err := readInput(reader, true); err == nil || errors.Is(err, ErrNoInput) {
		t.Errorf("got %v", err)
	}
}
