// Package project joins the three places where a worktree's entries live: its
// HANDOVER.md, the archive of its repository, and its automatic entries. Commands
// and hooks change them only through here.
//
// Locks are taken in one order: the ledger, HANDOVER.md, then the archive or
// the session records.
package project

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/config"
	"takeover/internal/repo"
	"takeover/internal/session"
	"takeover/internal/text"
	"takeover/internal/transcript"
)

const (
	commandWait = 10 * time.Second
	keyName     = 40

	archiveFolder  = "archive"
	worktreeFolder = "worktrees"
)

// Project is one worktree, or one folder outside git.
type Project struct {
	repo.Repo
	// LockWait bounds each wait for a lock. Hooks shorten it.
	LockWait time.Duration

	head *repo.Head
}

// Head is read once, so that one command sees one branch.
func (p *Project) Head() repo.Head {
	if p.head == nil {
		p.head = new(p.Repo.Head())
	}
	return *p.head
}

// Open returns the project that dir belongs to. Outside git that is dir itself,
// unless this runs inside a session that was launched above it.
func Open(dir string) (*Project, error) {
	found, err := repo.Find(dir)
	if err != nil {
		return nil, err
	}
	if id := CurrentSession(); id != "" && !found.InGit() {
		if record, err := session.Load(id); err == nil && isWithin(record.Root, found.Root) {
			found = repo.Repo{Root: record.Root, Common: record.Root}
		}
	}
	return &Project{Repo: found, LockWait: commandWait}, nil
}

// ForSession returns the project of a session launched in launchDir and now
// in cwd. The model may wander into other folders and repositories, but only
// another worktree of the same repository moves the session.
func ForSession(launchDir, cwd string) (*Project, error) {
	found, err := repo.Find(launchDir)
	if cwd != launchDir && cwd != "" {
		if here, hereErr := repo.Find(cwd); hereErr == nil && (err != nil || here.Common == found.Common) {
			found, err = here, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return &Project{Repo: found, LockWait: commandWait}, nil
}

// CurrentSession returns the ID of the session whose Bash tool runs us, if any.
func CurrentSession() string { return os.Getenv("CLAUDE_CODE_SESSION_ID") }

// CurrentTranscript returns the log of the conversation that runs us, else of the worktree's latest.
func (p *Project) CurrentTranscript() (string, error) {
	id := CurrentSession()
	if id == "" {
		return transcript.Latest(p.Root)
	}
	// Claude Code writes a new session's first lines a moment late, and no other conversation may stand in for it.
	const patience, pause = 3 * time.Second, 50 * time.Millisecond
	var found string
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(pause) {
		if path, ok := transcript.Locate(id); ok {
			found = path
			if tail, err := transcript.ReadTail(path); err != nil || !tail.Answered.IsZero() {
				break
			}
		}
	}
	if found != "" {
		return found, nil
	}
	return "", errors.New("this conversation has no transcript on disk")
}

func isWithin(root, path string) bool {
	relative, err := filepath.Rel(root, path)
	return root != "" && err == nil && filepath.IsLocal(relative)
}

// stateDir holds the worktree's ledger and automatic entries.
func (p *Project) stateDir() (string, error) {
	return config.StateDir(worktreeFolder, keyOf(p.Root))
}

func (p *Project) archiveDir() (string, error) {
	return config.StateDir(archiveFolder, keyOf(p.Common))
}

// keyOf names a folder in the state folder: readable, and unique to path.
func keyOf(path string) string {
	if filepath.Base(path) == ".git" { // so that "git init" does not orphan an archive
		path = filepath.Dir(path)
	}
	name := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`<>:"/\|?*[].`, r) {
			return '_'
		}
		return r
	}, text.Clip(filepath.Base(path), keyName))
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("%s-%x", name, sum[:6])
}
