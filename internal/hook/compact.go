package hook

import (
	"takeover/internal/session"
	"takeover/internal/transcript"
)

// summaryAdvice is added to the summary's prompt. After /compact the person sees it too.
const summaryAdvice = "Keep the user's corrections and constraints in their own words, each decision with its reason, " +
	"what was tried and failed, and the exact next step."

func (c *call) preCompact() error {
	automatic := c.in.Trigger == "auto"
	var tail transcript.Tail
	if automatic {
		tail, _ = transcript.ReadTail(c.in.TranscriptPath)
	}
	block := false
	record, err := c.update(func(r *session.Record) {
		r.Worked, r.Settled = true, false
		if automatic {
			r.CompactsAt = max(r.CompactsAt, tail.Fill)
		}
		// A handover written from a summary would have lost what it is for.
		if block = automatic && r.Asked != "" && !r.Deferred; block {
			r.Deferred = true
		}
	})
	if c.fail(err); block && err == nil {
		c.out.Decision, c.out.Reason = "block", "takeover: compacting after the handover is written"
		return nil
	}
	c.out.plain = summaryAdvice
	if !c.config.Capture {
		return nil
	}
	return c.project.CaptureRunning(record, compactPatience, c.now)
}
