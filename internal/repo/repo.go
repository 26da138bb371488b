// Package repo answers questions about a git worktree. What every hook asks is
// read from git's files; only the rest runs git, and always with a deadline.
package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/safefile"
)

const (
	maxGitFile  = 256 << 20
	shortCommit = 12
)

// Repo is a git worktree, or a folder outside git.
type Repo struct {
	Root string
	// Common is shared by all worktrees of a repository. Outside git it is Root.
	Common string

	gitDir string // "" outside git
}

// Find returns the worktree that holds dir, else dir itself.
func Find(dir string) (Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Repo{}, err
	}
	for root := dir; ; root = filepath.Dir(root) {
		if found, ok := at(root); ok {
			return found, nil
		}
		if root == filepath.Dir(root) {
			return Repo{Root: dir, Common: dir}, nil
		}
	}
}

func at(root string) (Repo, bool) {
	gitDir := filepath.Join(root, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return Repo{}, false
	}
	if info.IsDir() {
		_, err := os.Stat(filepath.Join(gitDir, "HEAD"))
		return Repo{Root: root, Common: gitDir, gitDir: gitDir}, err == nil
	}
	target, ok := strings.CutPrefix(readLine(gitDir), "gitdir: ")
	if !ok {
		return Repo{}, false
	}
	gitDir = within(root, target)
	common := within(gitDir, readLine(filepath.Join(gitDir, "commondir")))
	if resolved, err := filepath.EvalSymlinks(common); err == nil {
		common = resolved
	}
	return Repo{Root: root, Common: common, gitDir: gitDir}, true
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func readLine(path string) string {
	data, _ := safefile.ReadLimited(path, maxGitFile)
	return strings.TrimSpace(string(data))
}

// InGit reports whether the folder is a git worktree.
func (r Repo) InGit() bool { return r.gitDir != "" }

// Head is what a worktree has checked out.
type Head struct {
	Branch string // "" if detached or outside git
	Commit string // shortened; "" before the first commit
}

// Head reads the checked-out branch and commit.
func (r Repo) Head() Head {
	if !r.InGit() {
		return Head{}
	}
	content := readLine(filepath.Join(r.gitDir, "HEAD"))
	ref, attached := strings.CutPrefix(content, "ref: ")
	switch {
	case !attached:
		return Head{Commit: shorten(content)}
	case ref == "refs/heads/.invalid": // the refs are in a reftable, which only git reads
		branch, _ := r.git(gitWait, "symbolic-ref", "--quiet", "--short", "HEAD")
		commit, _ := r.git(gitWait, "rev-parse", "--quiet", "--verify", "HEAD")
		return Head{Branch: strings.TrimSpace(branch), Commit: shorten(strings.TrimSpace(commit))}
	}
	return Head{Branch: strings.TrimPrefix(ref, "refs/heads/"), Commit: shorten(r.resolve(ref))}
}

func (r Repo) resolve(ref string) string {
	if commit := readLine(filepath.Join(r.Common, ref)); commit != "" {
		return commit
	}
	before, _, found := strings.Cut(readLine(filepath.Join(r.Common, "packed-refs"))+"\n", " "+ref+"\n")
	if !found {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:]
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

// WasRenamed reports whether the branch now called to was once called from.
func (r Repo) WasRenamed(from, to string) bool {
	reflog := readLine(filepath.Join(r.Common, "logs", "refs", "heads", to))
	return r.InGit() && strings.Contains(reflog, "\tBranch: renamed refs/heads/"+from+" to ")
}

// HeadAt returns those parts of Head that have not changed since t.
func (r Repo) HeadAt(t time.Time) Head {
	unchanged := func(elem ...string) bool {
		info, err := os.Stat(filepath.Join(r.gitDir, filepath.Join(elem...)))
		return err == nil && info.ModTime().Before(t)
	}
	if !r.InGit() || !unchanged("HEAD") {
		return Head{}
	}
	head := r.Head()
	if !unchanged("logs", "HEAD") {
		head.Commit = ""
	}
	return head
}

// Holds reports whether path, with symlinks resolved, is a file of the project:
// under the root, and not one of git's own.
func (r Repo) Holds(path string) bool {
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(r.Root, filepath.Join(dir, filepath.Base(path)))
	return err == nil && filepath.IsLocal(relative) &&
		!slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(relative)), "/"), ".git")
}

// Exclude has git ignore these names at the root of every worktree, in this clone only.
func (r Repo) Exclude(names ...string) error {
	if !r.InGit() {
		return nil
	}
	path := filepath.Join(r.Common, "info", "exclude")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	unlock, err := safefile.Lock(filepath.Dir(path), gitWait)
	if err != nil {
		return err
	}
	defer unlock()
	data, err := safefile.ReadLimited(path, maxGitFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	content := string(data)
	for _, name := range names {
		if slices.Contains(strings.Fields(content), "/"+name) {
			continue
		}
		if content != "" && !strings.HasSuffix(content, "\n") {
			content += "\n"
		}
		content += "/" + name + "\n"
	}
	if len(content) == len(data) {
		return nil
	}
	return safefile.Replace(path, []byte(content), 0o644)
}
