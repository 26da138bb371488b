package workspace

import (
	"slices"
	"sync"
	"time"

	"takeover/internal/brief"
	"takeover/internal/thread"
)

// notes returns those of a thread, unless they are turned off.
func (w *Workspace) notes(threadID string) thread.Notes {
	if !w.Config.Notes || !w.Config.Capture || threadID == "" {
		return thread.Notes{}
	}
	notes := thread.NotesOf(w.withPresentItems(w.threads().Members(threadID)...))
	for i, item := range notes.Items { // the rules may be newer than the item
		notes.Items[i].Text, _ = brief.Clean(item.Text)
	}
	return notes
}

// withPresentItems draws afresh the items that members are behind with: those of an entry edited
// by hand since the last write, and of a conversation of which version 1 kept only a brief.
func (w *Workspace) withPresentItems(members ...thread.Member) []thread.Member {
	here := sync.OnceValues(func() (*file, error) { return readFile(w.Repo) })
	deadline := time.Now().Add(importTime)
	for i, m := range slices.Backward(members) {
		if m.Written {
			if f, err := here(); err == nil {
				if entry, ok := f.Find(m.ID); ok && !w.archive().Has(entry) {
					entry, _ = brief.CleanEntry(entry)
					members[i] = describeEntry(m, entry)
				}
			}
		} else if m.Revision == "" && time.Now().Before(deadline) {
			_, _ = w.readLog(w.sessionHere(m.Session), time.Until(deadline)) // without its log, it adds nothing
			if r, err := w.records().Load(m.Session); err == nil {
				members[i].Review = thread.IntentOf(firstPrompts(r, 1)) == thread.Review
				members[i].Items = thread.KeepDropped(m.Items, thread.ItemsOf(withoutHandovers(m, r)))
			}
		}
	}
	return members
}
