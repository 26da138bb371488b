package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/repo"
	"takeover/internal/safefile"
)

// file is one worktree's HANDOVER.md.
type file struct {
	*handover.File
	tree    repo.Repo
	lockErr error // why it cannot be saved
}

// filePath refuses a link that a cloned repository could aim at any file of the user's.
func filePath(tree repo.Repo) (string, error) {
	path := handover.PathIn(tree.Root)
	if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSymlink == 0 {
		return path, nil
	}
	target, _, err := safefile.Resolve(path)
	if err != nil || tree.Holds(target) {
		return path, err
	}
	switch tracked, err := tree.Tracks(filepath.Base(path)); {
	case err != nil:
		return "", fmt.Errorf("%s is a symlink out of the project, and git cannot say whether it came with the repository: %w", path, err)
	case tracked:
		return "", fmt.Errorf("%s is a symlink that git tracks and that leads out of the project, so it is not followed; remove it, or untrack it if it is yours", path)
	}
	return path, nil
}

// readFile loads a HANDOVER.md to look at. Writes are atomic, so that needs no lock.
func readFile(tree repo.Repo) (*file, error) {
	if tree.Root == nowhere {
		empty, err := handover.Parse("")
		return &file{File: &handover.File{Document: empty}, tree: tree, lockErr: os.ErrNotExist}, err
	}
	path, err := filePath(tree)
	if err != nil {
		return nil, err
	}
	loaded, err := handover.Load(path)
	if err != nil {
		return nil, err
	}
	return &file{loaded, tree, errors.New("it is not locked")}, nil
}

// lockFile loads a HANDOVER.md to change. If it cannot be locked it is still loaded.
func (w *Workspace) lockFile(tree repo.Repo) (f *file, unlock func(), err error) {
	path, err := filePath(tree)
	if err != nil {
		return nil, func() {}, err
	}
	unlock, lockErr := handover.Lock(path, w.LockWait)
	if lockErr != nil {
		unlock = func() {}
	}
	if f, err = readFile(tree); err == nil {
		f.lockErr = lockErr
	}
	return f, unlock, err
}

// editFile saves whatever edit adds to the change.
func (w *Workspace) editFile(tree repo.Repo, edit func(*file, *handover.Change) error) error {
	f, unlock, err := w.lockFile(tree)
	defer unlock()
	if err != nil {
		return err
	}
	change := f.Change()
	if err := edit(f, change); err != nil {
		return err
	}
	return f.save(change, safefile.Durable)
}

func (f *file) save(change *handover.Change, durability safefile.Durability) error {
	if change.Empty() {
		return nil
	}
	if f.lockErr != nil {
		return f.lockErr
	}
	return f.Save(change, durability)
}

// isGits reports whether the file is as git has it, so that changing it would block a pull or a checkout.
func (f *file) isGits() bool {
	tracked, clean, _ := f.tree.TracksClean(filepath.Base(f.Path))
	return tracked && clean
}

// keepUnpublished returns a line for the person if an ignore file had to be changed.
func (f *file) keepUnpublished() (notice string, err error) {
	name := filepath.Base(f.Path)
	touched, err := f.tree.KeepUnpublished(name, safefile.DraftName(name))
	if err != nil {
		err = fmt.Errorf("%s may get published with the project: %w", name, err)
	}
	if len(touched) > 0 {
		notice = fmt.Sprintf("Added %s to %s, so that it is not published.", name, strings.Join(touched, " and "))
	}
	return notice, err
}

// copyToArchive copies those entries of a file that the archive lacks in their present form.
func (w *Workspace) copyToArchive(b *board, root string, entries []handover.Entry) error {
	for _, entry := range entries {
		if b.err != nil {
			return b.err
		}
		if w.archive().Has(entry) {
			continue
		}
		work, _ := b.find(entry.ID)
		entry, _ = brief.CleanEntry(entry)
		entry.Read, entry.Root = !work.Unread, root
		if err := w.archive().Put(entry, safefile.Unsynced); err != nil {
			return err
		}
		// The user's edit is what the notes and the index should say.
		if m, ok := w.threads().Member(entry.ID); ok {
			w.unindexed = append(w.unindexed, m.ID)
			if err := w.threads().Put(describeEntry(m, entry)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Problems lists what is wrong with HANDOVER.md, each with its line.
func (w *Workspace) Problems() []string {
	f, err := readFile(w.Repo)
	if err != nil {
		return []string{err.Error()}
	}
	return f.problems(slices.Collect(f.All()))
}

func (f *file) problems(entries []handover.Entry) []string {
	const maxProblems = 5
	problems := f.Damage()
	for _, entry := range entries {
		if entry.Problem != "" {
			problems = append(problems, entry.Problem)
		}
	}
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], fmt.Sprintf("and %d more", more))
	}
	for i, problem := range problems {
		problems[i] = f.Path + ": " + problem
	}
	return problems
}
