// Package repo says which repository a folder belongs to, what its branches
// are, and keeps our files out of what it publishes. What every hook asks is
// read from git's files; only the rest runs git, and always with a deadline.
//
// A repository's ID is one line of 16 hexadecimal digits in the file takeover-id,
// in git's common folder. A Registry's folder holds:
//
//	ID/repo.json   {"version": 1, "name", "root", "roots", "common", ...}; see record
//	by-path/HASH   the ID of a folder that is outside git, or whose .git we cannot write
package repo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/safefile"
)

const maxGitFile = 256 << 20

// Repo is a git worktree, or a folder outside git.
type Repo struct {
	Root string
	// Common is shared by all worktrees of a repository. Outside git it is Root.
	Common string

	gitDir   string // "" outside git
	dotfiles string // the common folder of a repository at the home folder, if Root is under one
}

// Find returns the worktree that holds dir, else dir itself. A repository at
// the home folder does not count, since it would join unrelated projects.
func Find(dir string) (Repo, error) {
	dir, err := realPath(dir)
	if err != nil {
		return Repo{}, err
	}
	plain := Repo{Root: dir, Common: dir}
	for root := dir; ; root = filepath.Dir(root) {
		if found, ok := at(root); ok {
			if home, _ := os.UserHomeDir(); !safefile.SameFile(root, home) {
				return found, nil
			}
			plain.dotfiles = found.Common
			return plain, nil
		}
		if root == filepath.Dir(root) {
			return plain, nil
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
		gitDir = realOrAsGiven(gitDir)
		return Repo{Root: root, Common: gitDir, gitDir: gitDir}, exists(gitDir, "HEAD")
	}
	target, ok := strings.CutPrefix(readText(gitDir), "gitdir: ")
	if !ok {
		return Repo{}, false
	}
	gitDir = realOrAsGiven(within(root, target))
	common := realOrAsGiven(within(gitDir, readText(gitDir, "commondir")))
	return Repo{Root: root, Common: common, gitDir: gitDir}, true
}

// readText returns a file's text, trimmed, or "" if it cannot be read.
func readText(elem ...string) string {
	data, _ := safefile.ReadLimited(filepath.Join(elem...), maxGitFile)
	return strings.TrimSpace(string(data))
}

// InGit reports whether the folder is a git worktree.
func (r Repo) InGit() bool { return r.gitDir != "" }

// mainRoot returns the main worktree, or the repository's own folder if it is bare.
func (r Repo) mainRoot() string {
	switch {
	case !r.InGit() || r.gitDir == r.Common:
		return r.Root
	case filepath.Base(r.Common) == ".git":
		return filepath.Dir(r.Common)
	}
	return within(r.Common, r.setting("core", "worktree")) // set for a submodule
}

// Worktrees returns the roots of the repository's worktrees that exist, the main one first.
func (r Repo) Worktrees() []string {
	if !r.InGit() {
		return []string{r.Root}
	}
	candidates := []string{r.mainRoot()}
	for _, gitDir := range r.linkedGitDirs() {
		candidates = append(candidates, filepath.Dir(within(gitDir, readText(gitDir, "gitdir"))))
	}
	var roots []string
	for _, root := range append(candidates, r.Root) { // git does not know of a worktree moved by hand
		found, ok := at(realOrAsGiven(root))
		if ok && found.Common == r.Common && !slices.Contains(roots, found.Root) {
			roots = append(roots, found.Root)
		}
	}
	return roots
}

func (r Repo) linkedGitDirs() []string { return subfolders(filepath.Join(r.Common, "worktrees")) }

// setting returns the first plain value of key in a section of the repository's own config file.
func (r Repo) setting(section, key string) string {
	inSection := false
	for line := range strings.Lines(readText(r.Common, "config")) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			inSection = strings.EqualFold(header, section)
		}
		if name, value, ok := strings.Cut(line, "="); ok && inSection && strings.EqualFold(strings.TrimSpace(name), key) {
			return strings.Trim(value, " \t\"")
		}
	}
	return ""
}

// Holds reports whether path, with the links to its folder resolved, is a file
// of the project: under the root, and not one of git's own.
func (r Repo) Holds(path string) bool {
	dir, err := realPath(filepath.Dir(path))
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(r.Root, filepath.Join(dir, filepath.Base(path)))
	return err == nil && filepath.IsLocal(relative) &&
		!slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(relative)), "/"), ".git")
}
