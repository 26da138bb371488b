// Package workspace carries out, on one repository's files, what hooks, commands
// and servers decide. The rules are in session and thread, and the words in brief.
//
// A repository's folder, repos/ID in the state folder, holds:
//
//	repo.json        its identity (package repo)
//	board.jsonl      running sessions and open work: all that a start reads
//	archive/         written entries (package handover)
//	conversations/   records (package conversation)
//	members/ threads/  (package thread)
//	briefs/ID.json   a conversation's brief, as it was when the conversation stopped
//	logs.json        the agents' logs that have been looked at
//	search.db        the index (package search)
//	off.json         the times for which takeover was turned off
//
// Locks are taken in one order: the board, HANDOVER.md, then a record or the sessions.
package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/repo"
	"takeover/internal/session"
	"takeover/internal/thread"
)

const (
	commandWait = 10 * time.Second
	// nowhere is a folder that no system can open, for state that has none.
	nowhere = "\x00"
)

// Workspace is one worktree of a repository, or one folder outside git.
type Workspace struct {
	*Home
	repo.Repo
	Identity repo.Identity // with no ID, nothing has been kept for it
	Folder   string        // where in the worktree we were started, with slashes

	head        *repo.Head
	unindexed   []string // members and entries to index once the board is unlocked
	sharedPaths []*Workspace
}

// Confined returns w, unless an agent runs us from a session in another repository. Then it returns
// that one: what needs no permission stays there, whichever folder the model has changed to.
func (w *Workspace) Confined() (*Workspace, error) {
	_, id, _ := w.Caller()
	if state, ok := w.Sessions.Load(id); ok && state.Place().Repo != w.Identity.ID {
		return w.Open(state.Place().Root)
	}
	return w, nil
}

func (w *Workspace) register() error {
	identity, err := w.registry.Identify(w.Repo)
	if err == nil {
		w.Identity = identity
	}
	return err
}

// sessionHere returns the state of a session of this repository, and the zero State for any other.
func (w *Workspace) sessionHere(id string) session.State {
	if state, _ := w.Sessions.Load(id); state.Place().Repo == w.Identity.ID {
		return state
	}
	return session.State{}
}

// Name is the project's, for people.
func (w *Workspace) Name() string { return cmp.Or(w.Identity.Name, filepath.Base(w.Root)) }

// Head is read once, so that one command sees one branch.
func (w *Workspace) Head() repo.Head {
	if w.head == nil {
		w.head = new(w.Repo.Head())
	}
	return *w.head
}

func (w *Workspace) spot() thread.Spot {
	return thread.Spot{Folder: w.Folder, Branch: w.Head().Branch, Detached: w.Head().Detached}
}

// worktree returns the worktree of this repository at root, if it is still there.
func (w *Workspace) worktree(root string) (repo.Repo, bool) {
	if root == w.Root || root == "" {
		return w.Repo, w.Root != nowhere
	}
	found, err := repo.Find(root)
	return found, err == nil && found.Root == root && found.Common == w.Common
}

func (w *Workspace) path(elem ...string) string {
	return filepath.Join(cmp.Or(w.Identity.Dir, nowhere), filepath.Join(elem...))
}

func (w *Workspace) archive() handover.Archive { return handover.Archive{Dir: w.path("archive")} }

func (w *Workspace) threads() thread.Store { return thread.Store{Dir: w.path()} }

func (w *Workspace) records() conversation.Store {
	return conversation.Store{Dir: w.path("conversations"), Ignore: w.offTimes()}
}

func isWithin(root, path string) bool {
	relative, err := filepath.Rel(root, path)
	return root != "" && err == nil && filepath.IsLocal(relative)
}

func folderIn(root, dir string) string {
	if dir == root {
		return ""
	}
	dir, _ = filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	relative, err := filepath.Rel(root, dir)
	if err != nil || relative == "." || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
