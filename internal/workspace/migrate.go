package workspace

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/agent/agents"
	"takeover/internal/handover"
	"takeover/internal/repo"
	"takeover/internal/safefile"
	"takeover/internal/session"
)

// Version 1 kept state by path: archive/KEY/ID.md for each repository, and in
// worktrees/KEY a ledger, and for each session ID.md (its automatic entry), ID.note
// (its answer to the nudge) and ID.after (what its handover lacked).
//
// Each file is removed only once its successor is on disk, and every step can be
// repeated, so a kill costs nothing. Those two folders are the sign of work to do.

const (
	migrationWait = 5 * time.Second
	oldArchives   = "archive"
	oldWorktrees  = "worktrees"
	oldLedger     = "ledger.jsonl"
)

type ledger1 struct {
	Root     string
	Sessions []string
	Offers   []offer1
}

type offer1 struct {
	Session string
	At      time.Time
}

type migration struct {
	*Home
	byRoot map[string]*Workspace
}

func (h *Home) migrate() error {
	pending := func() bool {
		return exists(filepath.Join(h.dir, oldWorktrees)) || exists(filepath.Join(h.dir, oldArchives))
	}
	if !pending() {
		return nil
	}
	unlock, err := safefile.Lock(h.dir, migrationWait)
	if err == nil {
		defer unlock()
		if pending() {
			err = (&migration{h, map[string]*Workspace{}}).run()
		}
	}
	if err != nil {
		return fmt.Errorf("some of the state from an earlier version is still to be carried over: %w", err)
	}
	return nil
}

func (m *migration) run() error {
	// Archives come first, as they alone say which repository a removed worktree was of.
	errs := []error{m.eachFolder(oldArchives, m.moveArchive), m.Sessions.Migrate(m.adoptSession), m.eachFolder(oldWorktrees, m.moveWorktree)}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for _, name := range []string{"pruned", oldArchives, oldWorktrees} {
		_ = os.Remove(filepath.Join(m.dir, name)) // if an old hook has just written there, the next call sees to it
	}
	return nil
}

// eachFolder runs move under the lock that version 1's hooks take, and removes the folder once it is empty.
func (m *migration) eachFolder(name string, move func(dir string) error) error {
	folders, _ := os.ReadDir(filepath.Join(m.dir, name))
	var errs []error
	for _, folder := range slices.DeleteFunc(folders, func(f os.DirEntry) bool { return !f.IsDir() }) {
		dir := filepath.Join(m.dir, name, folder.Name())
		unlock, err := safefile.Lock(dir, migrationWait)
		if err == nil {
			err = move(dir)
			unlock()
		}
		if errs = append(errs, err); err == nil {
			errs = append(errs, m.setAside(dir))
		}
	}
	return errors.Join(errs...)
}

// setAside removes an old folder. Whatever entry could not be read is kept, in unreadable/.
func (m *migration) setAside(dir string) error {
	if left := (handover.Archive{Dir: dir}).IDs(""); len(left) == 0 {
		return os.RemoveAll(dir)
	}
	aside := filepath.Join(m.dir, "unreadable")
	return errors.Join(os.MkdirAll(aside, safefile.PrivateDir), os.Rename(dir, filepath.Join(aside, filepath.Base(dir)+"-"+handover.NewID())))
}

// at returns the workspace that had this root.
func (m *migration) at(root string) (*Workspace, error) {
	if w, ok := m.byRoot[root]; ok {
		return w, nil
	}
	w := &Workspace{Home: m.Home}
	var err error
	if w.Repo, err = repo.Find(root); err == nil {
		err = w.register()
	} else if w.Identity, err = m.registry.Adopt(root); err == nil {
		w = m.of(w.Identity)
	}
	if err == nil {
		m.byRoot[root] = w
	}
	return w, err
}

func (m *migration) moveArchive(dir string) error {
	old := handover.Archive{Dir: dir}
	var roots, commits []string
	for _, id := range old.IDs("") {
		entry, err := old.Get(id)
		if err != nil {
			continue
		}
		commits = append(commits, entry.Commit)
		if entry.Root != "" && !slices.Contains(roots, entry.Root) {
			roots = append(roots, entry.Root)
		}
	}
	if len(roots) == 0 {
		return nil
	}
	w, err := m.at(m.mainRoot(filepath.Base(dir), roots))
	if err == nil {
		err = errors.Join(m.registry.Saw(w.Identity.ID, commits...), os.MkdirAll(w.archive().Dir, safefile.PrivateDir))
	}
	for _, root := range roots {
		if err == nil && !exists(root) {
			m.byRoot[root] = w
		}
	}
	for _, id := range old.IDs("") {
		err = cmp.Or(err, os.Rename(old.Path(id), w.archive().Path(id)))
	}
	if safefile.SyncDir(w.archive().Dir); err != nil {
		return err
	}
	return w.withBoard(func(b *board) (err error) { // a worktree that no hook has run in has no ledger
		for _, root := range roots {
			err = errors.Join(err, w.adoptWritten(b, ledger1{Root: root}))
		}
		return err
	})
}

