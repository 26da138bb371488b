package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"takeover/internal/text"
	"takeover/internal/thread"
)

// ThreadRow is a thread as a list shows it. Row is the member at which it stands.
type ThreadRow struct {
	Row
	Project   string `json:"project"`
	ProjectID string `json:"project_id"`
	Root      string `json:"root"`
	Open      bool   `json:"open"`
	Members   int    `json:"members"`
}

// OpenThreads returns each open thread of every project, newest first.
func (h *Home) OpenThreads() []ThreadRow {
	var rows []ThreadRow
	for _, w := range h.Projects() {
		if w.CheckOn() == nil {
			_ = w.CatchUp() // what is on the board is still worth showing
			rows = append(rows, w.OpenThreads()...)
		}
	}
	slices.SortStableFunc(rows, func(a, b ThreadRow) int { return b.Created.Compare(a.Created) })
	return rows
}

// OpenThreads returns the repository's open threads, newest first.
func (w *Workspace) OpenThreads() []ThreadRow {
	v := w.view()
	var rows []ThreadRow
	for _, work := range v.board.Work {
		if !work.Open() || slices.ContainsFunc(rows, func(row ThreadRow) bool { return row.Thread == work.Thread }) {
			continue
		}
		if m, ok := w.threads().Member(work.ID); ok {
			m.Branch, m.Root = work.Branch, work.Root
			row := v.threadRow(m, true)
			if v.running.isRunning(work.Holder) {
				row.State = StateRunning
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// Threads returns all of the repository's threads, newest first.
func (w *Workspace) Threads() []ThreadRow {
	v, rows, seen := w.view(), w.OpenThreads(), map[string]bool{}
	for _, row := range rows {
		seen[row.Thread] = true
	}
	for _, m := range w.members() {
		if !seen[m.Thread()] {
			rows, seen[m.Thread()] = append(rows, v.threadRow(m, false)), true
		}
	}
	slices.SortStableFunc(rows, func(a, b ThreadRow) int { return b.Created.Compare(a.Created) })
	return rows
}

func (v view) threadRow(m thread.Member, open bool) ThreadRow {
	t, _ := v.threads().Thread(m.Thread())
	return ThreadRow{
		Row: memberRow(stateOf(v.board, v.running, m), m), Project: v.Name(), ProjectID: v.Identity.ID,
		Root: cmp.Or(m.Root, v.Identity.Root), Open: open, Members: len(t.Members),
	}
}

// ThreadPage is one thread.
type ThreadPage struct {
	ID      string        `json:"id"`
	Title   string        `json:"title"`
	Branch  string        `json:"branch,omitempty"`
	Notes   string        `json:"notes"` // Markdown
	Items   []thread.Item `json:"items"`
	Members []Row         `json:"members"` // newest first
}

// Markdown returns the notes, and a line for each of the latest members.
func (p ThreadPage) Markdown(now time.Time) string {
	const shown = 10
	var out strings.Builder
	fmt.Fprintf(&out, "# Thread %s: %s\n\n%s\n\n## Conversations and handovers\n", p.ID, p.Title, cmp.Or(p.Notes, "It has no notes."))
	for _, m := range p.Members[:min(len(p.Members), shown)] {
		fmt.Fprintf(&out, "- %s, %s, %s: %s\n", m.ID, text.Age(m.Created, now), m.State, m.Title)
	}
	if more := len(p.Members) - shown; more > 0 {
		fmt.Fprintf(&out, "- and %d earlier\n", more)
	}
	return out.String()
}

// Thread returns the thread of the entry whose ID begins with prefix. With no prefix it is the
// thread of the session that runs us, else of this feature branch, else of the latest work here.
func (w *Workspace) Thread(prefix string) (ThreadPage, error) {
	id, err := w.threadNamed(prefix)
	if err != nil {
		return ThreadPage{}, err
	}
	t, _ := w.threads().Thread(id)
	notes := w.notes(id)
	page := ThreadPage{ID: id, Branch: t.Branch, Notes: notes.Markdown(), Items: notes.Items}
	b := w.readBoard()
	running := w.look(b)
	for _, m := range slices.Backward(w.threads().Members(id)) {
		row := memberRow(stateOf(b, running, m), m)
		if page.Members = append(page.Members, row); !m.Review || page.Title == "" {
			page.Title = row.Title
		}
	}
	return page, nil
}

func (w *Workspace) threadNamed(prefix string) (string, error) {
	if prefix != "" {
		if t, ok := w.threads().Thread(checkedID(prefix)); ok {
			return t.ID, nil
		}
		item, err := w.Find(prefix)
		if err == nil && item.Thread == "" {
			err = errors.New(item.ID + " is in no thread, as it was not written here")
		}
		return item.Thread, err
	}
	if branches := w.featureBranches(w.Head().Branch); len(branches) > 0 {
		if use := w.threads().Branches().Find(branches[0], w.Now); use != nil {
			return use.Thread, nil
		}
		return "", errors.New("this branch has no thread yet; `takeover list` shows the others")
	}
	_, self, _ := w.Caller()
	if state, ok := w.Sessions.Load(self); ok && w.threadOf(state) != "" {
		return w.threadOf(state), nil
	}
	rows := w.Threads()
	for _, wanted := range []func(ThreadRow) bool{
		func(row ThreadRow) bool { return row.Open && row.Branch == w.Head().Branch },
		func(row ThreadRow) bool { return row.Branch == w.Head().Branch },
	} {
		if i := slices.IndexFunc(rows, wanted); i >= 0 {
			return rows[i].Thread, nil
		}
	}
	return "", errors.New("there is no thread here yet; one begins with your next conversation")
}
