package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/brief"
	"takeover/internal/config"
	"takeover/internal/handover"
)

// Kind says where an entry is kept.
type Kind string

// The kinds.
const (
	KindWritten   Kind = "written"
	KindPlain     Kind = "plain" // text in HANDOVER.md with no front matter
	KindAutomatic Kind = "automatic"
	KindArchived  Kind = "archived" // written, and no longer in the file
)

// Item is an entry, cleaned, and where it is kept.
type Item struct {
	brief.Brief
	Kind Kind
}

func newItem(entry handover.Entry, kind Kind) Item {
	if entry.Plain {
		kind = KindPlain
	}
	return Item{Brief: brief.New(entry, kind == KindAutomatic), Kind: kind}
}

// State says in a word whether the item is waiting for anyone.
func (i Item) State() string {
	switch {
	case i.Kind == KindPlain, i.Kind == KindArchived:
		return string(i.Kind)
	case i.Undecided:
		return "broken"
	case i.Read:
		return "read"
	case i.Kind == KindAutomatic && i.Outcome != handover.Unfinished:
		return "finished"
	}
	return "unread"
}

// Listing is a project's entries, newest first, and what could not be read.
type Listing struct {
	Items    []Item
	Problems []string
}

// List returns the entries of HANDOVER.md and the automatic ones, and with archived those too.
func (p *Project) List(archived bool) (Listing, error) { return p.list("", archived) }

func (p *Project) list(prefix string, archived bool) (Listing, error) {
	var listing Listing
	var inFile []Item
	seen := map[string]bool{}
	file, fileErr := p.readFile()
	if fileErr == nil {
		var entries []handover.Entry
		for entry := range file.WithPrefix(prefix) {
			if entry.Plain {
				entry.Created = file.Modified
			}
			entries, seen[entry.ID] = append(entries, entry), true
			inFile = append(inFile, newItem(entry, KindWritten))
		}
		listing.Problems = problemsOf(file, entries)
	}
	if dir, err := p.stateDir(); err == nil {
		listing.addShelf(shelf(dir), KindAutomatic, prefix, seen)
	}
	if dir, err := p.archiveDir(); err == nil && archived {
		listing.addShelf(shelf(dir), KindArchived, prefix, seen)
	}
	listing.Items = interleave(inFile, listing.Items)
	if fileErr != nil && len(listing.Items) > 0 {
		listing.Problems, fileErr = append(listing.Problems, fileErr.Error()), nil
	}
	return listing, fileErr
}

func (l *Listing) addShelf(s shelf, kind Kind, prefix string, seen map[string]bool) {
	entries, problems := s.entries(prefix, seen)
	for _, entry := range entries {
		l.Items, seen[entry.ID] = append(l.Items, newItem(entry, kind)), true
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
	listing, err := p.List(false)
	if err == nil && !slices.ContainsFunc(listing.Items, func(i Item) bool { return !i.Automatic }) {
		listing, err = p.List(true)
	}
	all := slices.DeleteFunc(listing.Items, func(i Item) bool {
		return i.Automatic && i.SessionID == self || i.Kind == KindArchived && i.Root != p.Root
	})
	listing.Items = nil
	sessions := map[string]bool{}
	for _, item := range all {
		sessions[item.SessionID] = sessions[item.SessionID] || item.Kind == KindWritten && !item.Read
	}
	automatic := false // only the newest one is waiting
	for _, item := range all {
		switch {
		case item.Read:
		case !item.Automatic:
			listing.Items = append(listing.Items, item)
		case item.Outcome == handover.Unfinished && !automatic && !sessions[item.SessionID] && !isRunning(item.SessionID, now):
			listing.Items, automatic = append(listing.Items, item), true
		}
	}
	if len(listing.Items) == 0 && len(all) > 0 {
		listing.Items = []Item{newestOf(all)}
	}
	return listing, err
}

// newestOf prefers work to mere talk, and what a session wrote to what was captured of it.
func newestOf(all []Item) Item {
	newest := all[max(0, slices.IndexFunc(all, func(i Item) bool { return i.Outcome != handover.Talked }))]
	for _, item := range all {
		if !item.Automatic && item.SessionID == newest.SessionID {
			return item
		}
	}
	return newest
}

// ErrNoEntry means that no entry has such an ID.
var ErrNoEntry = errors.New("no entry")

// Find returns the entry whose ID begins with prefix.
func (p *Project) Find(prefix string) (Item, error) {
	prefix = strings.ToLower(strings.TrimSpace(prefix))
	if prefix == "" {
		return Item{}, errors.New("the ID is empty; `takeover list` shows the IDs")
	}
	listing, err := p.list(prefix, true)
	if err != nil {
		return Item{}, err
	}
	return onlyOne(listing, prefix)
}

// FindAnywhere is Find, and then the same in the state of other projects, which search can name.
func (p *Project) FindAnywhere(prefix string) (item Item, here bool, err error) {
	if item, err = p.Find(prefix); !errors.Is(err, ErrNoEntry) {
		return item, true, err
	}
	var listing Listing
	seen := map[string]bool{}
	for _, place := range shelfKinds {
		for _, s := range shelvesIn(place.folder) {
			listing.addShelf(s, place.kind, strings.ToLower(prefix), seen)
		}
	}
	item, err = onlyOne(listing, prefix)
	return item, false, err
}

var shelfKinds = [...]struct {
	folder string
	kind   Kind
}{{worktreeFolder, KindAutomatic}, {archiveFolder, KindArchived}}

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

func onlyOne(listing Listing, prefix string) (Item, error) {
	var ids []string
	for _, item := range listing.Items {
		if item.ID == prefix { // its earlier versions begin with it too
			return item, nil
		}
		ids = append(ids, item.ID)
	}
	slices.Sort(ids)
	switch ids = slices.Compact(ids); len(ids) {
	case 0:
		return Item{}, fmt.Errorf("%w %q; `takeover list --all` shows the IDs", ErrNoEntry, prefix)
	case 1:
		return listing.Items[0], nil
	}
	return Item{}, fmt.Errorf("%q could be %d entries, such as %s and %s; give more of the ID", prefix, len(ids), ids[0], ids[1])
}
