package repo

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/safefile"
)

const (
	recordVersion = 1
	recordFile    = "repo.json"
	idFile        = "takeover-id"
	byPathFolder  = "by-path"
	idBytes       = 8
	maxRecord     = 16 << 20
	registryWait  = 3 * time.Second
	// maxSeenCommits bounds how often git is asked about a newcomer.
	maxSeenCommits = 32
)

// Registry is the folder that lists every repository seen.
type Registry struct{ Dir string }

// Identity is one repository, or one folder outside git, wherever it has been.
type Identity struct {
	ID    string   `json:"-"`
	Name  string   `json:"name"`
	Root  string   `json:"root"`  // the main worktree, as last seen
	Roots []string `json:"roots"` // every worktree and former path seen
	Dir   string   `json:"-"`     // holds this repository's state

	Arrived time.Time `json:"arrived"` // at Root
}

// record is the content of repo.json.
type record struct {
	Version int `json:"version"`
	Identity
	Common  string `json:"common,omitempty"`  // git's common folder; "" outside git
	Adopted bool   `json:"adopted,omitempty"` // known only as a path that had gone
	// Origin, a hash of the address, and Commits, the earliest known, tell a fresh clone from a stranger.
	Origin  string   `json:"origin,omitempty"`
	Commits []string `json:"commits,omitempty"`
	// Unmarked is set while Common does not hold the ID. It is the time of git's
	// config file, which a replaced repository would not share.
	Unmarked int64 `json:"unmarked,omitempty"`
}

// Get returns the repository that has this ID.
func (g Registry) Get(id string) (Identity, bool) {
	rec, ok := g.load(id)
	return rec.Identity, ok
}

// All returns every repository, the one that came to its place last first.
func (g Registry) All() []Identity {
	var all []Identity
	for _, rec := range g.records() {
		all = append(all, rec.Identity)
	}
	return all
}

// AtPath returns the repository that is at path, or else was last at it or above
// it. A folder outside git does not stand for those under it.
func (g Registry) AtPath(path string) (Identity, bool) {
	if !filepath.IsAbs(path) {
		return Identity{}, false
	}
	path = realOrAsGiven(filepath.Clean(path))
	present, err := Find(path)
	if err == nil {
		if identity, ok := g.Lookup(present); ok {
			return identity, true
		}
	}
	records := g.records()
	for dir := path; ; dir = filepath.Dir(dir) {
		for _, rec := range records {
			if rec.hasRoot(dir) && (dir == path || rec.Common != "" || rec.Adopted) {
				return rec.Identity, true
			}
		}
		if _, isRoot := at(dir); isRoot || dir == filepath.Dir(dir) { // a nested repository is not its parent
			return Identity{}, false
		}
	}
}

// Adopt returns AtPath's answer, or else registers a path that no longer
// exists. A project that later appears there carries on with that identity,
// unless it lacks every commit that Saw was told of.
func (g Registry) Adopt(path string) (Identity, error) {
	if !filepath.IsAbs(path) {
		return Identity{}, fmt.Errorf("%q is not an absolute path", path)
	}
	unlock, err := safefile.Lock(g.Dir, registryWait)
	if err != nil {
		return Identity{}, err
	}
	defer unlock()
	if identity, ok := g.AtPath(path); ok {
		return identity, nil
	}
	rec := g.newRecord(newID())
	rec.Adopted = true
	rec.placeAt(realOrAsGiven(filepath.Clean(path)))
	return rec.Identity, rec.save()
}

// Saw notes commits that an adopted path once had. Several are kept, since a fresh clone lacks any that was never pushed.
func (g Registry) Saw(id string, commits ...string) error {
	unlock, err := safefile.Lock(g.Dir, registryWait)
	if err != nil {
		return err
	}
	defer unlock()
	rec, _ := g.load(id)
	if !rec.Adopted {
		return nil
	}
	known := len(rec.Commits)
	for _, commit := range commits {
		if isCommit(commit) && !slices.Contains(rec.Commits, commit) && len(rec.Commits) < maxSeenCommits {
			rec.Commits = append(rec.Commits, commit)
		}
	}
	if len(rec.Commits) == known {
		return nil
	}
	return rec.save()
}

func newID() string {
	random := make([]byte, idBytes)
	_, _ = rand.Read(random) // never fails
	return hex.EncodeToString(random)
}

// isID keeps what a file holds from leading out of the registry.
func isID(s string) bool { return len(s) == 2*idBytes && strings.Trim(s, "0123456789abcdef") == "" }

func readID(elem ...string) string {
	const maxIDFile = 1 << 10
	data, _ := safefile.ReadLimited(filepath.Join(elem...), maxIDFile)
	if id := strings.Trim(string(data), "\ufeff \t\r\n"); isID(id) {
		return id
	}
	return ""
}

func hash(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:16])
}

func (g Registry) pathFile(r Repo) string { return filepath.Join(g.Dir, byPathFolder, hash(r.Common)) }

func (g Registry) newRecord(id string) record {
	return record{Version: recordVersion, Identity: Identity{ID: id, Dir: filepath.Join(g.Dir, id)}}
}

func (g Registry) load(id string) (record, bool) {
	if !isID(id) {
		return record{}, false
	}
	rec := g.newRecord(id)
	data, err := safefile.ReadLimited(filepath.Join(rec.Dir, recordFile), maxRecord)
	if err == nil {
		err = json.Unmarshal(data, &rec)
	}
	if err != nil && rec.Version <= recordVersion {
		return record{}, false
	}
	return rec, true
}

func (g Registry) records() []record {
	var records []record
	for _, dir := range subfolders(g.Dir) {
		if rec, ok := g.load(filepath.Base(dir)); ok {
			records = append(records, rec)
		}
	}
	slices.SortStableFunc(records, func(a, b record) int { return b.Arrived.Compare(a.Arrived) })
	return records
}

// save needs the registry's lock. It leaves alone what a newer version wrote.
func (rec *record) save() error {
	if rec.Version > recordVersion {
		return nil
	}
	data, err := json.MarshalIndent(rec, "", "  ")
	if err != nil {
		return err
	}
	return writePrivate(filepath.Join(rec.Dir, recordFile), string(data))
}

func writePrivate(path, line string) error {
	if err := os.MkdirAll(filepath.Dir(path), safefile.PrivateDir); err != nil {
		return err
	}
	return safefile.Replace(path, []byte(line+"\n"), safefile.PrivateFile)
}

func (rec *record) hasRoot(root string) bool {
	return slices.ContainsFunc(rec.Roots, func(known string) bool { return samePath(known, root) })
}

func (rec *record) addRoot(root string) {
	if !slices.Contains(rec.Roots, root) {
		rec.Roots = append(rec.Roots, root)
	}
}

func (rec *record) placeAt(root string) {
	if rec.Root != root {
		rec.Root, rec.Arrived = root, time.Now().UTC()
	}
	if filepath.Base(root) == ".bare" { // by custom, it lies beside its worktrees
		root = filepath.Dir(root)
	}
	rec.Name = strings.TrimSuffix(filepath.Base(root), ".git")
	rec.addRoot(rec.Root)
}
