package workspace

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"takeover/internal/agent/claude/claudetest"
	"takeover/internal/conversation"
	"takeover/internal/repo"
	"takeover/internal/session"
	"takeover/internal/testhome"
)

// Later releases must open these samples of the state folder, whole.

// sampleDay is just after the samples were written.
var sampleDay = time.Date(2027, 1, 2, 19, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func open(t *testing.T, dir string) *Workspace {
	t.Helper()
	home, err := OpenHome(func(string) string { return "" }, sampleDay)
	must(t, err)
	w, err := home.Open(dir)
	must(t, err)
	return w
}

func listed(t *testing.T, w *Workspace) string {
	t.Helper()
	listing, err := w.Entries(true)
	if must(t, err); listing.Problems != nil {
		t.Error(listing.Problems)
	}
	var rows []string
	for _, row := range listing.Rows {
		rows = append(rows, string(row.State)+" "+row.Title)
	}
	return strings.Join(rows, "; ")
}

func started(t *testing.T, w *Workspace) string {
	t.Helper()
	got := w.Start(Arrival{Source: session.Startup})
	if got.Failures != nil || got.Unmarked != nil {
		t.Error(got.Failures, got.Unmarked)
	}
	return got.Context
}

// version1 lays out that sample for a new folder, and returns the folder and the state's.
func version1(t *testing.T) (root, state string) {
	state = filepath.Join(testhome.Set(t), "state")
	found, err := repo.Find(t.TempDir())
	must(t, err)
	sum := sha256.Sum256([]byte(found.Root))
	key := fmt.Sprintf("shop-%x", sum[:6])
	for sample, dir := range map[string]string{"sessions": "sessions", "worktree": "worktrees/" + key, "archive": "archive/" + key} {
		must(t, os.MkdirAll(filepath.Join(state, dir), 0o700))
		files, _ := filepath.Glob(filepath.Join("testdata", "state-1", sample, "*"))
		for _, file := range files {
			data, err := os.ReadFile(file)
			must(t, err)
			root := found.Root
			if filepath.Ext(file) == ".jsonl" {
				root = strings.ReplaceAll(root, `\`, `\\`)
			}
			must(t, os.WriteFile(filepath.Join(state, dir, filepath.Base(file)), []byte(strings.ReplaceAll(string(data), "ROOT", root)), 0o600))
		}
	}
	return found.Root, state
}

func changeAll(t *testing.T, pattern string, change func(path string) error) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatal("nothing matches", pattern)
	}
	for _, path := range paths {
		must(t, change(path))
	}
}

func TestVersion1Opens(t *testing.T) {
	root, state := version1(t)
	w := open(t, root)
	expect(t, listed(t, w), "unread Captured; unread Written, then edited; archived Written")
	expect(t, started(t, w), "Written, then edited", "edited upload.go")
	if stopped, _ := w.Sessions.Load("stopped"); stopped.Failure() != session.RateLimit || stopped.Place().Client.PID != 4242 {
		t.Errorf("the session is %+v", stopped)
	}
	for _, name := range []string{oldArchives, oldWorktrees, "unreadable"} {
		if exists(filepath.Join(state, name)) {
			t.Errorf("%s is left", name)
		}
	}
}

func TestVersion1OpensWithADamagedLedger(t *testing.T) {
	root, state := version1(t)
	changeAll(t, filepath.Join(state, "worktrees", "*", oldLedger), func(path string) error { return os.WriteFile(path, []byte("junk"), 0o600) })
	expect(t, started(t, open(t, root)), "Written, then edited", "edited upload.go")
}

func TestVersion1ArchiveIsShownWhenTheFileHasGone(t *testing.T) {
	root, state := version1(t)
	must(t, os.RemoveAll(filepath.Join(state, oldWorktrees)))
	items, _, err := open(t, root).Waiting("")
	if must(t, err); len(items) != 1 || items[0].Title() != "Written, then edited" {
		t.Errorf("got %+v", items)
	}
}

func TestVersion1WorkOfADeletedRepositoryIsNotGivenToItsSuccessor(t *testing.T) {
	root, state := version1(t)
	changeAll(t, filepath.Join(state, oldArchives, "*", "*.md"), func(path string) error {
		data, err := os.ReadFile(path)
		must(t, err)
		return os.WriteFile(path, []byte(strings.Replace(string(data), "---\n", "---\ncommit: 0123456789ab\n", 1)), 0o600)
	})
	must(t, os.Remove(root))
	open(t, t.TempDir()) // which migrates
	must(t, os.Mkdir(root, 0o700))
	w := open(t, root)
	if got := started(t, w); got != "" {
		t.Errorf("another project was given:\n%s", got)
	}
	if kept, _ := filepath.Glob(filepath.Join(state, "repos", "*", "archive", "*.md")); len(kept) == 0 {
		t.Error("the old work has gone")
	}
}

func TestEntryForgottenInVersion1DoesNotReturnFromItsLog(t *testing.T) {
	for _, forgotten := range []bool{false, true} {
		root, state := version1(t)
		if forgotten {
			changeAll(t, filepath.Join(state, "archive", "*", "*.md"), os.Remove)
		}
		if got := open(t, root).records().Knows("stopped"); got != forgotten {
			t.Errorf("forgotten is %v, and the log is barred: %v", forgotten, got)
		}
	}
}

// version2 lays out that sample for a new repository, which has moved from where it was written.
func version2(t *testing.T) (root, dir string) {
	const id = "e6e1e20fa28505d8"
	state, root := filepath.Join(testhome.Set(t), "state"), t.TempDir()
	must(t, os.CopyFS(state, os.DirFS(filepath.Join("testdata", "state-2"))))
	must(t, exec.Command("git", "init", "-qb", "main", root).Run())
	must(t, os.WriteFile(filepath.Join(root, ".git", "takeover-id"), []byte(id), 0o600))
	return root, filepath.Join(state, "repos", id)
}

func TestVersion2Opens(t *testing.T) {
	root, _ := version2(t)
	w := open(t, root)
	expect(t, listed(t, w), "unread Retry the upload on a timeout; unread Coupon rounding; finished Add an invoice export")
	page, err := w.Thread(w.threads().Branches()["invoices"][0].Thread)
	must(t, err)
	expect(t, page.Notes, "Never touch the vendor folder")
	expect(t, started(t, w), "Round half-even", "Finish the latest request")
	if times := w.offTimes(); len(times) != 1 || times[0].From.IsZero() || w.CheckOn() != nil {
		t.Errorf("it was off for %v", times)
	}
	if state := w.sessionHere("69da5a96-70c7-4661-a91c-56d2ec9372dc"); !state.Closed() || state.FirstBranch() != "invoices" || state.Turn().Replied.IsZero() {
		t.Errorf("the session is %+v", state)
	}
}

func TestLostBoardIsRebuilt(t *testing.T) {
	root, dir := version2(t)
	must(t, os.Remove(filepath.Join(dir, boardName)))
	expect(t, started(t, open(t, root)), "Round half-even", "Finish the latest request")
}

func TestOffFileThatCannotBeReadMeansOff(t *testing.T) {
	for _, content := range []string{"junk", `{"v":99,"mode":"other"}`} {
		root, dir := version2(t)
		must(t, os.WriteFile(filepath.Join(dir, offName), []byte(content), 0o600))
		if open(t, root).CheckOn() == nil {
			t.Errorf("takeover is on with %s", content)
		}
	}
}

func TestNotesDrawOnTheLogsOfVersion1(t *testing.T) {
	root, _ := version1(t)
	w, log := open(t, root), filepath.Join(t.TempDir(), "stopped.jsonl")
	must(t, os.WriteFile(log, (&claudetest.Log{}).User("Add an export. Never touch the vendor folder.").Bytes(), 0o600))
	place := w.sessionHere("stopped").Place()
	place.Log = log
	must(t, w.Sessions.Note("stopped", session.Event{Kind: session.Unlisted, Place: &place}))
	page, err := w.Thread("0d49aadb")
	must(t, err)
	expect(t, page.Notes, "Never touch the vendor folder")
}

func TestErasedLogsAreNotReadByTheNextRepositoryAtThatPath(t *testing.T) {
	root, _ := version2(t)
	w := open(t, root)
	must(t, w.register())
	must(t, w.TurnOff(true))
	must(t, os.RemoveAll(filepath.Join(root, ".git")))
	must(t, exec.Command("git", "init", "-q", root).Run())
	next := open(t, root)
	must(t, next.register())
	for since, want := range map[time.Duration]bool{-time.Hour: false, time.Hour: true} {
		if got := next.owns(conversation.Header{ID: "log", Folder: next.Root, Started: time.Now().Add(since)}); got != want {
			t.Errorf("a log of %v from now is its own: %v", since, got)
		}
	}
}
