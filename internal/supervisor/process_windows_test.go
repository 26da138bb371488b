package supervisor

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	processes "takeover/internal/process"
)

// TestMain lets this binary play a client, and a command that the client leaves running.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "fail":
		os.Exit(3)
	case "linger":
		time.Sleep(time.Hour)
	case "spawn":
		// Wine gives the child of a pseudo-console no standard handles.
		in, _ := os.OpenFile("CONIN$", os.O_RDWR, 0)
		out, _ := os.OpenFile("CONOUT$", os.O_RDWR, 0)
		var key string
		_, _ = fmt.Fscanln(in, &key)
		command := exec.Command(os.Args[0], "linger")
		_ = command.Start()
		_ = os.WriteFile(os.Args[1], []byte(strconv.Itoa(command.Process.Pid)), 0o600)
		_, _ = fmt.Fprintln(out, "got", key)
		time.Sleep(time.Hour)
	default:
		m.Run()
	}
}

func startStandIn(t *testing.T, args ...string) *child {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	nowhere, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	c, err := startChild(&terminal{in: nowhere, out: nowhere}, self, args, os.Environ())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = c.kill()
		c.release()
		c.close()
		_ = nowhere.Close()
	})
	return c
}

func TestExitStatusComesThroughThePseudoConsole(t *testing.T) {
	c := startStandIn(t, "fail")
	if !c.endsWithin(time.Minute) || c.exit.status() != 3 {
		t.Errorf("status = %d, want 3", c.exit.status())
	}
}

func TestKeysArriveAndKillEndsTheWholeJob(t *testing.T) {
	note := filepath.Join(t.TempDir(), "pid")
	c := startStandIn(t, note, "spawn")
	c.press([]byte("hello\r"))
	if !c.await(time.Minute, func() bool { return strings.Contains(c.screen.text(), "got hello") }) {
		t.Fatalf("the screen:\n%s", c.screen.text())
	}
	data, _ := os.ReadFile(note)
	pid, _ := strconv.Atoi(string(data))
	command := processes.Of(pid)
	if command.Liveness() != processes.Alive {
		t.Fatalf("the command %q did not start", data)
	}
	if err := c.kill(); err != nil || !c.endsWithin(time.Minute) {
		t.Fatalf("the client lives on: %v", err)
	}
	for deadline := time.Now().Add(time.Minute); command.Liveness() == processes.Alive; time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			t.Fatal("its command lives on")
		}
	}
}
