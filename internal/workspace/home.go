package workspace

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/config"
	"takeover/internal/repo"
	"takeover/internal/session"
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
