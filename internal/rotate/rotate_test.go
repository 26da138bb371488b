package rotate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

func readAll(t *testing.T, r *Reader) (lines []string) {
	t.Helper()
	if err := r.Read(func(line []byte) { lines = append(lines, string(line)) }); err != nil {
		t.Fatal(err)
	}
	return lines
}

func appendAll(t *testing.T, log Log, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if err := log.Append([]byte(line)); err != nil {
			t.Error(err)
		}
	}
}

func TestConcurrentWritersLoseNoLine(t *testing.T) {
	const writers, each = 8, 150
	log := Log{Path: filepath.Join(t.TempDir(), "new", "log"), MaxBytes: 600, Generations: 30}
	var group sync.WaitGroup
	var want []string
	for w := range writers {
		var lines []string
		for i := range each {
			lines = append(lines, fmt.Sprintf("%d-%d", w, i))
		}
		want = append(want, lines...)
		group.Go(func() { appendAll(t, log, lines...) })
	}
	group.Wait()
	got := readAll(t, log.Reader())
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("read %d lines, want the %d written", len(got), len(want))
	}
	if _, err := os.Stat(log.Path + ".3"); err != nil {
		t.Errorf("the log did not rotate: %v", err)
	}
}

func TestOnlyTheOldestGenerationIsDropped(t *testing.T) {
	log := Log{Path: filepath.Join(t.TempDir(), "log"), MaxBytes: 1, Generations: 2}
	appendAll(t, log, "a", "b", "c", "d", "e")
	if got := readAll(t, log.Reader()); !slices.Equal(got, []string{"c", "d", "e"}) {
		t.Errorf("lines = %q", got)
	}
}

func TestReaderSeesEachLineOnce(t *testing.T) {
	log := Log{Path: filepath.Join(t.TempDir(), "log"), MaxBytes: 4, Generations: 5}
	reader := log.Reader()
	expect := func(want ...string) {
		t.Helper()
		if got := readAll(t, reader); !slices.Equal(got, want) {
			t.Errorf("lines = %q, want %q", got, want)
		}
	}
	overwrite := func(content string) {
		t.Helper()
		if err := os.WriteFile(log.Path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect()
	appendAll(t, log, "a")
	expect("a")
	appendAll(t, log, "b", "c", "d", "e", "f")
	expect("b", "c", "d", "e", "f")
	expect()
	overwrite("g\nh") // truncated, and a line half written
	expect("g")
	overwrite("g\nhalf\n")
	expect("half")
}
