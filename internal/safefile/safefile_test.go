package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReplaceKeepsModeAndLinkAndLeavesNoDraft(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symlinks and Unix modes")
	}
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

func TestLockExcludesWhateverThePathAndTemporaryFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	unlock, err := Lock(dir, 0)
	must(t, err)
	t.Setenv("TMP", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	t.Chdir(filepath.Dir(dir))
	if _, err := Lock("new", 0); !errors.Is(err, ErrLocked) {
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

func TestJournalOfANewerFormatIsNotRewritten(t *testing.T) {
	type state struct {
		Version int `json:"v"`
		Turns   int `json:"turns"`
	}
	path := filepath.Join(t.TempDir(), "journal")
	const newer = "\n{\"v\":1,\"turns\":1}\n{\"v\":2,\"turns\":[1]}"
	must(t, os.WriteFile(path, []byte(newer), 0o600))
	if got, err := ReadJournal[state](path); err == nil {
		t.Errorf("read the stale value %+v", got)
	}
	err := WriteJournal(path, state{Version: 1})
	if data, _ := os.ReadFile(path); !errors.Is(err, ErrNewer) || string(data) != newer {
		t.Errorf("writing gave %v and left %q", err, data)
	}
	must(t, WriteJournal(path, state{Version: 3}))
}

func TestUserFileIsWrittenWhileItStaysOpen(t *testing.T) {
	for name, open := range map[string]func(string) (*os.File, error){"by us": Open, "by another program": os.Open} {
		dir := t.TempDir()
		path := filepath.Join(dir, "file")
		must(t, os.WriteFile(path, []byte("old and long"), 0o600))
		reader, err := open(path)
		must(t, err)
		err = ReplaceUserFile(path, strings.NewReader("new"), 0o600, Durable)
		must(t, reader.Close())
		data, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(dir); err != nil || string(data) != "new" || len(files) != 1 {
			t.Errorf("open %s: %v, content %q, files %v", name, err, data, files)
		}
	}
}

func TestReplaceWaitsForAReaderToFinish(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	reader, err := os.Open(path)
	must(t, err)
	time.AfterFunc(20*time.Millisecond, func() { _ = reader.Close() })
	must(t, Replace(path, []byte("new"), 0o600))
	if data, _ := os.ReadFile(path); string(data) != "new" {
		t.Errorf("content %q", data)
	}
}
