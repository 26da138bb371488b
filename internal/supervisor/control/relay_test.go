package control

import (
	"context"
	"os"
	"testing"

	"takeover/internal/agent"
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

func TestRelayNamesAProcessAndTellsOfBackgroundWork(t *testing.T) {
	testhome.Set(t)
	server, err := Listen()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	l := recordingLaunch{calls: make(chan Hook, 1)}
	server.Serve(l)

	for _, want := range []bool{false, true} {
		if Relay(server.ID)(agent.Call{Event: session.Event{Kind: session.Replied, Background: want}}, agent.Answer{}); len(l.calls) == 0 {
			t.Fatal("the call did not arrive")
		}
		if call := <-l.calls; call.Background != want || call.Event.PID != os.Getppid() {
			t.Errorf("with background %v: %+v", want, call)
		}
	}
}
