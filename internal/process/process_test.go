package process

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The test program also plays a child, which names its ancestor and waits for its input to end.
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == "be a child" {
		_ = json.NewEncoder(os.Stdout).Encode(Ancestor(func(name string) bool { return strings.HasPrefix(name, "process") }))
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	m.Run()
}

func startChild(t *testing.T) (pid int, ancestor Process, stop func()) {
	t.Helper()
	self, _ := os.Executable()
	cmd := exec.Command(self, "be a child")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() { _ = in.Close(); _ = cmd.Wait() }
	t.Cleanup(stop)
	if err := json.NewDecoder(out).Decode(&ancestor); err != nil {
		t.Fatal(err)
	}
	return cmd.Process.Pid, ancestor, stop
}

func TestProcessIsAliveUntilItEnds(t *testing.T) {
	pid, _, stop := startChild(t)
	child := Of(pid)
	before := child.Liveness()
	if stop(); before != Alive || child.Liveness() != Gone || Of(pid).Liveness() != Gone {
		t.Errorf("%+v was %v, and is %v", child, before, child.Liveness())
	}
}

func TestAncestorIsFoundByName(t *testing.T) {
	if _, ancestor, _ := startChild(t); ancestor != Of(os.Getpid()) {
		t.Errorf("got %+v, want %+v", ancestor, Of(os.Getpid()))
	}
	if p := Ancestor(func(string) bool { return false }); p.Known() || p.Liveness() != Unknown {
		t.Errorf("got %+v", p)
	}
}

func TestLivenessOfAProcessFromElsewhere(t *testing.T) {
	ours, self := here(), Of(os.Getpid())
	otherBoot, afterRestart := "", Alive
	if ours.boot != "" {
		otherBoot, afterRestart = "earlier", Gone
	}
	for name, c := range map[string]struct {
		Process
		want Liveness
	}{
		"stored without a space": {Process{self.PID, self.Start, ""}, Alive},
		"number used again":      {Process{self.PID, self.Start - 1, self.Space}, Gone},
		"another namespace":      {Process{self.PID, 1, space{ours.machine, ours.boot, "1"}.String()}, Unknown},
		"another machine":        {Process{self.PID, 1, space{"other", otherBoot, ours.namespace}.String()}, Unknown},
		"an earlier boot":        {Process{self.PID, self.Start, space{ours.machine, otherBoot, ours.namespace}.String()}, afterRestart},
	} {
		if got := c.Liveness(); got != c.want {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}
