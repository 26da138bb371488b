package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"takeover/internal/brief"
	"takeover/internal/handover"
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

// isNews reports whether a pointer is worth giving. A person who asks gets it again.
func (c *composer) isNews(d thread.Decision) bool {
	return c.arrival.ByHand && d.Unread || !c.board.wasPointed(d.ID, d.Delivery)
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
	if !item.Plain {
		item.Drift = c.drift(item.Entry)
	}
	return Delivered{Item: item}, ids
}

// claim notes that the session has been given an entry, under those IDs.
func (c *composer) claim(delivered Delivered, ids []string, room int) {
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

func (c *composer) point(decisions []thread.Decision) {
	for _, d := range decisions {
		if !c.isNews(d) {
			continue
		}
		if len(c.out.Pointers) == maxPointers {
			c.out.More++
		} else if item, ok := c.load(d.ID); ok {
			c.pointTo(item, whyPointed(d.Delivery))
		}
		switch {
		case c.arrival.ByHand:
		case d.Delivery == thread.PointOld: // it counts as given only once a model has answered
			c.receipt.Claims = append(c.receipt.Claims, d.ID)
			c.board.point(d.ID, thread.PointOpen)
		default:
			c.board.point(d.ID, d.Delivery)
		}
	}
	if c.out.More > 0 {
		c.out.say(fmt.Sprintf("takeover: `takeover show` prints the other unread handovers (at least %d).", c.out.More))
	}
}

func (c *composer) pointTo(item Item, why string) {
	c.out.Pointers = append(c.out.Pointers, Pointer{item.Brief, why})
	c.out.say(item.Pointer(c.Now, why))
}

// pointToOtherFiles names, once, what looks like a handover under another name.
func (c *composer) pointToOtherFiles() {
	names := slices.DeleteFunc(handover.OtherFiles(c.Root), func(name string) bool { return c.board.wasPointed(name, thread.PointPlain) })
	if len(names) == 0 || text.Units(c.out.Context) > brief.Budget-brief.PointerBudget {
		return
	}
	if name := text.Printable(names[0]); c.arrival.ByHand {
		c.out.tell(OtherFileHint(name))
	} else {
		c.out.say(fmt.Sprintf("takeover: %q at the project's root looks like a handover. Not loaded. If the user refers to earlier work, read it.", name))
		c.out.tell("📎 " + OtherFileHint(name))
		c.board.point(names[0], thread.PointPlain)
	}
}

// OtherFileHint tells the person what to do with a handover under another name.
func OtherFileHint(name string) string {
	return fmt.Sprintf("%s looks like a handover; `takeover write %[1]s` has the next conversation get it.", name)
}

func whyPointed(delivery thread.Delivery) string {
	switch delivery {
	case thread.PointUnattended:
		return "it waits for an attended session"
	case thread.PointResumed:
		return "this conversation was resumed"
	case thread.PointOtherTerminal:
		return "it is from another terminal or an earlier conversation"
	case thread.PointOtherBranch:
		return "it was made on another branch"
	case thread.PointOtherFolder:
		return "it was made in another folder"
	case thread.PointFinished:
		return "that conversation ended normally"
	case thread.PointPlain:
		return handover.FileName + " has no front matter"
	case thread.PointOld:
		return "it was left unfinished over a week ago"
	case thread.PointOpen:
		return "it is open work that nobody has taken up"
	}
	return "there was no room for it"
}
