package repo

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"takeover/internal/testhome"
)

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %s", args, out)
	}
	return strings.TrimSpace(string(out))
}

func newRepo(t *testing.T) Repo {
	testhome.Set(t)
	dir := t.TempDir()
	git(t, dir, "init", "-q", "-b", "fix/パーサ")
	git(t, dir, "commit", "-q", "--allow-empty", "-m", "first")
	r, err := Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestHeadAgreesWithGit(t *testing.T) {
	r := newRepo(t)
	second := filepath.Join(t.TempDir(), "second")
	git(t, r.Root, "worktree", "add", "-q", "-b", "topic", second)
	for _, step := range [][]string{{"status"}, {"pack-refs", "--all"}, {"commit", "--allow-empty", "-m", "next"}, {"checkout", "--detach"}} {
		for _, dir := range []string{r.Root, second} {
			git(t, dir, step...)
			want := Head{git(t, dir, "branch", "--show-current"), git(t, dir, "rev-parse", "--short=12", "HEAD"), step[0] == "checkout"}
			if found, _ := Find(dir); found.Head() != want || found.Common != r.Common {
				t.Errorf("after git %v, %+v has %+v, want %+v", step, found, found.Head(), want)
			}
		}
	}
}

func TestExcludeKeepsWhatIsThereAndAddsOnce(t *testing.T) {
	r := newRepo(t)
	path := filepath.Join(r.Common, "info", "exclude")
	for _, name := range []string{path, filepath.Join(r.Root, "ours"), filepath.Join(r.Root, "a b 日本")} {
		if err := os.WriteFile(name, []byte("mine"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for range 2 {
		if err := r.Exclude("ours"); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := os.ReadFile(path)
	if dirty, err := r.Dirty(10 * gitWait); string(data) != "mine\n/ours\n" || err != nil || !slices.Equal(dirty, []string{"a b 日本"}) {
		t.Errorf("exclude is %q; dirty is %q, %v", data, dirty, err)
	}
}

func TestCommitFromAFileIsNeverAnOption(t *testing.T) {
	r := newRepo(t)
	if _, err := r.Since("--output=x"); err == nil {
		t.Error("git was run with it")
	}
}
