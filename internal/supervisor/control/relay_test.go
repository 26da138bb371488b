package control

import (
	"context"
	"os"
	"testing"

	"takeover/internal/agent"
	"takeover/internal/agent/claude"
	"takeover/internal/events"
	"takeover/internal/session"
	"takeover/internal/testhome"
)

// recordingLaunch keeps the hook calls that reach it.
type recordingLaunch struct {
	Handler
	calls chan Hook
}

func (l recordingLaunch) Hook(call Hook) func(context.Context) Decision {
	l.calls <- call
	return nil
}

func newRecordingLaunch(t *testing.T) (*Server, recordingLaunch) {
	server, l := listen(t), recordingLaunch{calls: make(chan Hook, 1)}
	server.Serve(l)
	return server, l
}

func variables(name, value string) agent.Env {
	return func(wanted string) string { return map[string]string{name: value}[wanted] }
}

func TestOnlyClaudeCodeUnderALaunchIsRelayed(t *testing.T) {
	if Relay(agent.Agent{Name: "codex"}, variables(events.TagVariable, "inherited")) != nil {
		t.Error("another agent's hooks are relayed")
	}
	if Relay(claude.New(), variables("", "")) != nil {
		t.Error("hooks outside any launch are relayed")
	}
}

func TestBackgroundJobIsOfferedToEveryLaunch(t *testing.T) {
	testhome.Set(t)
	_, first := newRecordingLaunch(t)
	_, second := newRecordingLaunch(t)
	Relay(claude.New(), variables("CLAUDE_JOB_DIR", "jobs/1"))(agent.Call{}, agent.Answer{})
	for _, l := range []recordingLaunch{first, second} {
		if len(l.calls) == 0 || !(<-l.calls).Detached {
			t.Error("a launch did not get the call as a job's")
		}
	}
}

func TestRelayNamesAProcessAndTellsOfBackgroundWork(t *testing.T) {
	testhome.Set(t)
	server, l := newRecordingLaunch(t)
	for _, want := range []bool{false, true} {
		if Relay(claude.New(), variables(events.TagVariable, server.ID))(agent.Call{Event: session.Event{Kind: session.Replied, Background: want}}, agent.Answer{}); len(l.calls) == 0 {
			t.Fatal("the call did not arrive")
		}
		if call := <-l.calls; call.Kind != session.Replied || call.Background != want || call.Logged.PID != os.Getppid() {
			t.Errorf("with background %v: %+v", want, call)
		}
	}
}
