package workspace

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"takeover/internal/safefile"
	"takeover/internal/thread"
)

const (
	boardName    = "board.jsonl"
	boardVersion = 1
	// lockFolder is empty. The repository's own folder is locked by its registry.
	lockFolder = "lock"

	// These bound the work of a start, however long the history.
	maxListed     = 32
	maxUnfinished = 50
	maxFinished   = 2
	maxShown      = 50 // handovers that were shown and never taken up
	maxRemembered = 2 * maxUnread
)

// board is all that a starting session needs to know of a repository's past.
type board struct {
	Version  int           `json:"v"`
	Sessions []string      `json:"sessions,omitempty"`  // those that the next start must look at, oldest first
	Work     []thread.Work `json:"work,omitempty"`      // newest first
	Pointed  []string      `json:"pointed,omitempty"`   // pointers already given
	ReadHere []string      `json:"read_here,omitempty"` // entries read, whose flag is git's or was out of reach

	path    string
	changed bool
	err     error // why it is not locked, and so cannot be changed
}

// readBoard returns the board to look at.
func (w *Workspace) readBoard() *board {
	b, err := safefile.ReadJournal[board](w.path(boardName))
	if err != nil && (!errors.Is(err, fs.ErrNotExist) || exists(w.path("briefs"))) && w.Identity.ID != "" {
		w.rebuild(&b)
	}
	b.Version, b.path, b.err = boardVersion, w.path(boardName), errors.New("the board is not locked")
	return &b
}

// lockBoard returns the board to change. If it cannot be locked it can still be
// read, and its error says why.
func (w *Workspace) lockBoard() (b *board, unlock func()) {
	var err error
	if w.Identity.ID == "" {
		err = w.register()
	}
	release := func() {}
	if err == nil {
		if unlock, err = safefile.Lock(w.path(lockFolder), w.LockWait); err == nil {
			release = unlock
		}
	}
	b = w.readBoard()
	b.err = err
	return b, func() {
		release()
		w.indexPending()
	}
}

func (w *Workspace) withBoard(work func(*board) error) error {
	b, unlock := w.lockBoard()
	defer unlock()
	if b.err != nil {
		return b.err
	}
	return errors.Join(work(b), b.save())
}

func (b *board) save() error {
	if b.err != nil || !b.changed {
		return b.err
	}
	b.changed = false
	return safefile.WriteJournal(b.path, b)
}

// rebuild replaces a damaged or lost board from the files that it summarises.
func (w *Workspace) rebuild(b *board) {
	for _, m := range w.members() {
		t, _ := w.threads().Thread(m.Thread())
		copied, err := w.archive().Get(m.ID)
		if m.Written && err == nil && !copied.Read || m.Outcome.IsOpen() && !t.Active.After(m.Ended) {
			work := workOf(m)
			work.Archived = m.Written && copied.Outcome != ""
			b.put(work)
		}
	}
	states, _ := w.Sessions.ChangedSince(w.Now.Add(-thread.UnfinishedFor))
	for _, state := range slices.Backward(states) {
		if state.Place().Repo == w.Identity.ID && !state.Closed() {
			b.list(state.ID())
		}
	}
	b.changed = true
}

func workOf(m thread.Member) thread.Work {
	return thread.Work{
		ID: m.ID, Written: m.Written, Session: m.Session, Thread: m.Thread(), Root: m.Root, Folder: m.Folder,
		Branch: m.Branch, At: m.Ended, Outcome: m.Outcome, Unread: true,
	}
}

// List has the repository's next start look at a session.
func (w *Workspace) List(sessionID string) error {
	return w.withBoard(func(b *board) error {
		b.list(sessionID)
		return nil
	})
}

func (b *board) list(sessionID string) {
	if !slices.Contains(b.Sessions, sessionID) {
		b.Sessions, b.changed = append(b.Sessions, sessionID), true
	}
}

func (b *board) find(id string) (thread.Work, bool) {
	i := slices.IndexFunc(b.Work, func(work thread.Work) bool { return work.ID == id })
	if i < 0 {
		return thread.Work{}, false
	}
	return b.Work[i], true
}

// update changes the work with that ID, if there is any.
func (b *board) update(id string, change func(*thread.Work)) {
	for i, work := range b.Work {
		if work.ID == id {
			change(&b.Work[i])
			b.changed = b.changed || b.Work[i] != work
		}
	}
}

// put adds work as news, in place of any with its ID. An unread handover is never dropped for room.
func (b *board) put(work thread.Work) {
	b.close(func(old thread.Work) bool { return old.ID == work.ID })
	b.Work, b.changed = slices.Insert(b.Work, 0, work), true
	slices.SortStableFunc(b.Work, func(x, y thread.Work) int { return y.At.Compare(x.At) })
	var shown, unfinished, finished int
	b.close(func(work thread.Work) bool {
		count, limit := &finished, maxFinished
		switch {
		case work.Written && work.Unread:
			return false
		case work.Written:
			count, limit = &shown, maxShown
		case work.Open():
			count, limit = &unfinished, maxUnfinished
		}
		*count++
		return *count > limit
	})
}

// close takes work off the board.
func (b *board) close(done func(thread.Work) bool) {
	b.Work = slices.DeleteFunc(b.Work, func(work thread.Work) bool {
		if !done(work) {
			return false
		}
		b.Pointed, b.changed = slices.DeleteFunc(b.Pointed, func(key string) bool { return strings.HasPrefix(key, work.ID+" ") }), true
		return true
	})
}

func (b *board) wasPointed(id string, why thread.Delivery) bool {
	return slices.Contains(b.Pointed, id+" "+string(why))
}

func (b *board) point(id string, why thread.Delivery) {
	if !b.wasPointed(id, why) {
		b.Pointed, b.changed = remember(b.Pointed, id+" "+string(why)), true
	}
}

// setReadHere keeps or drops a read mark that the entry's own flag does not show.
func (b *board) setReadHere(id string, read bool) {
	b.ReadHere, b.changed = slices.DeleteFunc(b.ReadHere, func(other string) bool { return other == id }), true
	if read {
		b.ReadHere = remember(b.ReadHere, id)
	}
}

func remember(list []string, item string) []string {
	return append(list[max(0, len(list)+1-maxRemembered):], item)
}
