package repo

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	gitWait = time.Second

	// MaxCommits is how far back Since looks.
	MaxCommits = 100
)

// ErrSlow means that git was stopped at its deadline.
var ErrSlow = errors.New("did not answer in time")

func (r Repo) git(wait time.Duration, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	// A repository's own configuration could name a program as its monitor.
	options := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = r.Root
	// In a git hook or alias these name another repository than the one at Root.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_COMMON_DIR" || name == "GIT_INDEX_FILE"
	})
	cmd.WaitDelay = 50 * time.Millisecond
	out, err := cmd.Output()
	if ctx.Err() != nil && err != nil {
		return "", fmt.Errorf("git %s %w (%v)", args[0], ErrSlow, wait)
	}
	return string(out), err
}

// gitLine runs git for a short answer.
func (r Repo) gitLine(args ...string) (string, error) {
	out, err := r.git(gitWait, args...)
	return strings.TrimSpace(out), err
}

// isRefusal reports whether git ran, and answered no.
func isRefusal(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// Dirty returns the files that differ from HEAD or are untracked, relative to the root.
// If git needs longer than wait, the error is ErrSlow and the files are unknown.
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
