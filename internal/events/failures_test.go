package events

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"takeover/internal/testhome"
)

func TestFailureIsCleanedAndShownOnce(t *testing.T) {
	testhome.Set(t)
	failure := NewFailure("Stop", errors.New("cannot reach\n\x1b[2Jhttps://app:Xk29fjq8Lm@db"))
	for _, want := range []int{1, 0} {
		if err := LogFailure(failure); err != nil {
			t.Fatal(err)
		}
		if got := TakeUnshownFailures(); len(got) != want {
			t.Errorf("%d failures are unshown, want %d", len(got), want)
		}
	}
	if got, err := RecentFailures(); err != nil || len(got) != 1 || got[0].Message != "cannot reach https://app:[REDACTED:password]@db" {
		t.Errorf("the log has %+v, %v", got, err)
	}
}

// Later releases must open this sample.
func TestStoredFailures(t *testing.T) {
	dir := filepath.Join(testhome.Set(t), "state", "failures")
	sample, _ := os.ReadFile("testdata/failures-1.jsonl")
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, failuresName), sample, 0o600)); err != nil {
		t.Fatal(err)
	}
	if got, err := RecentFailures(); err != nil || len(got) != 1 || got[0].Where != "Stop" || got[0].Message != "the disk is full" {
		t.Errorf("the log has %+v, %v", got, err)
	}
}
