package project

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/redact"
	"takeover/internal/safefile"
	"takeover/internal/session"
	"takeover/internal/text"
)

const (
	maxPointers = 3
	// minAutomatic is the least room in which an automatic entry is still worth marking read.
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
}

// Delivered is an entry given in full.
type Delivered struct {
	brief.Brief
	Cut    bool
	unread []string // the IDs that this delivery marks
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

func (d *Delivery) say(context string) {
	if d.Context != "" {
		d.Context += separator
	}
	d.Context += context
}

// composer fills a Delivery within the budget.
type composer struct {
	*surveyor
	ledger  *ledger
	arrival Arrival
	out     *Delivery
}

func (c *composer) compose(decisions []session.Decision) {
	var full, pointers []session.Decision
	for _, d := range decisions {
		if d.Delivery == session.InFull {
			full = append(full, d)
		} else if c.isNews(d) {
			pointers = append(pointers, d)
		}
	}
	var left []session.Decision
	for i, d := range full {
		// Whatever comes after must at least be named.
		after := len(full) - i - 1 + len(left) + len(pointers)
		room := brief.Budget - text.Units(c.out.Context) - min(after, maxPointers)*(brief.PointerBudget+len(separator)) - len(separator)
		if after > maxPointers {
			room -= moreRoom
		}
		// Written entries go newest first, so none jumps one that did not fit.
		if len(left) > 0 && !d.Automatic || !c.deliver(d, room) {
			d.Delivery = session.PointNoRoom
			left = append(left, d)
		}
	}
	c.point(append(left, pointers...))
}

// isNews reports whether a pointer is worth giving. A person who asks gets it again.
func (c *composer) isNews(d session.Decision) bool {
	return c.arrival.ByHand || !c.ledger.wasPointed(d)
}

// deliver reports whether the entry was dealt with: delivered, or found missing.
func (c *composer) deliver(d session.Decision, room int) bool {
	entry, ok := c.load(d)
	if !ok {
		return true
	}
	delivered := c.prepare(c.ledger.shelf, newItem(entry, kindOf(d)))
	if !c.arrival.ByHand {
		var context string
		context, delivered.Cut = delivered.First(c.arrival.Now, room)
		if len(c.out.Briefs) > 0 && delivered.Cut && (!d.Automatic || room < minAutomatic) {
			return false
		}
		c.out.say(context)
	}
	c.out.Briefs = append(c.out.Briefs, delivered)
	return true
}

func kindOf(d session.Decision) Kind {
	if d.Automatic {
		return KindAutomatic
	}
	return KindWritten
}

// load reads an automatic entry, of which the plan knew only the offer.
func (c *composer) load(d session.Decision) (handover.Entry, bool) {
	if !d.Automatic {
		return d.Entry, true
	}
	entry, err := c.ledger.shelf.get(d.ID)
	if err != nil || entry.Read {
		c.ledger.withdraw(d.ID)
		if !errors.Is(err, fs.ErrNotExist) {
			c.out.fail(err)
		}
		return entry, false
	}
	return entry, true
}

func (c *composer) point(decisions []session.Decision) {
	for _, d := range decisions {
		if !c.isNews(d) {
			continue
		}
		if len(c.out.Pointers) == maxPointers {
			c.out.More++
		} else if entry, ok := c.load(d); ok {
			pointer := Pointer{brief.New(entry, d.Automatic), whyPointed(d.Delivery)}
			c.out.Pointers = append(c.out.Pointers, pointer)
			c.out.say(pointer.Pointer(c.arrival.Now, pointer.Why))
		}
		if !c.arrival.ByHand {
			c.ledger.point(d)
		}
	}
	if c.out.More > 0 {
		c.out.say(fmt.Sprintf("takeover: `takeover show` prints the other unread handovers (at least %d).", c.out.More))
	}
}

func whyPointed(delivery session.Delivery) string {
	switch delivery {
	case session.PointUnattended:
		return "it waits for an attended session"
	case session.PointResumed:
		return "this conversation was resumed"
	case session.PointElsewhere:
		return "it is from another terminal or an earlier conversation"
	case session.PointOtherBranch:
		return "it was made on another branch"
	case session.PointFinished:
		return "that conversation ended normally"
	case session.PointLost:
		return handover.FileName + " has gone, and this is its archived copy"
	case session.PointPlain:
		return handover.FileName + " has no front matter"
	}
	return "there was no room for it"
}

// prepare makes the brief of an item: with its drift, and joined with the other
// kind of entry that its session left.
func (s *surveyor) prepare(automatics shelf, item Item) Delivered {
	delivered := Delivered{Brief: item.Brief}
	if !item.Read && !item.Plain {
		delivered.unread = []string{item.ID}
	}
	if item.Automatic { // nobody was there to tell when it was captured
		delivered.Secrets = redact.Markers(item.Body)
	}
	id := handover.AutomaticID(item.SessionID)
	if after, err := safefile.ReadLimited(automatics.path(id, afterExtension), maxSideFile); err == nil {
		s.join(&delivered, automatics, strings.TrimSpace(string(after)))
	}
	if !item.Plain {
		delivered.Drift = s.drift(delivered.Entry)
	}
	return delivered
}

func (s *surveyor) join(d *Delivered, automatics shelf, after string) {
	record, err := session.Load(d.SessionID)
	if err != nil || record.Worked { // it has gone on since, so after is stale
		return
	}
	if d.Automatic {
		written, ok := s.writtenBy(record)
		if _, noted := s.noteOf(automatics, record); !ok || noted {
			return
		}
		d.Brief = brief.New(written, false)
	} else if record.Wrote != d.ID {
		return
	} else if automatic, err := automatics.get(handover.AutomaticID(d.SessionID)); err == nil {
		if _, noted := s.noteOf(automatics, record); noted {
			after = automatic.Body
		}
		if !automatic.Read {
			d.unread = append(d.unread, automatic.ID)
		}
	}
	d.After, _ = brief.Clean(after)
}
