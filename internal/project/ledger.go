package project

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/session"
)

const (
	ledgerName = "ledger.jsonl"

	// These bound the work of a session start, however long the history.
	maxListed     = 32
	maxUnfinished = 10
	maxFinished   = 2
	maxPointed    = 64
)

// ledger is all that a starting session needs to know of a worktree's past.
type ledger struct {
	Version  int      `json:"v"`
	Root     string   `json:"root"`
	Sessions []string `json:"sessions,omitempty"` // those that the next start must look at, oldest first
	Offers   []offer  `json:"offers,omitempty"`   // unread automatic entries, newest first
	Pointed  []string `json:"pointed,omitempty"`  // pointers already given
	AllRead  string   `json:"all_read,omitempty"` // the stamp of a HANDOVER.md with nothing unread

	shelf   shelf
	changed bool
	err     error // why it is not locked, and so cannot be changed
}

// offer is enough of an automatic entry to decide whether it is due.
type offer struct {
	Session string           `json:"session"`
	Branch  string           `json:"branch,omitempty"`
	At      time.Time        `json:"at"`
	Outcome handover.Outcome `json:"outcome"`
}

func (o offer) id() string { return handover.AutomaticID(o.Session) }

// openLedger locks and reads the ledger. If it cannot be locked it can still be
// read, and its error says why.
func (p *Project) openLedger() (l *ledger, unlock func()) {
	l, unlock = &ledger{}, func() {}
	dir, err := p.stateDir()
	if err != nil {
		return &ledger{err: err, shelf: noShelf}, unlock
	}
	release, lockErr := safefile.Lock(dir, p.LockWait)
	if lockErr == nil {
		unlock = release
	}
	l.shelf, l.err = shelf(dir), lockErr
	switch stored, err := safefile.ReadJournal[ledger](l.shelf.path(ledgerName, "")); {
	case err == nil:
		l.Sessions, l.Offers, l.Pointed, l.AllRead = stored.Sessions, stored.Offers, stored.Pointed, stored.AllRead
	case !errors.Is(err, fs.ErrNotExist):
		l.rebuild(p.Root)
	}
	l.Version, l.Root = 1, p.Root
	return l, unlock
}

// storedLedger reads the ledger of a worktree's shelf to look at. A missing or damaged one is empty.
func (s shelf) storedLedger() ledger {
	stored, _ := safefile.ReadJournal[ledger](s.path(ledgerName, ""))
	return stored
}

// noShelf is a path that no system can open.
const noShelf shelf = "\x00"

// rebuild replaces a damaged ledger from the files that it summarises.
func (l *ledger) rebuild(root string) {
	entries, _ := l.shelf.entries(l.shelf.latest(recentEntries))
	for _, entry := range entries {
		l.offer(entry, stoppedAt(entry, entry.Created))
	}
	records, _ := session.ChangedSince(time.Now().Add(-session.UnfinishedFor))
	for _, record := range slices.Backward(records) {
		if record.Root == root && !record.Settled {
			l.list(record.ID)
		}
	}
	l.changed = true
}

func (p *Project) withLedger(work func(*ledger) error) error {
	l, unlock := p.openLedger()
	defer unlock()
	if l.err != nil {
		return l.err
	}
	return errors.Join(work(l), l.save())
}

func (l *ledger) save() error {
	if l.err != nil || !l.changed {
		return l.err
	}
	l.changed = false
	return safefile.WriteJournal(l.shelf.path(ledgerName, ""), l)
}

func (l *ledger) list(sessionID string) {
	if !slices.Contains(l.Sessions, sessionID) {
		l.Sessions, l.changed = append(l.Sessions, sessionID), true
	}
}

// put stores an automatic entry, and offers it from at if it is unread.
func (l *ledger) put(entry handover.Entry, at time.Time) error {
	if l.err != nil {
		return l.err
	}
	if err := l.shelf.put(entry); err != nil {
		return err
	}
	l.offer(entry, at)
	return nil
}

func (l *ledger) offer(entry handover.Entry, at time.Time) {
	l.withdraw(entry.ID)
	if entry.Read {
		return
	}
	l.Offers = slices.Insert(l.Offers, 0, offer{entry.SessionID, entry.Branch, at, entry.Outcome})
	slices.SortStableFunc(l.Offers, func(a, b offer) int { return b.At.Compare(a.At) })
	unfinished, finished := 0, 0
	l.Offers = slices.DeleteFunc(l.Offers, func(o offer) bool {
		if o.Outcome.IsOpen() {
			unfinished++
			return unfinished > maxUnfinished
		}
		finished++
		return finished > maxFinished
	})
}

func (l *ledger) withdraw(id string) {
	l.Offers, l.changed = slices.DeleteFunc(l.Offers, func(o offer) bool { return o.id() == id }), true
}

// pointerKey changes when an automatic entry is updated, which makes it news again.
func pointerKey(d session.Decision) string {
	key := d.ID + " " + string(d.Delivery)
	if d.Automatic {
		key = d.ID + " " + d.Created.UTC().Format("0102150405")
	}
	return key
}

func (l *ledger) wasPointed(d session.Decision) bool {
	return slices.Contains(l.Pointed, pointerKey(d))
}

func (l *ledger) point(d session.Decision) {
	l.Pointed, l.changed = append(l.Pointed[max(0, len(l.Pointed)+1-maxPointed):], pointerKey(d)), true
}

// Enlist has the next start in this worktree look at a session.
func (p *Project) Enlist(sessionID string) error {
	return p.withLedger(func(l *ledger) error {
		l.list(sessionID)
		return nil
	})
}
