package workspace

import (
	"fmt"
	"slices"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/text"
	"takeover/internal/thread"
)

// isNews reports whether a pointer is worth giving. A person who asks is told what is unread, again.
func (c *composer) isNews(d thread.Decision) bool {
	if c.arrival.ByHand {
		return d.Unread
	}
	return !c.board.wasPointed(d.ID, d.Delivery)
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
