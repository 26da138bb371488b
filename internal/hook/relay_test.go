package hook

import (
	"context"
	"os"
	"testing"

	"takeover/internal/events"
	"takeover/internal/supervisor/control"
	"takeover/internal/testhome"
)

// launch keeps the hook calls that reach it.
type launch struct {
	control.Handler
	calls chan control.Hook
}

func (l launch) Hook(call control.Hook) func(context.Context) control.Decision {
	l.calls <- call
	return nil
}

func TestRelayNamesAProcessAndTellsOfBackgroundWork(t *testing.T) {
	testhome.Set(t)
	server, err := control.Listen()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	l := launch{calls: make(chan control.Hook, 1)}
	server.Serve(l)
	t.Setenv(events.TagVariable, server.ID)

	for tasks, want := range map[string]bool{``: false, `[]`: false, `[{"id": "b1"}]`: true} {
		if err := relay(Input{Event: stop, BackgroundTasks: []byte(tasks)}, &Output{}); err != nil || len(l.calls) == 0 {
			t.Fatalf("the call did not arrive: %v", err)
		}
		if call := <-l.calls; call.Background != want || call.Event.PID != os.Getppid() {
			t.Errorf("with tasks %s: %+v", tasks, call)
		}
	}
}
