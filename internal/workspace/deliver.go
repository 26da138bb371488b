package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"takeover/internal/brief"
	"takeover/internal/session"
	"takeover/internal/text"
	"takeover/internal/thread"
)

const (
	maxPointers = 3
	// minAutomatic is the least room in which a conversation's brief is still worth marking read.
	minAutomatic = 2500
	moreRoom     = 100
	separator    = "\n\n"
)

// Delivery is what a session is given.
type Delivery struct {
	Context  string // for the model
	Briefs   []Delivered
	Pointers []Pointer
	More     int      // entries beyond the pointers
	Notices  []string // for the person
	Unmarked error    // why the flags did not change
	Failures []error
	Killed   bool // a session was found that never reached its end
}

// Delivered is an entry given in full.
type Delivered struct {
	Item
	Cut bool
}

// Pointer is an entry that is only named.
type Pointer struct {
	brief.Brief
	Why string
}

func (d *Delivery) fail(err error) {
	if err != nil {
		d.Failures = append(d.Failures, err)
	}
}

func (d *Delivery) tell(notice string) {
	if notice != "" {
		d.Notices = append(d.Notices, notice)
	}
}

func (d *Delivery) say(context string) {
	if d.Context != "" && context != "" {
		d.Context += separator
	}
	d.Context += context
}

// composer fills a Delivery within the budget.
type composer struct {
	*driftMeter
	board   *board
	file    *file // this worktree's, if it is locked
	others  others
	arrival Arrival
	receipt session.Receipt
	out     *Delivery
}

func (c *composer) compose(decisions []thread.Decision) {
	var full, pointers []thread.Decision
	for _, d := range decisions {
		if d.Delivery == thread.InFull {
			full = append(full, d)
		} else if c.isNews(d) {
			pointers = append(pointers, d)
		}
	}
	var left []thread.Decision
	for i, d := range full {
		// Whatever comes after must at least be named.
		after := len(full) - i - 1 + len(left) + len(pointers)
		room := brief.Budget - text.Units(c.out.Context) - min(after, maxPointers)*(brief.PointerBudget+len(separator)) - len(separator)
		if after > maxPointers {
			room -= moreRoom
		}
		// Written entries go newest first, so none jumps one that did not fit.
		if len(left) > 0 && d.Written || !c.deliver(d, room) {
			d.Delivery = thread.PointNoRoom
			left = append(left, d)
		}
	}
	c.point(append(left, pointers...))
}

// deliver reports whether the entry was dealt with: delivered, or found missing.
func (c *composer) deliver(d thread.Decision, room int) bool {
	item, ok := c.load(d.ID)
	if !ok {
		return true
	}
	delivered, ids := c.prepare(item)
	if !c.arrival.ByHand {
		var context string
		context, delivered.Cut = delivered.First(c.Now, room)
		if len(c.out.Briefs) > 0 && delivered.Cut && (d.Written || room < minAutomatic) {
			return false
		}
		c.out.say(context)
	}
	c.claim(delivered, ids, room)
	return true
}

// prepare makes the brief of an item: joined with what else its session left, and with its drift.
func (c *composer) prepare(item Item) (Delivered, []string) {
	item, ids := c.join(c.board, item)
	return Delivered{Item: c.withDrift(item)}, ids
}

// withDrift adds what has moved since an entry. Where its first part is cut depends on that.
func (c *composer) withDrift(item Item) Item {
	if !item.Plain {
		item.Drift = c.drift(item.Entry)
	}
	return item
}

// claim notes that the session has been given an entry, under those IDs.
func (c *composer) claim(delivered Delivered, ids []string, room int) {
	if c.file != nil && delivered.State == StateUnread && !delivered.Automatic && !delivered.Ours() {
		c.out.fail(c.adoptHandWritten(c.board, c.file, delivered.Entry))
	}
	c.out.Briefs = append(c.out.Briefs, delivered)
	c.receipt.Given = append(c.receipt.Given, session.Given{ID: delivered.ID, Room: room})
	for _, id := range ids {
		if work, ok := c.board.find(id); work.Unread || !ok && id == delivered.ID && delivered.State == StateUnread {
			c.receipt.Claims = append(c.receipt.Claims, id)
		}
		c.board.update(id, func(work *thread.Work) { work.ShownTo = c.arrival.Session.ID() })
	}
}

// load returns an entry, and takes it off the board if it cannot be read.
func (c *composer) load(id string) (Item, bool) {
	item, err := c.memberItem(c.board, c.file, c.others, id)
	if err != nil {
		c.board.close(func(work thread.Work) bool { return work.ID == id })
		if !errors.Is(err, fs.ErrNotExist) {
			c.out.fail(err)
		}
	}
	return item, err == nil
}

// commit records what a session was given before any flag changes, so that a kill
// between the two loses nothing.
func (c *composer) commit() {
	id := c.arrival.Session.ID()
	receipt := &c.receipt
	if len(c.out.Pointers) > 0 {
		receipt.Offered = c.out.Pointers[0].ID
	}
	marks := slices.Clone(receipt.Claims)
	for _, given := range receipt.Given {
		c.board.update(given.ID, func(work *thread.Work) { work.ShownTo = id })
		// A claim that another terminal has not used yet moves here, or its release would undo ours.
		for _, other := range c.others.running {
			if other.ID() != id && slices.Contains(other.Claims(), given.ID) && !slices.Contains(receipt.Claims, given.ID) {
				receipt.Claims = append(receipt.Claims, given.ID)
				c.disown(c.board, given.ID)
			}
		}
	}
	if id != "" && !c.arrival.Session.Place().Unattended && (len(receipt.Given) > 0 || receipt.Offered != "" || receipt.Served) {
		c.out.fail(c.Sessions.Note(id, session.Event{Kind: session.Received, At: c.Now, Receipt: *receipt}))
	}
	c.out.fail(c.board.save())
	if len(marks) == 0 {
		return
	}
	if err := errors.Join(c.markAll(c.board, c.file, marks, true), c.savedMarks(marks)); err != nil {
		c.out.Unmarked = fmt.Errorf("could not mark the handover as read, so it will be delivered again: %w", err)
	}
}

// savedMarks saves the board. Without one, only a flag in the file can have been set.
func (c *composer) savedMarks(ids []string) error {
	if c.board.err != nil && !slices.ContainsFunc(c.board.Work, func(work thread.Work) bool {
		return slices.Contains(ids, work.ID) && (!work.Written || work.Archived)
	}) {
		return nil
	}
	return c.board.save()
}
