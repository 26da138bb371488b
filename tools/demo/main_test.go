package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"takeover/internal/testhome"
)

func TestDemoRunsTheLoopAndLeavesNothing(t *testing.T) {
	program := filepath.Join(t.TempDir(), "takeover.exe")
	if out, err := exec.Command("go", "build", "-o", program, "../../cmd/takeover").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	home := testhome.Set(t)
	t.Setenv("TMPDIR", home)
	var out strings.Builder
	if err := run(program, &screen{out: &out}); err != nil {
		t.Fatalf("%v after:\n%s", err, &out)
	}
	rest := out.String()
	for _, want := range []string{
		"What Claude gets", "Never reorder the columns", "read: true", "export_test.go:41",
		"Add a tax column", "Never reorder the columns", "takeover search", "dinars have three",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing, or out of order, in:\n%s", want, &out)
		}
	}
	if strings.Contains(out.String(), "Tr0ub4dor") {
		t.Error("the password was not redacted")
	}
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
