package viewer

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/workspace"
)

// project is the lists and documents of one repository.
type project struct{ *workspace.Workspace }

func (p project) address(kind, id string) string { return kind + "/" + p.Identity.ID + "/" + id }

func turnedOn(home *workspace.Home) []*workspace.Workspace {
	return slices.DeleteFunc(home.Projects(), func(w *workspace.Workspace) bool { return w.CheckOn() != nil })
}

// openThreads lists those of every project. With none, it lists those that ended last.
func openThreads(home *workspace.Home) list {
	const recent = 20
	var l list
	threads := home.OpenThreads()
	if len(threads) == 0 {
		for _, w := range turnedOn(home) {
			threads = append(threads, w.Threads()...)
		}
		slices.SortStableFunc(threads, func(a, b workspace.ThreadRow) int { return b.Created.Compare(a.Created) })
		if threads = threads[:min(len(threads), recent)]; len(threads) > 0 {
			l.Title = "Nothing is waiting. Lately:"
		}
	}
	for _, t := range threads {
		r := threadRow(t)
		r.Facts = facts(t.Project, t.Branch)
		l.Rows = append(l.Rows, r)
	}
	return l
}

func projects(home *workspace.Home) list {
	var l list
	for _, w := range turnedOn(home) {
		l.Rows = append(l.Rows, row{link: link{Label: w.Name(), List: project{w}.address("projects", "threads")}, Facts: facts(w.Identity.Root)})
	}
	slices.SortStableFunc(l.Rows, func(a, b row) int { return strings.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label)) })
	return l
}

// list returns the project's "threads", "handovers" or "conversations", or else the members of the thread with that ID.
func (p project) list(name string) (list, error) {
	l := list{Title: p.Name()}
	for _, label := range []string{"Threads", "Handovers", "Conversations"} {
		filter := strings.ToLower(label)
		l.Filters = append(l.Filters, link{Label: label, List: p.address("projects", filter), Current: filter == name})
	}
	switch name {
	case "threads":
		for _, t := range p.Threads() {
			l.Rows = append(l.Rows, threadRow(t))
		}
		return l, nil
	case "handovers", "conversations":
		listing, err := p.Entries(true)
		l.Problems = listing.Problems
		l.Rows = p.entryRows(slices.DeleteFunc(listing.Rows, func(r workspace.Row) bool {
			return (r.Kind == workspace.KindAutomatic) != (name == "conversations")
		}))
		return l, err
	}
	page, err := p.Thread(name)
	l.Title, l.Rows = p.Name()+" · "+cmp.Or(page.Branch, page.Title), p.entryRows(page.Members)
	return l, err
}

func rowOf(r workspace.Row, address string) row {
	return row{link: link{Label: r.Title, Show: address}, Time: r.Created, State: waiting(r.State), Critical: r.Critical}
}

// waiting returns a state only if it calls for attention.
func waiting(state workspace.State) string {
	if state == workspace.StateRead || state == workspace.StateFinished || state == workspace.StateArchived || state == workspace.StatePlain {
		return ""
	}
	return string(state)
}

func threadRow(t workspace.ThreadRow) row {
	r := rowOf(t.Row, "thread/"+t.ProjectID+"/"+t.Thread)
	if r.Facts = facts(t.Branch); t.Open {
		r.Next = t.Next
	}
	return r
}

func (p project) entryRows(entries []workspace.Row) (rows []row) {
	for _, entry := range entries {
		r := rowOf(entry, p.address("entry", entry.ID))
		r.Facts = facts(kindName(entry.Kind), entry.Agent, entry.Branch)
		rows = append(rows, r)
	}
	return rows
}

func kindName(kind workspace.Kind) string {
	if kind == workspace.KindAutomatic {
		return "Conversation"
	}
	return "Handover"
}
