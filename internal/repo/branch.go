package repo

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// IsShared reports whether a branch carries everyone's work, not one feature.
func (r Repo) IsShared(branch string) bool {
	switch branch {
	case "main", "master", "develop", "dev", "trunk", "staging", "production":
		return true
	}
	return strings.HasPrefix(branch, "release/") || r.InGit() && branch != "" && slices.Contains(r.remoteDefaults(), branch)
}

func (r Repo) remoteDefaults() []string {
	var targets, branches []string
	if r.usesReftable() {
		out, _ := r.gitLine("for-each-ref", "--format=%(symref)", "refs/remotes/*/HEAD")
		targets = strings.Fields(out)
	}
	for _, remote := range subfolders(filepath.Join(r.Common, "refs", "remotes")) {
		targets = append(targets, strings.TrimPrefix(readText(remote, "HEAD"), "ref: "))
	}
	for _, target := range targets {
		if _, branch, ok := strings.Cut(strings.TrimPrefix(target, "refs/remotes/"), "/"); ok {
			branches = append(branches, branch)
		}
	}
	return branches
}

// BranchInfo is what git knows of a branch's name.
type BranchInfo struct {
	// Exists is also true if git did not answer, so that nothing is closed on a guess.
	Exists bool
	// Born is when this branch was made, under this name or a former one, cut to
	// the second. Older work under the name was another branch's. It is zero if
	// the reflog does not say, or if the branch came from a remote and so is older.
	Born time.Time
}

// Branch looks up a local branch. One that is checked out exists before its first commit.
func (r Repo) Branch(name string) BranchInfo {
	if !r.InGit() || name == "" || !r.hasBranch(name) {
		return BranchInfo{}
	}
	info := BranchInfo{Exists: true}
	if log := r.reflog(name); len(log) > 0 {
		source, created := cutPrefixFold(log[0].message, "branch: Created from ")
		if created && !strings.HasSuffix(source, "/"+name) || log[0].isCopy() {
			info.Born = log[0].time
		}
	}
	return info
}

func (r Repo) hasBranch(name string) bool {
	ref := branchRefs + name
	if r.usesReftable() {
		_, err := r.gitLine("show-ref", "--quiet", "--verify", ref)
		return !isRefusal(err) || r.Head().Branch == name
	}
	return r.resolve(ref) != "" || slices.ContainsFunc(append(r.linkedGitDirs(), r.Common), func(gitDir string) bool {
		return readText(gitDir, "HEAD") == "ref: "+ref
	})
}

// FormerNames returns what a branch was called before, latest first.
func (r Repo) FormerNames(branch string) []string {
	var names []string
	for _, change := range slices.Backward(r.reflog(branch)) {
		rest, renamed := cutPrefixFold(change.message, "Branch: renamed "+branchRefs)
		if name, _, _ := strings.Cut(rest, " "); renamed && name != branch && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// refChange is one line of a reflog.
type refChange struct {
	time    time.Time
	message string
}

func (c refChange) isCopy() bool { return strings.HasPrefix(c.message, "Branch: copied ") }

// reflog returns a branch's own changes, oldest first.
func (r Repo) reflog(branch string) []refChange {
	if !r.InGit() || !isRefName(branch) {
		return nil
	}
	var lines []string
	if r.usesReftable() {
		out, _ := r.gitLine("log", "--walk-reflogs", "--no-show-signature", "--date=raw", "--format=%gd%x09%gs", branchRefs+branch, "--")
		lines = strings.Split(strings.ReplaceAll(out, "@{", " "), "\n")
		slices.Reverse(lines)
	} else {
		lines = strings.Split(readText(r.Common, "logs", branchRefs, branch), "\n")
	}
	return parseReflog(lines)
}

// parseReflog reads lines of the form "... SECONDS ZONE<tab>MESSAGE".
func parseReflog(lines []string) []refChange {
	var log []refChange
	for _, line := range lines {
		stamp, message, _ := strings.Cut(line, "\t")
		fields := strings.Fields(stamp)
		if len(fields) < 2 {
			continue
		}
		seconds, err := strconv.ParseInt(fields[len(fields)-2], 10, 64)
		if err != nil {
			continue
		}
		change := refChange{time.Unix(seconds, 0), message}
		if change.isCopy() { // what came before is the original's
			log = nil
		}
		log = append(log, change)
	}
	return log
}

// cutPrefixFold allows for git's libraries, which capitalise its messages differently.
func cutPrefixFold(s, prefix string) (string, bool) {
	if len(s) < len(prefix) || !strings.EqualFold(s[:len(prefix)], prefix) {
		return "", false
	}
	return s[len(prefix):], true
}
