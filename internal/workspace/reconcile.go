package workspace

import (
	"slices"
	"sync"

	"takeover/internal/thread"
)

// closeDeleted closes the work of branches that have been deleted, and follows those
// that were renamed. Unless all is set, it leaves work that can no longer be news.
func (w *Workspace) closeDeleted(b *board, all bool) error {
	if !w.InGit() || b.err != nil {
		return nil
	}
	names := sync.OnceValue(func() []string { return append(w.FormerNames(w.Head().Branch), w.Head().Branch) })
	staysAway := func(work thread.Work) bool { // a conversation of another branch, to which a start has already pointed
		return !work.Written && b.wasPointed(work.ID, thread.PointOtherBranch) && !slices.Contains(names(), work.Branch)
	}
	var deleted []string
	for _, work := range slices.Clone(b.Work) {
		if work.Branch == "" || work.Branch == w.Head().Branch && !work.Unborn && w.IsShared(work.Branch) || !all && (b.isQuiet(work) || staysAway(work)) {
			continue
		}
		switch name, gone := w.fateOf(work); {
		case gone && !work.Unborn:
			deleted = append(deleted, work.ID)
		case !gone:
			b.update(work.ID, func(work *thread.Work) { work.Branch, work.Unborn = name, work.Unborn && !w.Branch(name).Exists })
		}
	}
	return w.closeWork(b, func(work thread.Work) bool { return slices.Contains(deleted, work.ID) })
}

// fateOf returns what work's branch is called now, or that it has gone. A name that is used again is another branch.
func (w *Workspace) fateOf(work thread.Work) (name string, gone bool) {
	if branch := w.Branch(work.Branch); branch.Exists && (work.Unborn || !branch.Born.After(work.At) || w.IsShared(work.Branch)) {
		return work.Branch, false
	}
	name = w.RenamedTo(work.Branch)
	if name == "" && (w.IsShared(work.Branch) || w.Cloned().After(work.At)) { // a fresh clone has yet to check it out
		return work.Branch, false
	}
	return name, name == ""
}

// isQuiet reports whether no start would mention work again.
func (b *board) isQuiet(work thread.Work) bool {
	return !work.Unread && (!work.Open() || b.wasPointed(work.ID, thread.PointOpen))
}

// reconcile brings the board's handovers into line with the files that hold them: the
// user may have flipped a flag or removed an entry, and git may have replaced a file.
func (w *Workspace) reconcile(b *board, here *file, all bool) {
	files := map[string]*file{w.Root: here}
	var dismissed []string
	for _, work := range slices.Clone(b.Work) {
		if !work.Written || !all && b.isQuiet(work) {
			continue
		}
		tree, live := w.worktree(work.Root)
		if !live { // if the folder was moved, the entry came along
			tree = w.Repo
		}
		f, loaded := files[tree.Root]
		if !loaded {
			f, _ = readFile(tree)
			files[tree.Root] = f
		}
		if f == nil {
			continue
		}
		entry, found := f.Find(work.ID)
		unread := found && !entry.Read && !slices.Contains(b.ReadHere, work.ID)
		switch {
		case found && work.Unread && entry.Read: // marked by hand
			dismissed = append(dismissed, work.ID)
		case found:
			b.update(work.ID, func(work *thread.Work) { work.Root, work.Unread, work.Archived = tree.Root, unread, false })
		case work.Archived:
		case !live || f.Modified.IsZero() || f.isGits():
			b.update(work.ID, func(work *thread.Work) { work.Archived = true })
		default:
			dismissed = append(dismissed, work.ID)
			if b.err == nil { // or it would come back with its conversation's brief, or in the notes
				_ = w.threads().Remove(work.ID)
			}
		}
	}
	if b.close(func(work thread.Work) bool { return slices.Contains(dismissed, work.ID) }); b.err == nil {
		for _, id := range dismissed {
			_ = w.archive().Mark(id, true) // it only matters should the board be lost
		}
	}
}
