package viewer

import (
	"cmp"
	"fmt"
	"strings"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/search"
	"takeover/internal/workspace"
)

// shownMembers is how many of a thread's conversations and handovers its page lists.
const shownMembers = 5

// thread is its members, its notes, and where the latest member left off.
func (p project) thread(id string) (document, error) {
	page, err := p.Thread(id)
	if err != nil || len(page.Members) == 0 {
		return document{}, cmp.Or(err, errNoView)
	}
	latest := page.Members[0]
	for _, open := range p.OpenThreads() {
		if open.Thread == page.ID {
			latest = open.Row
		}
	}
	d := document{
		Kind: "Thread", Title: latest.Title, Facts: facts(p.Name(), cmp.Or(page.Branch, latest.Branch)), Time: latest.Created,
		State: waiting(latest.State), NextHTML: render(latest.Next), Members: p.entryRows(page.Members[:min(len(page.Members), shownMembers)]),
	}
	if len(page.Members) > shownMembers {
		d.Members = append(d.Members, row{link: link{Label: fmt.Sprintf("All %d", len(page.Members)), List: p.address("projects", page.ID)}})
	}
	for _, note := range page.Items {
		d.Sources = append(d.Sources, p.sourceOf(note.Ref))
	}
	item, err := p.described(latest.ID)
	if err == nil && !item.Automatic { // what was written for the reader comes first
		d.addBrief(item, "Handover")
	}
	d.add(block{Role: roleText, Label: "Notes"}, page.Notes)
	if err != nil {
		d.Warning = err.Error()
		return d, nil
	}
	if item.Automatic {
		d.addBrief(item, "Brief of the latest conversation")
	}
	first, _ := item.First(p.Now, brief.Budget)
	d.Copy = strings.TrimSpace(first+"\n\n"+item.Second(p.Now, brief.Budget, page.Notes)) + "\n"
	return d, nil
}

// sourceOf leads from a note to where it was said.
func (p project) sourceOf(reference string) link {
	ref, _ := search.ParseRef(reference)
	if p.HasRecord(ref.ID) {
		return link{Label: reference, Show: fmt.Sprint(p.address("conversation", ref.ID), "?event=", ref.N)}
	}
	return link{Label: reference, Show: p.address("entry", ref.ID)}
}

// entry is a handover, or the brief of a conversation.
func (p project) entry(id string) (document, error) {
	item, err := p.described(id)
	if err != nil {
		return document{}, err
	}
	d := p.about(item, "entry")
	d.addBrief(item, "")
	return d, nil
}

func (p project) described(id string) (workspace.Item, error) {
	item, err := p.Find(id)
	items := []workspace.Item{item}
	if err == nil {
		p.Describe(items)
	}
	return items[0], err
}

// about is the head of an entry or a conversation, with a tab for each way to read it.
func (p project) about(item workspace.Item, current string) document {
	r := item.Row()
	d := document{
		Kind: kindName(r.Kind), Title: r.Title, Facts: facts(p.Name(), r.Branch, item.Agent, r.ID), Time: r.Created, State: waiting(r.State), Copy: item.Whole(p.Now),
	}
	label := "Handover"
	if r.Kind == workspace.KindAutomatic {
		label = "Brief"
	}
	d.Tabs = []link{{Label: label, Show: p.address("entry", r.ID), Current: current == "entry"}}
	if id := handover.AutomaticID(r.Session); p.HasRecord(id) {
		d.Tabs = append(d.Tabs, link{Label: "Conversation", Show: p.address("conversation", id), Current: current == "conversation"})
	}
	if r.Thread != "" {
		d.Tabs = append(d.Tabs, link{Label: "Thread", Show: p.address("thread", r.Thread)})
	}
	return d
}

func (d *document) addBrief(item workspace.Item, label string) {
	if drift := item.Drift.Summary(); drift != "" {
		d.Warning = "Since then: " + drift
	}
	d.Warning = cmp.Or(item.Problem, d.Warning)
	body := item.Body
	if heading, rest, _ := strings.Cut(body, "\n"); strings.HasPrefix(heading, "# ") && strings.HasSuffix(strings.TrimSpace(heading), d.Title) {
		body = rest // the page has that title already
	}
	d.add(block{Role: roleText, Label: label}, body)
	d.add(block{Role: roleText, Label: "From its conversation"}, item.After)
	d.add(block{Role: roleAside, Label: "More of what was said"}, item.More)
}
