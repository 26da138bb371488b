package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReplaceKeepsModeAndLinkAndLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	target, link, victim := filepath.Join(dir, "target"), filepath.Join(dir, "link"), filepath.Join(t.TempDir(), "victim")
	must(t, os.WriteFile(target, []byte("old"), 0o600))
	must(t, os.Chmod(target, 0o664))
	must(t, os.Symlink("target", link))
	must(t, os.Symlink(victim, filepath.Join(dir, DraftName("target"))))

	must(t, Replace(link, []byte("new"), 0o600))

	data, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	to, _ := os.Readlink(link)
	files, _ := os.ReadDir(dir)
	if _, err := os.Stat(victim); string(data) != "new" || info.Mode() != 0o664 || to != "target" || len(files) != 2 || err == nil {
		t.Errorf("content %q, mode %v, link to %q, files %v, victim %v", data, info.Mode(), to, files, err)
	}
}

func TestLockExcludes(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	unlock, err := Lock(dir, 0)
	must(t, err)
	if _, err := Lock(dir, 0); !errors.Is(err, ErrLocked) {
		t.Errorf("a second lock gave %v", err)
	}
	unlock()
	unlock, err = Lock(dir, 0)
	must(t, err)
	unlock()
}

func TestJournalSurvivesATornLineAndStaysSmall(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	expect := func(want string) {
		t.Helper()
		if got, err := ReadJournal[string](path); got != want || err != nil {
			t.Fatalf("read %q, %v; want %q", got, err, want)
		}
	}
	must(t, os.WriteFile(path, []byte("\n\"whole\"\n\"to"), 0o600))
	expect("whole")
	for i := range 100 {
		value := strings.Repeat("x", 500+i)
		must(t, WriteJournal(path, value))
		expect(value)
	}
	if info, _ := os.Stat(path); info.Size() > 2*journalRestart {
		t.Errorf("the journal has grown to %d bytes", info.Size())
	}
}
