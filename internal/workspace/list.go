package workspace

import (
	"cmp"
	"slices"

	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/thread"
)

// recentConversations is how many are listed unless all are asked for.
const recentConversations = 50

// view is the board brought up to date for looking at, with this worktree's file.
type view struct {
	*Workspace
	board   *board
	file    *file
	fileErr error
	running others
}

// view saves what it finds changed if it can. In a sandbox it cannot, and still shows it.
func (w *Workspace) view() view {
	v := view{Workspace: w, board: w.readBoard()}
	if len(v.board.Work) > 0 {
		var unlock func()
		v.board, unlock = w.lockBoard()
		defer unlock()
		_ = w.closeDeleted(v.board, true) // the next start tries again
	}
	v.file, v.fileErr = readFile(w.Repo)
	w.reconcile(v.board, v.file, true)
	_ = v.board.save()
	v.board.err, v.running = safefile.ErrLocked, w.look(v.board)
	return v
}

func (w *Workspace) members() []thread.Member {
	var members []thread.Member
	for _, id := range w.threads().MemberIDs() {
		if m, ok := w.threads().Member(id); ok {
			members = append(members, m)
		}
	}
	slices.SortStableFunc(members, func(a, b thread.Member) int { return b.Ended.Compare(a.Ended) })
	return members
}

// Listing is entries, newest first, and what could not be read.
type Listing struct {
	Rows     []Row
	Older    int // conversations that there was no room for
	Problems []string
}

// Entries returns the entries of HANDOVER.md, open handovers from elsewhere, and the recent
// conversations for which no handover speaks. all adds the other conversations and the archive.
func (w *Workspace) Entries(all bool) (Listing, error) {
	v := w.view()
	var listing Listing
	var inFile, others []Row
	seen := map[string]bool{}
	if v.file != nil {
		entries := slices.Collect(v.file.All())
		for _, entry := range entries {
			inFile, seen[entry.ID] = append(inFile, w.fileItem(v.board, v.file, entry).Row()), true
		}
		listing.Problems = v.file.problems(entries)
	}
	for _, id := range w.archive().IDs("") {
		if _, open := v.board.find(id); seen[id] || !open && !all {
			continue
		}
		if entry, err := w.archive().Get(id); err != nil {
			listing.Problems = append(listing.Problems, err.Error())
		} else {
			others, seen[id] = append(others, w.entryItem(v.board, entry, KindArchived).Row()), true
		}
	}
	conversations := 0
	for _, m := range w.members() {
		switch {
		case m.Written, !all && seen[m.Wrote]:
		case !all && conversations == recentConversations:
			listing.Older++
		default:
			others = append(others, memberRow(stateOf(v.board, v.running, m), m))
			conversations++
		}
	}
	if listing.Rows = interleave(inFile, others); v.fileErr != nil && len(listing.Rows) > 0 {
		listing.Problems, v.fileErr = append(listing.Problems, v.fileErr.Error()), nil
	}
	return listing, v.fileErr
}

// Everything returns all entries and conversations whole, newest first.
func (w *Workspace) Everything() (items []Item, problems []string, err error) {
	listing, err := w.Entries(true)
	v := w.view()
	for _, row := range listing.Rows {
		if item, err := w.memberItem(v.board, v.file, v.running, row.ID); err != nil {
			listing.Problems = append(listing.Problems, err.Error())
		} else {
			items = append(items, item)
		}
	}
	return items, listing.Problems, err
}

// interleave merges by time without reordering the file, whose dates may be wrong.
func interleave(inFile, others []Row) []Row {
	slices.SortStableFunc(others, func(a, b Row) int { return b.Created.Compare(a.Created) })
	merged := make([]Row, 0, len(inFile)+len(others))
	for _, row := range inFile {
		for len(others) > 0 && !row.Created.IsZero() && others[0].Created.After(row.Created) {
			merged, others = append(merged, others[0]), others[1:]
		}
		merged = append(merged, row)
	}
	return append(merged, others...)
}

// Waiting returns the unread entries of this worktree, else the newest of any kind. The
// conversation self is left out.
func (w *Workspace) Waiting(self string) (items []Item, problems []string, err error) {
	v := w.view()
	if v.file != nil {
		entries := slices.Collect(v.file.Unread())
		for _, entry := range entries {
			if item := w.fileItem(v.board, v.file, entry); !item.Read {
				items = append(items, item)
			}
		}
		problems = v.file.problems(entries)
	}
	unfinished := false
	for _, work := range v.board.Work {
		c := w.candidate(v.running, work)
		// What a session wrote speaks for what was recorded of it.
		if !c.Unread || !c.Open() || c.Elsewhere || c.Written && !c.Archived || !c.Written && (c.Running || c.Session == self || unfinished ||
			slices.ContainsFunc(items, func(i Item) bool { return i.SessionID == c.Session })) {
			continue
		}
		if item, err := w.memberItem(v.board, v.file, v.running, work.ID); err == nil {
			items, unfinished = append(items, item), unfinished || !c.Written
		}
	}
	if len(items) == 0 {
		items = v.newest(self)
	}
	if v.fileErr != nil && len(items) > 0 {
		return items, append(problems, v.fileErr.Error()), nil
	}
	return items, problems, v.fileErr
}

// newest returns the latest entry of this worktree, if it has any. Mere talk comes last.
func (v view) newest(self string) []Item {
	var inFile []Item
	if v.file != nil {
		for entry := range v.file.Newest() {
			inFile = append(inFile, v.fileItem(v.board, v.file, entry))
		}
	}
	if v.file != nil && v.file.Modified.IsZero() {
		inFile = v.newestArchived()
	}
	members := slices.DeleteFunc(v.members(), func(m thread.Member) bool {
		_, live := v.worktree(m.Root)
		return !m.Written && m.Session == self || live && m.Root != v.Root || m.Written && v.file != nil && !v.file.Modified.IsZero() && m.Outcome == ""
	})
	i := slices.IndexFunc(members, func(m thread.Member) bool { return m.Outcome != handover.Talked })
	if len(members) == 0 || len(inFile) > 0 && (i < 0 || inFile[0].Created.IsZero() || !members[i].Ended.After(inFile[0].Created)) {
		return inFile[:min(1, len(inFile))]
	}
	m := members[max(0, i)]
	for _, id := range []string{cmp.Or(v.unlessRemoved(m.Wrote), m.ID), m.ID} {
		if item, err := v.memberItem(v.board, v.file, v.running, id); err == nil {
			return []Item{item}
		}
	}
	return nil
}

// newestArchived stands in for a file that has gone, whose entries need not be in any thread.
func (v view) newestArchived() (newest []Item) {
	for _, id := range slices.DeleteFunc(v.archive().IDs(""), handover.IsReplaced) {
		if entry, err := v.archive().Get(id); err == nil && entry.Root == v.Root && (newest == nil || entry.Created.After(newest[0].Created)) {
			newest = []Item{v.entryItem(v.board, entry, KindArchived)}
		}
	}
	return newest
}

// Describe adds to an item what a reader wants beside its text: the drift, and for
// a written entry what else its conversation did.
func (w *Workspace) Describe(items []Item) {
	b, meter := w.readBoard(), w.driftMeter()
	for i, item := range items {
		if !item.Automatic {
			items[i], _ = w.join(b, item)
		}
		if !item.Plain && w.Root != nowhere {
			items[i].Drift = meter.drift(item.Entry)
		}
	}
}
