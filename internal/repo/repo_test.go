package repo

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"takeover/internal/testhome"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %s", args, out)
	}
	return strings.TrimSpace(string(out))
}

func find(t testing.TB, dir string) Repo {
	t.Helper()
	r, err := Find(dir)
	must(t, err)
	return r
}

// initAt makes a repository whose first commit is like no other's.
func initAt(t testing.TB, dir string) Repo {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o755))
	git(t, dir, "init", "-q", "-b", "main")
	git(t, dir, "commit", "-q", "--allow-empty", "-m", newID())
	return find(t, dir)
}

func newRepo(t testing.TB) Repo { return initAt(t, filepath.Join(testhome.Set(t), "shop")) }

// needsUnix skips what the git that Windows builds are tested with cannot do, such as store Windows paths.
func needsUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix")
	}
}

func TestFolderUnderARepositoryAtHomeIsOutsideGit(t *testing.T) {
	home := initAt(t, testhome.Set(t)).Root
	client := filepath.Join(home, "client")
	must(t, os.Mkdir(client, 0o755))
	for _, dir := range []string{home, client} {
		if r := find(t, dir); r.InGit() || r.Root != dir || r.Head() != (Head{}) {
			t.Errorf("%s is %+v", dir, r)
		}
	}
	if r := initAt(t, client); !r.InGit() {
		t.Error("a repository under the home folder is not found")
	}
}

func TestStoredSpellingUndoesLetterCaseAndDecomposition(t *testing.T) {
	base := find(t, t.TempDir()).Root
	stored := filepath.Join(base, "Caf\u00e9", "\u30d1-Shop")
	must(t, os.MkdirAll(stored, 0o755))
	if got := storedSpelling(filepath.Join(base, "CAFE\u0301", "\u30cf\u309a-shop")); got != stored {
		t.Errorf("got %+q, want %+q", got, stored)
	}
}

func TestFindGivesOneRootThroughALinkOrInAnotherCase(t *testing.T) {
	r := newRepo(t)
	must(t, os.Mkdir(filepath.Join(r.Root, "sub"), 0o755))
	link := filepath.Join(t.TempDir(), "link")
	if runtime.GOOS == "windows" {
		_ = exec.Command("cmd", "/c", "mklink", "/J", link, r.Root).Run()
	} else {
		must(t, os.Symlink(r.Root, link))
	}
	for _, dir := range []string{filepath.Join(link, "sub"), strings.ToUpper(r.Root)} {
		if !exists(dir) {
			t.Logf("this disk has no %s", dir)
		} else if got := find(t, dir); got != r {
			t.Errorf("%s is %+v, want %+v", dir, got, r)
		}
	}
}

func TestWorktreesAreTheLiveOnes(t *testing.T) {
	needsUnix(t)
	r := newRepo(t)
	for _, name := range []string{"kept", "deleted"} {
		git(t, r.Root, "worktree", "add", "-q", "../"+name)
	}
	must(t, os.RemoveAll(filepath.Join(r.Root, "../deleted")))
	want := []string{r.Root, filepath.Join(r.Root, "../kept")}
	for _, root := range want {
		if got := find(t, root).Worktrees(); !slices.Equal(got, want) {
			t.Errorf("from %s: %q, want %q", root, got, want)
		}
	}
}

func TestTracksCleanInEachIndexFormat(t *testing.T) {
	for _, format := range [][]string{{"--index-version=2"}, {"--skip-worktree", "HANDOFF.md"}, {"--index-version=4"}, {"--split-index"}} {
		r := withFiles(t, newRepo(t), files{"HANDOFF.md": "", "docs/" + ours: ""})
		check := func(when string, wantTracked, wantClean bool) {
			t.Helper()
			git(t, r.Root, append([]string{"update-index"}, format...)...)
			if tracked, clean, err := r.TracksClean(ours); tracked != wantTracked || clean != wantClean || err != nil {
				t.Errorf("%v, %s: tracked %v, clean %v, %v", format, when, tracked, clean, err)
			}
		}
		git(t, r.Root, "add", "HANDOFF.md", "docs")
		check("untracked", false, false)
		git(t, r.Root, "add", "--intent-to-add", ours)
		check("announced", true, false)
		git(t, r.Root, "commit", "-qam", "all")
		check("committed", true, true)
		write(t, filepath.Join(r.Root, ours), "changed since")
		check("changed", true, false)
	}
}

func TestUntrackedNameNeedsNoGit(t *testing.T) {
	r := withFiles(t, newRepo(t), files{"docs/" + ours: ""})
	git(t, r.Root, "add", "docs")
	t.Setenv("PATH", "")
	if tracked, _, err := r.TracksClean(ours); tracked || err != nil {
		t.Errorf("tracked %v, %v", tracked, err)
	}
}

func TestDirtySaysWhenGitWasTooSlow(t *testing.T) {
	if _, err := newRepo(t).Dirty(-time.Second); !errors.Is(err, ErrSlow) {
		t.Errorf("got %v", err)
	}
}

func TestCommitFromAFileIsNeverAnOption(t *testing.T) {
	if _, err := newRepo(t).Since("--output=x"); err == nil {
		t.Error("git was run with it")
	}
}
