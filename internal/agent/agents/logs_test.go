package agents

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"takeover/internal/conversation"
	ct "takeover/internal/conversation/conversationtest"
)

func TestForLogKnowsEachAgent(t *testing.T) {
	for _, want := range All() {
		if got, err := ForLog(filepath.Join("..", want.Name, "testdata", "interactive.jsonl")); err != nil || got.Name != want.Name {
			t.Errorf("got %q, %v; want %q", got.Name, err, want.Name)
		}
	}
}

func TestForLogSaysWhyNot(t *testing.T) {
	for path, want := range map[string]error{
		t.TempDir():                         conversation.ErrNotTranscript,
		filepath.Join(t.TempDir(), "gone"):  fs.ErrNotExist,
		ct.Save(t, "# Notes\n"):             conversation.ErrNotTranscript,
		ct.Save(t, `{"name":"package"}`):    conversation.ErrNotTranscript,
		ct.Save(t, `{"message":{"say":1}}`): conversation.ErrUnknownFormat,
	} {
		if _, err := ForLog(path); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func FuzzReadersKeepEventsInOrder(f *testing.F) {
	for _, a := range All() {
		log, err := os.ReadFile(filepath.Join("..", a.Name, "testdata", "interactive.jsonl"))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(log))
	}
	f.Fuzz(func(t *testing.T, log string) {
		path := ct.Save(t, log)
		for _, a := range All() {
			record, err := conversation.Read(a.Logs, path)
			for i := 1; err == nil && i < len(record.Events); i++ {
				if record.Events[i].Seq <= record.Events[i-1].Seq {
					t.Fatalf("%s: event %d is out of order", a.Name, i)
				}
			}
		}
	})
}
