package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"takeover/internal/handover"
)

// The tests whose names begin with TestLoop also run as Windows programs, in `make wine`.

func startSession(t *testing.T, id string) string {
	t.Helper()
	return takeover(t, fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"startup","session_id":%q}`, id), "session-start")
}

func TestLoopDeliversOnceWhileTheFileIsOpen(t *testing.T) {
	inScratchProject(t)
	if out, err := exec.Command("git", "init", "--quiet").CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	takeover(t, "first\nthe schema", "write")
	viewer, err := os.Open(handover.FileName)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = viewer.Close() }()
	takeover(t, "second\nthe plan", "write")
	unread := handoverFile(t)

	if got := startSession(t, "one"); !strings.Contains(got, "the plan") || !strings.Contains(got, "the schema") {
		t.Errorf("the first start got %q", got)
	}
	if got, want := handoverFile(t), strings.ReplaceAll(unread, "read: false", "read: true"); got != want {
		t.Errorf("the file is %q, want %q", got, want)
	}
	if got := startSession(t, "two"); strings.Contains(got, "the plan") {
		t.Errorf("the second start got %q", got)
	}
}

func TestLoopWritersWithTwoTemporaryFoldersLoseNothing(t *testing.T) {
	inScratchProject(t)
	temporary := []string{t.TempDir(), t.TempDir()}
	together(10, func(i int) string {
		cmd := exec.Command("takeover", "write")
		// With a state folder each, only the file's own lock keeps them apart.
		cmd.Env = append(os.Environ(), "TMP="+temporary[i%2], "TMPDIR="+temporary[i%2], "TAKEOVER_HOME="+temporary[i%2])
		cmd.Stdin = strings.NewReader(fmt.Sprintf("entry <%d>", i))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("writer %d: %v\n%s", i, err, out)
		}
		return ""
	})
	for i := range 10 {
		if got := strings.Count(handoverFile(t), fmt.Sprintf("entry <%d>", i)); got != 1 {
			t.Errorf("entry %d is in the file %d times", i, got)
		}
	}
}
