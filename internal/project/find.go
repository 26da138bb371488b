package project

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNoEntry means that no entry has such an ID.
var ErrNoEntry = errors.New("no entry")

// Find returns the entry whose ID begins with prefix.
func (p *Project) Find(prefix string) (Item, error) {
	prefix = strings.ToLower(strings.TrimSpace(prefix))
	if prefix == "" {
		return Item{}, errors.New("the ID is empty; `takeover list` shows the IDs")
	}
	listing, err := p.listWithPrefix(prefix)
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
	for s, kind := range everyShelf {
		listing.addShelf(s, kind, s.ids(strings.ToLower(prefix)))
	}
	item, err = onlyOne(listing, prefix)
	return item, false, err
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
