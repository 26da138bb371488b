package repo

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/safefile"
)

const (
	shortCommit = 12
	branchRefs  = "refs/heads/"
)

// Head is what a worktree has checked out.
type Head struct {
	Branch   string // during a rebase or a bisection, the branch it began on; "" if detached or outside git
	Commit   string // shortened; "" before the first commit
	Detached bool   // in git, and on no branch
}

// Head reads the checked-out branch and commit.
func (r Repo) Head() Head {
	if !r.InGit() {
		return Head{}
	}
	commit := readText(r.gitDir, "HEAD")
	ref, attached := strings.CutPrefix(commit, "ref: ")
	switch {
	case ref == branchRefs+".invalid": // stands in for a reftable's HEAD
		ref, _ = r.gitLine("symbolic-ref", "--quiet", "HEAD")
		commit, _ = r.gitLine("rev-parse", "--quiet", "--verify", "HEAD")
	case attached:
		commit = r.resolve(ref)
	default:
		ref = ""
	}
	if ref == "" {
		ref = r.interruptedBranch()
	}
	return Head{Branch: strings.TrimPrefix(ref, branchRefs), Commit: shorten(commit), Detached: ref == ""}
}

// interruptedBranch returns the branch that a rebase or a bisection will return to.
func (r Repo) interruptedBranch() string {
	rebased := cmp.Or(readText(r.gitDir, "rebase-merge", "head-name"), readText(r.gitDir, "rebase-apply", "head-name"))
	if strings.HasPrefix(rebased, branchRefs) {
		return rebased
	}
	const fullCommit = 40
	if start := readText(r.gitDir, "BISECT_START"); len(start) < fullCommit || !isCommit(start) {
		return start
	}
	return ""
}

// usesReftable reports whether the refs are in a format that only git reads.
func (r Repo) usesReftable() bool { return exists(r.Common, "reftable", "tables.list") }

// resolve returns what a branch's ref holds, or "".
func (r Repo) resolve(ref string) string {
	if !isRefName(ref) {
		return ""
	}
	if commit := readText(r.Common, ref); commit != "" {
		return commit
	}
	packed, err := safefile.Open(filepath.Join(r.Common, "packed-refs"))
	if err != nil {
		return ""
	}
	defer func() { _ = packed.Close() }()
	sorted := false
	for lines := bufio.NewScanner(packed); lines.Scan(); {
		switch commit, name, _ := strings.Cut(lines.Text(), " "); {
		case commit == "#":
			sorted = strings.Contains(name, " sorted")
		case name == ref:
			return commit
		case sorted && name > ref: // spares reading the remotes and tags, which can be megabytes
			return ""
		}
	}
	return ""
}

func shorten(commit string) string {
	if !isCommit(commit) {
		return ""
	}
	return commit[:min(len(commit), shortCommit)]
}

// isCommit also keeps a value from a file from becoming an option of git's.
func isCommit(s string) bool {
	return len(s) >= 4 && strings.Trim(s, "0123456789abcdefABCDEF") == ""
}

// HeadAt returns those parts of Head that have not changed since t.
func (r Repo) HeadAt(t time.Time) Head {
	unchanged := func(elem ...string) bool {
		info, err := os.Stat(filepath.Join(r.gitDir, filepath.Join(elem...)))
		return err == nil && info.ModTime().Before(t)
	}
	if !r.InGit() || !unchanged("HEAD") || r.usesReftable() && !unchanged("reftable", "tables.list") {
		return Head{}
	}
	head := r.Head()
	if !unchanged("logs", "HEAD") {
		head.Commit = ""
	}
	return head
}

// isRefName keeps a name from a file from leading out of git's folder of refs.
func isRefName(name string) bool { return filepath.IsLocal(name) && !strings.Contains(name, "..") }
