// Package conversationtest helps to test a reader of logs. It stores nothing.
package conversationtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/conversation"
)

// Write saves a file, in any folders that it needs, and returns its path.
func Write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Save saves a log in a scratch folder, and returns its path.
func Save(t testing.TB, log string) string {
	t.Helper()
	return Write(t, filepath.Join(t.TempDir(), "log.jsonl"), log)
}

// Read returns the record of the log at path.
func Read(t testing.TB, f conversation.Format, path string) *conversation.Record {
	t.Helper()
	record, err := conversation.Read(f, path)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

// Told words each event of those kinds or, given none, of all.
func Told(record *conversation.Record, kinds ...conversation.Kind) []string {
	var told []string
	for _, e := range record.Events {
		if len(kinds) > 0 && !slices.Contains(kinds, e.Kind) {
			continue
		}
		parts := []string{string(e.Kind), string(e.Via), string(e.Outcome), string(e.Change), string(e.Ending), e.Name, e.Question, e.Text, e.Path, e.Output}
		for _, task := range e.Tasks {
			parts = append(parts, fmt.Sprintf("[%s %s]", task.Status, task.Subject))
		}
		if e.Rewound {
			parts = append(parts, "rewound")
		}
		told = append(told, strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " "))
	}
	return told
}

// Expect fails the test unless got is want.
func Expect(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

// AddsUp checks that updating a record as a log grows by step bytes gives what one reading does.
func AddsUp(t testing.TB, f conversation.Format, log string, step int) {
	t.Helper()
	store, path := conversation.Store{Dir: t.TempDir()}, Save(t, "")
	for size := 0; size < len(log)+step; size += step {
		Write(t, path, log[:min(size, len(log))])
		if _, err := store.Update(f, "id", path, time.Time{}); err != nil {
			t.Fatal(err)
		}
	}
	got, err := store.Load("id")
	if err != nil {
		t.Fatal(err)
	}
	want := Read(t, f, path)
	if got.ID, got.Revision = want.ID, ""; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}
