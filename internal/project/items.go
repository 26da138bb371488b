package project

import (
	"time"

	"takeover/internal/brief"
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
	case i.Automatic && isRunning(i.SessionID, time.Now()):
		return "running"
	case i.Automatic && !i.Outcome.IsOpen():
		return "finished"
	}
	return "unread"
}
