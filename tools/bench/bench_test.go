package main

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// newTestLab measures the test binary in takeover's place; the cases here run only git.
func newTestLab(t *testing.T) (*lab, *strings.Builder) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the scratch world needs a Unix shell")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	table := new(strings.Builder)
	l, err := newLab(t.Context(), self, 0, &report{out: table})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.close)
	return l, table
}

func gitCase(want string, maxRatio float64) benchCase {
	return benchCase{"git", func(w *world) {
		w.measure(trial{
			maxRatio: maxRatio,
			prepare:  func() *exec.Cmd { return w.program("git", "log", "--oneline") },
			check:    func(output string) { w.expect(output, want) },
		})
	}}
}

func TestTargetsAreJudged(t *testing.T) {
	l, table := newTestLab(t)
	for _, maxRatio := range []float64{1e9, 1e-9, 0} {
		if err := l.runCase(gitCase("Start", maxRatio)); err != nil {
			t.Fatal(err)
		}
	}
	if l.report.met != 1 || l.report.missed != 1 || strings.Count(table.String(), "| git ") != 3 {
		t.Errorf("wanted one row met, one missed and one with no target:\n%s", table)
	}
}

func TestACommandThatDidNotDoItsWorkGivesNoFigure(t *testing.T) {
	l, table := newTestLab(t)
	err := l.runCase(gitCase("no such commit", 1e9))
	if err == nil || !strings.Contains(err.Error(), "no such commit") || table.Len() > 0 {
		t.Errorf("got error %v and table %q", err, table)
	}
	if left, _ := os.ReadDir(l.dir); len(left) != 3 { // the two programs, and the source of one
		t.Errorf("the case left files behind: %v", left)
	}
}

func TestOneMissedTargetMissesTheRow(t *testing.T) {
	var r row
	r.judge("3×", false)
	r.judge("1 s", true)
	if r.verdict != missed || r.target != "≤ 3×, ≤ 1 s" {
		t.Errorf("got %+v", r)
	}
}
