package project

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"takeover/internal/config"
	"takeover/internal/handover"
)

// recentEntries is how many entries of a shelf are looked at unless all are asked for.
const recentEntries = 50

// Listing is entries, newest first, and what could not be read.
type Listing struct {
	Items    []Item
	Problems []string

	seen map[string]bool
}

// List returns the entries of HANDOVER.md and the recent automatic ones. all
// adds the other automatic ones and the archive.
func (p *Project) List(all bool) (Listing, error) {
	if all {
		return p.listWithPrefix("")
	}
	return p.list((*handover.Document).All, func(s shelf) []string { return s.latest(recentEntries) }, nil)
}

func (p *Project) listWithPrefix(prefix string) (Listing, error) {
	ids := func(s shelf) []string { return s.ids(prefix) }
	return p.list(func(d *handover.Document) iter.Seq[handover.Entry] { return d.WithPrefix(prefix) }, ids, ids)
}

// list gathers what each function picks from the file, the automatic entries and, unless nil, the archive.
func (p *Project) list(written func(*handover.Document) iter.Seq[handover.Entry], automatic, archived func(shelf) []string) (Listing, error) {
	var listing Listing
	file, fileErr := p.readFile()
	if fileErr == nil {
		entries := slices.Collect(written(file.Document))
		for _, entry := range entries {
			if entry.Plain {
				entry.Created = file.Modified
			}
			listing.add(entry, KindWritten)
		}
		listing.Problems = problemsOf(file, entries)
	}
	inFile := len(listing.Items)
	if dir, err := p.stateDir(); err == nil {
		listing.addShelf(shelf(dir), KindAutomatic, automatic(shelf(dir)))
	}
	if dir, err := p.archiveDir(); err == nil && archived != nil {
		listing.addShelf(shelf(dir), KindArchived, archived(shelf(dir)))
	}
	listing.Items = interleave(listing.Items[:inFile], listing.Items[inFile:])
	if fileErr != nil && len(listing.Items) > 0 {
		listing.Problems, fileErr = append(listing.Problems, fileErr.Error()), nil
	}
	return listing, fileErr
}

func (l *Listing) add(entry handover.Entry, kind Kind) {
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	l.Items, l.seen[entry.ID] = append(l.Items, newItem(entry, kind)), true
}

// addShelf adds those of the entries that the listing lacks.
func (l *Listing) addShelf(s shelf, kind Kind, ids []string) {
	entries, problems := s.entries(slices.DeleteFunc(ids, func(id string) bool { return l.seen[id] }))
	for _, entry := range entries {
		l.add(entry, kind)
	}
	l.Problems = append(l.Problems, problems...)
}

// interleave merges by time without reordering the file, whose dates may be wrong.
func interleave(inFile, others []Item) []Item {
	slices.SortStableFunc(others, func(a, b Item) int { return b.Created.Compare(a.Created) })
	merged := make([]Item, 0, len(inFile)+len(others))
	for _, item := range inFile {
		for len(others) > 0 && !item.Created.IsZero() && others[0].Created.After(item.Created) {
			merged, others = append(merged, others[0]), others[1:]
		}
		merged = append(merged, item)
	}
	return append(merged, others...)
}

// Waiting returns the unread entries, else the newest of any kind. The automatic
// entry of session self is left out, and so is what other worktrees archived.
func (p *Project) Waiting(self string, now time.Time) (Listing, error) {
	listing, err := p.list((*handover.Document).Unread, func(s shelf) []string {
		for _, o := range s.storedLedger().Offers {
			if o.Outcome.IsOpen() && o.Session != self && !isRunning(o.Session, now) && s.has(o.id()) {
				return []string{o.id()}
			}
		}
		return nil
	}, nil)
	unread := slices.Clone(listing.Items)
	// What a session wrote speaks for what was captured of it.
	listing.Items = slices.DeleteFunc(listing.Items, func(i Item) bool { return i.Automatic && writtenIn(unread, i.SessionID) >= 0 })
	if err != nil || len(listing.Items) > 0 {
		return listing, err
	}

	recent := func(s shelf) []string { return s.latest(recentEntries) }
	if listing, err = p.list((*handover.Document).Newest, recent, nil); err == nil && !slices.ContainsFunc(listing.Items, isWritten) {
		listing, err = p.list((*handover.Document).Newest, recent, recent)
	}
	all := slices.DeleteFunc(listing.Items, func(i Item) bool {
		return i.Automatic && i.SessionID == self || i.Kind == KindArchived && i.Root != p.Root
	})
	if listing.Items = nil; len(all) > 0 {
		newest := max(0, slices.IndexFunc(all, func(i Item) bool { return i.Outcome != handover.Talked }))
		if written := writtenIn(all, all[newest].SessionID); written >= 0 {
			newest = written
		}
		listing.Items = all[newest : newest+1]
	}
	return listing, err
}

func isWritten(i Item) bool { return !i.Automatic }

// writtenIn returns the index of the newest item that a session wrote, or -1.
func writtenIn(items []Item, sessionID string) int {
	return slices.IndexFunc(items, func(i Item) bool { return isWritten(i) && i.SessionID == sessionID })
}

// everyShelf yields the shelves of all projects, each with the kind of entry it holds.
func everyShelf(yield func(shelf, Kind) bool) {
	for _, s := range shelvesIn(worktreeFolder) {
		if !yield(s, KindAutomatic) {
			return
		}
	}
	for _, s := range shelvesIn(archiveFolder) {
		if !yield(s, KindArchived) {
			return
		}
	}
}

func shelvesIn(folder string) []shelf {
	dir, err := config.StateDir(folder)
	if err != nil {
		return nil
	}
	folders, _ := os.ReadDir(dir)
	shelves := make([]shelf, len(folders))
	for i, folder := range folders {
		shelves[i] = shelf(filepath.Join(dir, folder.Name()))
	}
	return shelves
}
