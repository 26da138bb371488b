package repo

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func inEachRefFormat(t *testing.T, test func(*testing.T, Repo)) {
	t.Run("files", func(t *testing.T) { test(t, newRepo(t)) })
	t.Run("reftable", func(t *testing.T) {
		r := newRepo(t)
		root := r.Root + "-reftable"
		if exec.Command("git", "init", "-q", "-b", "main", "--ref-format=reftable", root).Run() != nil {
			t.Skip("needs git 2.45")
		}
		git(t, root, "commit", "-q", "--allow-empty", "-m", "first")
		test(t, find(t, root))
	})
}

func TestHeadAgreesWithGit(t *testing.T) {
	needsUnix(t)
	inEachRefFormat(t, func(t *testing.T, r Repo) {
		second := filepath.Join(t.TempDir(), "second")
		git(t, r.Root, "worktree", "add", "-q", "-b", "fix/パーサ", second)
		git(t, r.Root, "tag", "-am", "tag", "v1")
		for _, step := range [][]string{{"status"}, {"pack-refs", "--all"}, {"commit", "--allow-empty", "-m", "next"}, {"checkout", "--detach"}} {
			for _, dir := range []string{r.Root, second} {
				git(t, dir, step...)
				want := Head{git(t, dir, "branch", "--show-current"), git(t, dir, "rev-parse", "--short=12", "HEAD"), step[0] == "checkout"}
				if found := find(t, dir); found.Head() != want || found.Common != r.Common {
					t.Errorf("after git %v, %+v has %+v, want %+v", step, found, found.Head(), want)
				}
			}
		}
	})
}

func TestRebaseAndBisectionStayOnTheirBranch(t *testing.T) {
	inEachRefFormat(t, func(t *testing.T, r Repo) {
		commit := func(text string) {
			write(t, filepath.Join(r.Root, "file"), text)
			git(t, r.Root, "add", "file")
			git(t, r.Root, "commit", "-qm", text)
		}
		git(t, r.Root, "branch", "topic")
		commit("theirs")
		git(t, r.Root, "checkout", "-q", "topic")
		for _, text := range []string{"a", "bb", "ccc"} {
			commit(text)
		}
		for _, branch := range []string{"topic", ""} {
			for start, end := range map[string]string{
				"rebase --merge main": "rebase --abort", "rebase --apply main": "rebase --abort", "bisect start HEAD HEAD~3": "bisect reset",
			} {
				_ = exec.Command("git", append([]string{"-C", r.Root}, strings.Fields(start)...)...).Run() // stops at the conflict
				if head := r.Head(); head.Branch != branch || head.Detached != (branch == "") || git(t, r.Root, "branch", "--show-current") != "" {
					t.Errorf("git %s on %q: %+v", start, branch, head)
				}
				git(t, r.Root, strings.Fields(end)...)
			}
			git(t, r.Root, "checkout", "-q", "--detach")
		}
	})
}

func TestSharedBranchesIncludeTheRemotesDefault(t *testing.T) {
	inEachRefFormat(t, func(t *testing.T, r Repo) {
		git(t, r.Root, "update-ref", "refs/remotes/upstream/team/next", "HEAD")
		git(t, r.Root, "symbolic-ref", "refs/remotes/upstream/HEAD", "refs/remotes/upstream/team/next")
		for branch, want := range map[string]bool{"main": true, "release/1.2": true, "team/next": true, "next": false, "releases": false, "": false} {
			if r.IsShared(branch) != want {
				t.Errorf("IsShared(%q) is not %v", branch, want)
			}
		}
	})
}

func TestBranchIsBornOnceAndKeepsItsFormerNames(t *testing.T) {
	inEachRefFormat(t, func(t *testing.T, r Repo) {
		now := time.Now().Truncate(time.Second)
		day := func(n int) time.Time { return now.AddDate(0, 0, n-30) }
		for n, step := range []struct {
			command, branch string
			exists          bool
			born            int // the step that made it, counted from 1
			former          []string
		}{
			{"branch fix/a", "fix/a", true, 1, nil},
			{"status", "fix", false, 0, nil},
			{"branch -m fix/a b", "fix/a", false, 0, nil},
			{"branch -m b c", "c", true, 1, []string{"b", "fix/a"}},
			{"branch -m c b", "b", true, 1, []string{"c", "fix/a"}},
			{"pack-refs --all", "b", true, 1, []string{"c", "fix/a"}},
			{"branch -c b copy", "copy", true, 7, nil},
			{"branch -D b", "b", false, 0, nil},
			{"checkout -b b", "b", true, 9, nil},
			{"commit --allow-empty -m more", "b", true, 9, nil},
			{"reflog delete b@{1}", "b", true, 0, nil},
			{"update-ref refs/remotes/origin/theirs HEAD", "theirs", false, 0, nil},
			{"branch theirs origin/theirs", "theirs", true, 0, nil},
			{"checkout --orphan unborn", "unborn", true, 0, nil},
			{"commit --allow-empty -m root", "unborn", true, 0, nil},
			{"status", "../../HEAD", false, 0, nil},
		} {
			t.Setenv("GIT_COMMITTER_DATE", day(n+1).Format(time.RFC3339))
			git(t, r.Root, strings.Fields(step.command)...)
			var born time.Time
			if step.born > 0 {
				born = day(step.born)
			}
			got, former := r.Branch(step.branch), r.FormerNames(step.branch)
			if got.Exists != step.exists || !got.Born.Equal(born) || !slices.Equal(former, step.former) {
				t.Errorf("after git %s, %s is %+v, once %q; want %+v", step.command, step.branch, got, former, step)
			}
		}
	})
}

func FuzzReflogGivesAtMostAChangeALine(f *testing.F) {
	f.Add("0000 1111 A B <a@example.com> 1700000000 +0900\tbranch: Created from HEAD\n\t\nb 1 +0}\tBranch: copied x")
	f.Fuzz(func(t *testing.T, log string) {
		if lines := strings.Split(log, "\n"); len(parseReflog(lines)) > len(lines) {
			t.Error("changes were invented")
		}
	})
}