// mainRoot returns the path of which an archive's key is the hash: the main worktree of its repository.
func (m *migration) mainRoot(key string, roots []string) string {
	candidates := slices.Clone(roots)
	folders, _ := os.ReadDir(filepath.Join(m.dir, oldWorktrees))
	for _, folder := range folders {
		ledger, _ := safefile.ReadJournal[ledger1](filepath.Join(m.dir, oldWorktrees, folder.Name(), oldLedger))
		candidates = append(candidates, ledger.Root)
	}
	for _, root := range roots {
		for dir := filepath.Dir(root); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			candidates = append(candidates, dir)
		}
		siblings, _ := os.ReadDir(filepath.Dir(root))
		for _, sibling := range siblings {
			candidates = append(candidates, filepath.Join(filepath.Dir(root), sibling.Name()))
		}
	}
	for _, path := range candidates {
		if isKeyOf(key, path) {
			return path
		}
	}
	return roots[max(0, slices.IndexFunc(roots, exists))]
}

func isKeyOf(key, path string) bool {
	sum := sha256.Sum256([]byte(path))
	return strings.HasSuffix(key, fmt.Sprintf("-%x", sum[:6]))
}

func (m *migration) adoptSession(old session.Version1) (agent, repoID string, err error) {
	if old.Root == "" {
		return "", "", nil
	}
	w, err := m.at(old.Root)
	if err == nil {
		err = m.registry.Saw(w.Identity.ID, old.Commit)
	}
	// Forgetting a written entry left no sign but the gap. Its text is in the log, which we now read.
	if err == nil && (old.Forgotten || old.Settled && old.Wrote != "" && !exists(w.archive().Path(old.Wrote)) && !m.isArchived(old.Wrote)) {
		err = w.records().Forget(old.ID)
	}
	return agents.Default().Name, w.Identity.ID, err
}

func (m *migration) isArchived(id string) bool {
	return slices.ContainsFunc([]string{"repos/*/archive/", oldArchives + "/*/", "unreadable/*/"}, func(folder string) bool {
		found, _ := fs.Glob(os.DirFS(m.dir), folder+id+".md")
		return len(found) > 0
	})
}

// rebuildLedger stands in for a damaged ledger, from the sessions and the entries.
func (m *migration) rebuildLedger(old handover.Archive) (ledger ledger1) {
	states, _ := m.Sessions.ChangedSince(time.Time{})
	for _, state := range slices.Backward(states) {
		if root := state.Place().Root; isKeyOf(filepath.Base(old.Dir), root) {
			if ledger.Root = root; !state.Closed() {
				ledger.Sessions = append(ledger.Sessions, state.ID())
			}
		}
	}
	for _, id := range old.IDs("") {
		if entry, err := old.Get(id); err == nil {
			ledger.Offers = append(ledger.Offers, offer1{entry.SessionID, entry.Created})
		}
	}
	return ledger
}

func (m *migration) moveWorktree(dir string) error {
	old := handover.Archive{Dir: dir}
	ledger, _ := safefile.ReadJournal[ledger1](filepath.Join(dir, oldLedger))
	if ledger.Root == "" {
		ledger = m.rebuildLedger(old)
	}
	if ledger.Root == "" {
		return nil
	}
	w, err := m.at(ledger.Root)
	if err != nil {
		return err
	}
	return w.withBoard(func(b *board) error {
		errs := []error{w.adoptWritten(b, ledger)}
		for _, id := range ledger.Sessions {
			b.list(id)
		}
		for _, id := range old.IDs("") {
			if entry, err := old.Get(id); err == nil {
				entry.Root = ledger.Root
				errs = append(errs, w.adoptAutomatic(b, old, entry, ledger))
			}
		}
		w.unindexed = nil // the first search does that
		return errors.Join(errs...)
	})
}
