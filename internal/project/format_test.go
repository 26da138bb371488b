package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"takeover/internal/session"
	"takeover/internal/testhome"
)

// Later releases must open this sample of the state folder, whole.
func TestStoredFormat(t *testing.T) {
	testhome.Set(t)
	p, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	sessions, _ := session.Dir()
	worktree, _ := p.stateDir()
	archive, _ := p.archiveDir()
	for sample, dir := range map[string]string{"sessions": sessions, "worktree": worktree, "archive": archive} {
		files, _ := filepath.Glob(filepath.Join("testdata", "state-1", sample, "*"))
		for _, file := range files {
			data, _ := os.ReadFile(file)
			_ = os.MkdirAll(dir, 0o700)
			if err := os.WriteFile(filepath.Join(dir, filepath.Base(file)), []byte(strings.ReplaceAll(string(data), "ROOT", filepath.ToSlash(p.Root))), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}

	listing, err := p.List(true)
	var titles []string
	for _, item := range listing.Items {
		titles = append(titles, item.Title())
	}
	if got := strings.Join(titles, "; "); err != nil || listing.Problems != nil || got != "Captured; Written, then edited; Written" {
		t.Errorf("the entries are %q, with %v, %q", got, err, listing.Problems)
	}
	now := time.Date(2027, 1, 2, 11, 0, 0, 0, time.UTC)
	got := p.Begin(Arrival{Session: &session.Record{ID: "new"}, Source: session.Startup, Now: now})
	if !strings.Contains(got.Context, "Written, then edited") || !strings.Contains(got.Context, "edited upload.go") || got.Failures != nil {
		t.Errorf("a start gets %+v", got)
	}
	if record, err := session.Load("stopped"); err != nil || record.Failure != session.RateLimit || record.Process != (session.Process{PID: 4242, Start: 99}) {
		t.Errorf("the record is %+v, %v", record, err)
	}
}

// A change of name would orphan every archive.
func TestFolderNamesAreStable(t *testing.T) {
	if got := keyOf(filepath.FromSlash("/srv/my.app/.git")); filepath.Separator == '/' && got != "my_app-a83752843a2a" {
		t.Errorf("the name is %s", got)
	}
}
