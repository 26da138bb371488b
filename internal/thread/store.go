package thread

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/safefile"
)

const (
	formatVersion = 1
	extension     = ".json"
	branchesName  = "branches"
	// maxNoted is how many of a thread's newest members its notes draw on, beside its first.
	maxNoted = 150
)

// Store is a repository's threads on disk. Whoever changes them holds the repository's lock.
type Store struct{ Dir string }

func (s Store) memberPath(id string) string { return filepath.Join(s.Dir, "members", id+extension) }
func (s Store) threadPath(id string) string { return filepath.Join(s.Dir, "threads", id+extension) }

// Member returns the member with that ID.
func (s Store) Member(id string) (Member, bool) {
	m, err := safefile.ReadJSON[Member](s.memberPath(id))
	return m, err == nil && m.ID == id
}

// MemberIDs lists the members, in the order of their IDs.
func (s Store) MemberIDs() []string {
	files, _ := os.ReadDir(filepath.Dir(s.memberPath("")))
	var ids []string
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), extension); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// Thread returns the thread with that ID.
func (s Store) Thread(id string) (Thread, bool) {
	t, err := safefile.ReadJSON[Thread](s.threadPath(id))
	return t, err == nil && t.ID == id
}

// Members returns those of a thread, oldest first.
func (s Store) Members(threadID string) []Member {
	t, _ := s.Thread(threadID)
	if extra := len(t.Members) - 1 - maxNoted; extra > 0 {
		t.Members = slices.Delete(t.Members, 1, 1+extra)
	}
	var members []Member
	for _, id := range t.Members {
		if m, ok := s.Member(id); ok {
			members = append(members, m)
		}
	}
	slices.SortStableFunc(members, func(a, b Member) int { return a.Ended.Compare(b.Ended) })
	return members
}

type branchesFile struct {
	Version  int      `json:"v"`
	Branches Branches `json:"branches"`
}

// Branches returns the uses of each branch name.
func (s Store) Branches() Branches {
	if file, _ := safefile.ReadJSON[branchesFile](s.threadPath(branchesName)); file.Branches != nil {
		return file.Branches
	}
	return Branches{}
}

// File stores a member in the threads of those branches and in the one that it took up.
func (s Store) File(m Member, branches []Branch, tookUp string) (Member, error) {
	if old, ok := s.Member(m.ID); ok {
		m.Threads, m.Items = old.Threads, KeepDropped(old.Items, m.Items)
	}
	uses := Branches{}
	if len(branches) > 0 {
		uses = s.Branches()
	}
	m.Threads = uses.Join(m, branches, tookUp)
	errs := []error{s.Put(m)}
	for _, id := range m.Threads {
		t, _ := s.Thread(id)
		if t.Version, t.ID = formatVersion, id; !slices.Contains(t.Members, m.ID) {
			t.Members = append(t.Members, m.ID)
		}
		if m.Ended.After(t.Active) {
			t.Active = m.Ended
		}
		for _, branch := range branches {
			if use := uses.Find(branch, m.Ended); use != nil && use.Thread == id {
				t.Branch = branch.Name
			}
		}
		errs = append(errs, safefile.WriteJSON(s.threadPath(id), t, safefile.Unsynced))
	}
	if len(branches) > 0 {
		errs = append(errs, safefile.WriteJSON(s.threadPath(branchesName), branchesFile{formatVersion, uses}, safefile.Unsynced))
	}
	return m, errors.Join(errs...)
}

// Put stores a member as it is.
func (s Store) Put(m Member) error {
	durability := safefile.Unsynced // all of it can be drawn from the record again, but what the user dropped
	if m.Version = formatVersion; slices.ContainsFunc(m.Items, func(item Item) bool { return item.Dropped }) {
		durability = safefile.Durable
	}
	return safefile.WriteJSON(s.memberPath(m.ID), m, durability)
}

// Remove erases a member, and each thread that it leaves empty.
func (s Store) Remove(id string) error {
	m, _ := s.Member(id)
	errs := []error{safefile.Remove(s.memberPath(id))}
	for _, threadID := range m.Threads {
		t, _ := s.Thread(threadID)
		if t.Members = slices.DeleteFunc(t.Members, func(other string) bool { return other == id }); len(t.Members) == 0 {
			errs = append(errs, safefile.Remove(s.threadPath(threadID)))
		} else {
			errs = append(errs, safefile.WriteJSON(s.threadPath(threadID), t, safefile.Unsynced))
		}
	}
	return errors.Join(errs...)
}

// Sync makes a member durable, for one that no record can give again.
func (s Store) Sync(id string) error { return safefile.Sync(s.memberPath(id)) }
