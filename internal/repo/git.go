package repo

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const (
	gitWait = time.Second

	// MaxCommits is how far back Since looks.
	MaxCommits = 100
)

func (r Repo) git(wait time.Duration, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	// A repository's own configuration could name a program as its monitor.
	options := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = r.Root
	cmd.WaitDelay = 50 * time.Millisecond
	out, err := cmd.Output()
	if ctx.Err() != nil && err != nil {
		return "", fmt.Errorf("git %s did not answer within %v", args[0], wait)
	}
	return string(out), err
}

// Tracks reports whether git tracks the file of that name at the root.
func (r Repo) Tracks(name string) (bool, error) {
	if !r.InGit() {
		return false, nil
	}
	out, err := r.git(gitWait, "ls-files", "--", ":(icase,literal)"+name)
	return out != "", err
}

// Dirty returns the files that differ from HEAD or are untracked, relative to the root.
func (r Repo) Dirty(wait time.Duration) ([]string, error) {
	if !r.InGit() {
		return nil, nil
	}
	out, err := r.git(wait, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	var files []string
	for record := range strings.SplitSeq(out, "\x00") {
		if len(record) > len("XY ") {
			files = append(files, record[len("XY "):])
		}
	}
	return files, err
}

// History is what was committed after some commit.
type History struct {
	Commits []string // hash and subject, newest first
	Touched map[string]bool
}

// Since returns up to MaxCommits commits that HEAD has and commit lacks.
func (r Repo) Since(commit string) (History, error) {
	if !isCommit(commit) {
		return History{}, errors.New("not a commit hash")
	}
	out, err := r.git(gitWait, "log", "--no-show-signature", "--no-color", "--no-renames", "--name-only",
		"--max-count="+strconv.Itoa(MaxCommits), "--format=%x00%h %s", commit+"..HEAD", "--")
	history := History{Touched: map[string]bool{}}
	for line := range strings.SplitSeq(out, "\n") {
		if subject, ok := strings.CutPrefix(line, "\x00"); ok {
			history.Commits = append(history.Commits, subject)
		} else if line != "" {
			history.Touched[line] = true
		}
	}
	return history, err
}
