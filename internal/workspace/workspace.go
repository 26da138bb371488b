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
	"errors"
	"os"
	"path/filepath"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/config"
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

// Home is takeover's state on this machine, at one moment.
type Home struct {
	Config   config.Config
	Env      agent.Env
	Now      time.Time
	LockWait time.Duration // bounds each wait for a lock; hooks shorten it
	Sessions session.Store

	dir      string
	registry repo.Registry
}

// OpenHome reads the settings and brings the state folder up to this version.
// With an error it still returns a Home that does what it can.
func OpenHome(env agent.Env, now time.Time) (*Home, error) {
	settings, configErr := config.Load()
	dir, dirErr := config.StateDir()
	h := &Home{Config: settings, Env: env, Now: now, LockWait: commandWait, dir: cmp.Or(dir, nowhere)}
	h.Sessions.Dir, h.registry.Dir = filepath.Join(h.dir, "sessions"), filepath.Join(h.dir, "repos")
	return h, errors.Join(configErr, dirErr, h.migrate())
}

// Caller returns the agent whose shell runs us, if any, and the conversation if it says which.
func (h *Home) Caller() (caller agent.Agent, id string, ok bool) {
	for _, a := range agents.All() {
		if current, running := a.Hooks.Current(h.Env); running && (!ok || id == "") {
			caller, id, ok = a, current, true
		}
	}
	return caller, id, ok
}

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

// Open returns the workspace that dir belongs to. Outside git that is dir itself,
// unless this runs inside a session that was launched above it. It writes nothing.
func (h *Home) Open(dir string) (*Workspace, error) {
	found, err := repo.Find(dir)
	if err != nil {
		return nil, err
	}
	folder := folderIn(found.Root, dir)
	if _, id, _ := h.Caller(); id != "" {
		if state, ok := h.Sessions.Load(id); ok {
			place := state.Place()
			if !found.InGit() && isWithin(place.Root, found.Root) {
				found = repo.Repo{Root: place.Root, Common: place.Root}
			}
			if place.Root == found.Root {
				folder = place.Folder
			}
		}
	}
	w := &Workspace{Home: h, Repo: found, Folder: folder}
	w.Identity, _ = h.registry.Lookup(found)
	return w, nil
}

// ForSession returns the workspace of a session launched in one folder and now in
// another. The model may wander into other folders and repositories, but only
// another worktree of the same repository moves the session. An error with a
// workspace means that its state cannot be kept.
func (h *Home) ForSession(launch, cwd string) (*Workspace, error) {
	found, err := repo.Find(launch)
	folder := folderIn(found.Root, launch)
	if cwd != launch && cwd != "" {
		if here, hereErr := repo.Find(cwd); hereErr == nil && (err != nil || here.Common == found.Common) {
			found, err = here, nil
		}
	}
	if err != nil {
		return nil, err
	}
	w := &Workspace{Home: h, Repo: found, Folder: folder}
	return w, w.register()
}

// Projects returns a workspace for each repository that anything is kept for, gone ones too.
func (h *Home) Projects() []*Workspace {
	var all []*Workspace
	for _, identity := range h.registry.All() {
		all = append(all, h.of(identity))
	}
	return all
}

// Project returns the workspace of the repository with that ID.
func (h *Home) Project(id string) (*Workspace, bool) {
	identity, ok := h.registry.Get(id)
	return h.of(identity), ok
}

func (h *Home) of(identity repo.Identity) *Workspace {
	if found, err := repo.Find(identity.Root); err == nil {
		if there, _ := h.registry.Lookup(found); there.ID == identity.ID {
			return &Workspace{Home: h, Repo: found, Identity: identity}
		}
	}
	return &Workspace{Home: h, Repo: repo.Repo{Root: nowhere}, Identity: identity}
}

func (w *Workspace) register() error {
	identity, err := w.registry.Identify(w.Repo)
	if err == nil {
		w.Identity = identity
	}
	return err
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
	return thread.Spot{Root: w.Root, Folder: w.Folder, Branch: w.Head().Branch, Detached: w.Head().Detached}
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
