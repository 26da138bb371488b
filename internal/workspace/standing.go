package workspace

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"takeover/internal/agent/agents"
	"takeover/internal/brief"
	"takeover/internal/thread"
)

// Whole returns both parts of an item's brief, with its drift and its thread's notes.
func (w *Workspace) Whole(item Item) string {
	items := []Item{item}
	w.Describe(items)
	item = items[0]
	first, _ := item.First(w.Now, brief.Budget)
	return strings.TrimSpace(first + separator + item.Second(w.Now, brief.Budget, w.notes(item.Thread).Without(item.Body+item.After).Markdown()))
}

// Standing returns where the work stands, for a client that runs no hook of ours: the brief of
// what is waiting, else of the latest work, and a line for each other open thread. It marks nothing.
func (w *Workspace) Standing() (string, error) {
	_ = w.withBoard(func(b *board) error { // in a sandbox, what is already known is shown
		return w.importNewer(b, w.Now.Add(-thread.UnfinishedFor), agents.All(), time.Now().Add(importTime))
	})
	items, _, err := w.Waiting("")
	if len(items) == 0 {
		return "", err
	}
	item := items[max(0, slices.IndexFunc(items, func(i Item) bool { return i.Branch == w.Head().Branch }))]
	var others strings.Builder
	open := slices.DeleteFunc(w.OpenThreads(), func(row ThreadRow) bool { return row.Thread == item.Thread })
	for _, row := range open[:min(len(open), 10)] {
		fmt.Fprintf(&others, "- %s (%s): %s\n", row.ID, row.Branch, row.Title)
	}
	if others.Len() == 0 {
		return w.Whole(item), nil
	}
	return w.Whole(item) + separator + brief.Frame("Other open work:\n"+others.String()), nil
}
