package repo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/safefile"
)

// Identify returns r's identity, registering it if need be. For a repository
// that is as it was last seen, it only reads a few small files.
func (g Registry) Identify(r Repo) (Identity, error) {
	if rec, ok := g.inPlace(r); ok && rec.isCurrent(r) {
		return rec.Identity, nil
	}
	unlock, err := safefile.Lock(g.Dir, registryWait)
	if err != nil {
		return Identity{}, err
	}
	defer unlock()
	rec, known := g.recognise(r)
	if known && r.InGit() && !exists(r.Common) {
		return rec.Identity, nil
	}
	mark := r.mark()
	_, markIsTaken := g.load(mark)
	if !known {
		if markIsTaken || mark == "" {
			rec = g.newRecord(newID())
		} else { // given under another state folder, or its record was lost
			rec = g.newRecord(mark)
		}
		rec.Commits = r.rootCommits()
	}
	// The mark goes first: a kill after it leaves what looks like a move, or a lost record.
	// A mark that this registry does not know is another's, and stays.
	if r.InGit() && mark != rec.ID && (mark == "" || markIsTaken) {
		_ = safefile.Replace(filepath.Join(r.Common, idFile), []byte(rec.ID+"\n"), 0o644)
	}
	rec.update(r)
	if err := rec.save(); err != nil {
		return Identity{}, err
	}
	if r.mark() != rec.ID {
		err = writePrivate(g.pathFile(r), rec.ID)
	}
	return rec.Identity, err
}

// Lookup returns what Identify would, if that is registered already. It writes nothing.
func (g Registry) Lookup(r Repo) (Identity, bool) {
	rec, ok := g.recognise(r)
	if !ok {
		return Identity{}, false
	}
	if exists(r.Common) {
		rec.placeAt(r.mainRoot())
		rec.addRoot(r.Root)
	}
	return rec.Identity, true
}

// inPlace returns the record of a repository that is where it was last seen.
func (g Registry) inPlace(r Repo) (record, bool) {
	if rec, ok := g.load(r.mark()); ok && rec.Common == r.Common {
		return rec, true
	}
	rec, ok := g.load(readID(g.pathFile(r)))
	if !r.InGit() {
		return rec, ok && rec.Common == "" && rec.Root == r.Root
	}
	return rec, ok && rec.Common == r.Common && rec.Unmarked == r.configTime()
}

// recognise also finds a repository that has moved, or that carries on from what was in its place.
func (g Registry) recognise(r Repo) (record, bool) {
	if rec, ok := g.inPlace(r); ok {
		return rec, true
	}
	marked, isMarked := g.load(r.mark())
	if isMarked {
		isCopy := marked.Common != "" && readID(marked.Common, idFile) == marked.ID && !safefile.SameFile(marked.Common, r.Common)
		if !isCopy {
			return marked, true
		}
	}
	root, isStranded := r.mainRoot(), !exists(r.Common) // a linked worktree whose main one has moved
	for _, rec := range g.records() {
		if isStranded && rec.hasRoot(r.Root) || rec.ID != marked.ID && samePath(rec.Root, root) && rec.carriesOnAs(r) {
			return rec, true
		}
	}
	return record{}, false
}

// carriesOnAs reports whether r, found in this record's place, is the same project.
func (rec *record) carriesOnAs(r Repo) bool {
	switch {
	case rec.Common == "" && len(rec.Commits) == 0:
		return true
	case !r.InGit():
		return false
	case rec.Origin == "" && len(rec.Commits) == 0:
		return rec.Unmarked != 0 // else it would still hold its ID
	}
	return rec.Origin != "" && rec.Origin == r.origin() || slices.ContainsFunc(rec.Commits, r.hasCommit)
}

// isCurrent reports whether update has nothing to add.
func (rec *record) isCurrent(r Repo) bool {
	return rec.Version > recordVersion || slices.Contains(rec.Roots, r.Root) && rec.Origin == cmp.Or(r.origin(), rec.Origin) &&
		(len(rec.Commits) > 0 || r.Head().Commit == "")
}

func (rec *record) update(r Repo) {
	rec.placeAt(r.mainRoot())
	for _, root := range r.Worktrees() {
		rec.addRoot(root)
	}
	rec.addRoot(r.Root)
	rec.Adopted, rec.Unmarked = false, 0
	if !r.InGit() {
		return
	}
	rec.Common, rec.Origin = r.Common, cmp.Or(r.origin(), rec.Origin)
	if len(rec.Commits) == 0 { // the repository is young, so this is near enough its root
		rec.Commits = strings.Fields(r.Head().Commit)
	}
	if r.mark() != rec.ID {
		rec.Unmarked = r.configTime()
	}
}

// mark returns the ID that git's common folder holds, or "".
func (r Repo) mark() string {
	if !r.InGit() {
		return ""
	}
	return readID(r.Common, idFile)
}

// configTime is never zero.
func (r Repo) configTime() int64 {
	info, err := os.Stat(filepath.Join(r.Common, "config"))
	if err != nil {
		return 1
	}
	return max(info.ModTime().UnixNano(), 1)
}

// origin hashes the origin's address, which can hold a password. Its SSH and HTTPS forms hash alike.
func (r Repo) origin() string {
	if !r.InGit() {
		return ""
	}
	address := strings.ToLower(r.setting(`remote "origin"`, "url"))
	if address == "" {
		return ""
	}
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	host, _, _ := strings.Cut(address, "/")
	address = address[strings.LastIndexByte(host, '@')+1:]
	return hash(strings.TrimSuffix(strings.TrimRight(strings.Replace(address, ":", "/", 1), "/"), ".git"))
}

// rootCommits gives up on a history too long to walk in time; the origin then serves.
func (r Repo) rootCommits() []string {
	if r.Head().Commit == "" {
		return nil
	}
	out, _ := r.git(gitWait/2, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
	return strings.Fields(out)
}

func (r Repo) hasCommit(commit string) bool {
	if !isCommit(commit) {
		return false
	}
	_, err := r.git(gitWait, "cat-file", "-e", commit+"^{commit}")
	return err == nil
}
