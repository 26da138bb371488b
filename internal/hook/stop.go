package hook

import (
	"strings"

	"takeover/internal/session"
	"takeover/internal/text"
	"takeover/internal/transcript"
	"takeover/templates"
)

// nudgePercent of the fill at which the client compacts leaves room to write a handover.
const nudgePercent = 85

func (c *call) stop() error {
	var tail transcript.Tail
	if c.config.Capture && c.config.Nudge && !c.in.Headless {
		tail, _ = transcript.ReadTail(c.in.TranscriptPath) // no fill, no nudge
	}
	var asked session.Request
	var reclaim []string
	nudge := false
	record, err := c.update(func(r *session.Record) {
		r.Enter(session.Working, c.now)
		r.Enter(session.Idle, c.now)
		if r.Replied = c.now; r.Turn != c.in.PromptID { // a prompt typed ahead starts its turn with no hook
			r.Turn, r.Covered = c.in.PromptID, false
		}
		if r.Released {
			reclaim = r.Claims
		}
		r.Claims, r.Released = nil, false
		asked, r.Asked = r.Asked, ""
		if !r.Nudged && !c.in.StopHookActive && c.isNearlyFull(r, tail) {
			// A handover that the person has just asked for serves as well.
			r.Nudged, nudge = true, asked == ""
		}
		if nudge {
			r.Enter(session.Working, c.now)
			r.Asked, r.TurnAt = session.ByNudge, c.now
		}
	})
	// Unless the record says that it was sent, a nudge could repeat for ever.
	if c.fail(err); nudge && err == nil {
		c.out.Specific.AdditionalContext = strings.TrimSpace(templates.Nudge)
	}
	if len(reclaim) > 0 {
		c.fail(c.project.Reclaim(reclaim, c.now))
	}
	if asked == "" {
		return nil
	}
	notice, err := c.project.SaveReply(record, asked, c.in.LastAssistantMessage, c.now)
	c.out.tell(text.Printable(notice))
	return err
}

func (c *call) isNearlyFull(record *session.Record, tail transcript.Tail) bool {
	if tail.Answered.After(record.Started) && tail.Answered.Before(record.Compacted) {
		return false // the log has yet to show the compaction
	}
	return tail.Fill > 0 && tail.Fill*100 >= record.CompactThreshold(tail.Model, tail.Fill, c.launchDir())*nudgePercent
}
