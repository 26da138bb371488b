package transcript_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/digest"
	"takeover/internal/transcript"
)

func generated(t testing.TB, size int64, seed uint64) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "generated.jsonl")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := claudetest.Write(file, size, seed); err != nil {
		t.Fatal(err)
	}
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
	return path
}

func BenchmarkCapture(b *testing.B) {
	for name, size := range map[string]int64{"1MB": 1 << 20, "100MB": 100 << 20} {
		b.Run(name, func(b *testing.B) {
			path := generated(b, size, 1)
			b.SetBytes(size)
			for b.Loop() {
				facts, err := transcript.Read(path)
				if err != nil {
					b.Fatal(err)
				}
				digest.Entry(facts, digest.Options{Budget: 8700})
			}
		})
	}
}

func BenchmarkUpdateWithNothingNew(b *testing.B) {
	path := generated(b, 100<<20, 1)
	_, checkpoint, err := transcript.Update(path, nil, time.Time{})
	for b.Loop() && err == nil {
		_, _, err = transcript.Update(path, checkpoint, time.Time{})
	}
	if err != nil {
		b.Fatal(err)
	}
}

func BenchmarkReadTail(b *testing.B) {
	path := generated(b, 10<<20, 1)
	for b.Loop() {
		if _, err := transcript.ReadTail(path); err != nil {
			b.Fatal(err)
		}
	}
}
