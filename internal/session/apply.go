package session

import (
	"cmp"
	"slices"
	"time"
)

// Apply returns the state after an event, and what must be done about it, in order.
func Apply(s State, e Event) (State, []Effect) {
	l := &s.life
	if l.Began.IsZero() {
		l.Began, l.Since, l.Phase = e.At, e.At, Idle
	}
	if e.Place != nil {
		l.move(*e.Place, e)
	}
	var effects []Effect
	switch e.Kind {
	case Started:
		effects = l.start(e)
	case Prompted:
		effects = l.prompt(e)
	case Replied:
		effects = l.reply(e)
	case Compacting:
		effects = l.compact(e)
	case APIFailed:
		l.work(e.At)
		l.enter(Failed, e.At)
		l.Failure, effects = cmp.Or(e.Failure, "unknown"), []Effect{Close}
	case Exited:
		l.enter(Ended, e.At)
		if effects = []Effect{Close}; e.Source == Clear {
			l.Successor = cleared
		}
	case Asking:
		l.pause(Waiting, e.At)
	case Resting, Interrupted:
		l.pause(Idle, e.At)
	default:
		l.note(e)
		return s, nil
	}
	if !l.Listed && !l.Place.Unattended && l.Phase != Ended && l.Phase != Failed {
		// A delivery lists the session itself, under the lock that it already holds.
		if l.Listed = true; !slices.Contains(effects, Deliver) {
			effects = slices.Insert(effects, 0, List)
		}
	}
	return s, effects
}

func (l *life) move(to Place, e Event) {
	from := l.Place
	// The person may check out something else before leaving; the work stays where it was done.
	if working := e.Kind == Prompted || e.Kind == Replied || e.Kind == APIFailed || e.Kind == Compacting; !working && to.Root == from.Root {
		to.Branch, to.Commit = from.Branch, from.Commit
	}
	// Only a start can tell that somebody is there.
	if e.Kind != Started || e.Source == Compact {
		to.Unattended = to.Unattended || from.Unattended
	}
	to.Log, to.Model = cmp.Or(to.Log, from.Log), cmp.Or(to.Model, from.Model)
	l.Place, l.Listed = to, l.Listed && to.Repo == from.Repo
}

func (l *life) enter(phase Phase, now time.Time) {
	if l.Phase != phase {
		l.Phase, l.Since = phase, now
	}
}

func (l *life) work(now time.Time) {
	l.enter(Working, now)
	l.Failure, l.Successor, l.Recorded, l.Turn.Replied = "", "", behind, time.Time{}
}

// pause leaves a failure in sight, as the client does.
func (l *life) pause(phase Phase, now time.Time) {
	if l.Phase != Failed && l.Phase != Ended {
		l.enter(phase, now)
	}
}

func (l *life) start(e Event) []Effect {
	if e.Source == Compact {
		l.Window = window{Opened: e.At}
		if l.Place.Unattended {
			return []Effect{Deliver}
		}
		return []Effect{Recap}
	}
	l.Phase, l.Since, l.Successor = Idle, e.At, ""
	if e.Source != Resume && e.Source != Fork && l.Turn.Began.IsZero() {
		l.Delivery.Consults = consultedPrompts
	}
	return []Effect{Deliver}
}

func (l *life) prompt(e Event) (effects []Effect) {
	asked := l.Handover.Expected == ByCommand || l.Handover.Expected == ByNudge
	// What is typed during a turn comes at once, under that turn's ID.
	if asked && e.Turn != "" && e.Turn == l.Turn.ID && l.Phase == Working {
		return nil
	}
	if l.Handover.Expected == ByCommand && e.Command != HandoverCommand {
		effects = append(effects, ReportUnsaved)
	}
	returning := l.Failure != ""
	if l.Turn.Began.IsZero() {
		l.FirstBranch = l.Place.Branch
	}
	l.work(e.At)
	l.Turn = Turn{ID: e.Turn, Began: e.At}
	l.Handover.Expected, l.Handover.Covers = l.expectation(e), false
	if l.Delivery.Prompted.IsZero() {
		l.Delivery.Prompted = e.At
	}
	switch {
	case e.Command == TakeoverCommand:
		return append(effects, Pull)
	case e.Command == HandoverCommand:
		return append(effects, ShowNotes)
	case l.Place.Unattended || e.Automatic:
	case l.Window.OwesRecap:
		l.Window.OwesRecap = false
		return append(effects, Recap)
	case returning:
		return append(effects, CatchUp)
	case l.Delivery.Consults > 0:
		l.Delivery.Consults--
		return append(effects, Consult)
	}
	return effects
}

func (l *life) expectation(e Event) Request {
	switch {
	case e.Command == HandoverCommand:
		return ByCommand
	case e.Aside, e.Command != "", l.Place.Unattended:
		return ""
	case l.Handover.Answered == ByCommand, l.Handover.Covers:
		return FollowUp
	}
	return InWords
}

func (l *life) reply(e Event) (effects []Effect) {
	l.work(e.At)
	l.enter(Idle, e.At)
	if l.Turn.ID != e.Turn { // a prompt typed ahead starts its turn with no hook
		l.Handover.Expected, l.Handover.Covers = cmp.Or(l.Handover.Expected, l.expectation(e)), false
	}
	l.Turn.ID, l.Turn.Replied, l.Turn.Background = e.Turn, e.At, e.Background
	if l.Delivery.Returned {
		effects = append(effects, Reclaim)
	}
	l.Delivery.Claims, l.Delivery.Returned, l.Delivery.Offered = nil, false, ""
	if l.Handover.Answered, l.Handover.Expected = l.Handover.Expected, ""; l.Handover.Answered != "" {
		effects = append(effects, SaveReply)
	}
	if e.NearlyFull && !e.Continued && !l.Window.Nudged {
		// A handover that the person has just asked for serves as well.
		if l.Window.Nudged = true; l.Handover.Answered != ByCommand {
			l.work(e.At)
			l.Turn.Began, l.Handover.Expected = e.At, ByNudge
			effects = append(effects, Nudge)
		}
	}
	return effects
}

func (l *life) compact(e Event) []Effect {
	l.Recorded = behind
	// A handover written from a summary would have lost what it is for.
	if asked := l.Handover.Expected == ByCommand || l.Handover.Expected == ByNudge; asked && e.Automatic && !e.Last && !l.Window.Deferred {
		l.Window.Deferred = true
		return []Effect{DeferCompaction}
	}
	if e.Last {
		l.Window = window{Opened: e.At, OwesRecap: true}
	}
	return []Effect{AdviseSummary, Record}
}

// note takes in what takeover itself did, which calls for nothing further.
func (l *life) note(e Event) {
	switch e.Kind {
	case Received:
		l.Delivery.receive(e.Receipt, l.Phase == Working, e.At)
	case Disowned:
		l.Delivery.Claims = slices.DeleteFunc(slices.Clone(l.Delivery.Claims), func(id string) bool { return slices.Contains(e.IDs, id) })
	case Wrote:
		if len(e.IDs) > 0 {
			l.Handover.Entry, l.Handover.Covers, l.Recorded = e.IDs[0], true, behind
		}
		if l.Handover.Expected == ByCommand { // so that it is neither saved twice nor missed
			l.Handover.Expected = ""
		}
	case Restarted:
		l.Successor, l.Recorded = restarted, behind
	case Captured:
		l.captured(e.Capture)
	case Unlisted:
		l.Listed = false
	}
}

func (d *delivery) receive(r Receipt, withPrompt bool, now time.Time) {
	d.Given = slices.Concat(d.Given, r.Given)
	d.Given = d.Given[max(0, len(d.Given)-rememberedGiven):]
	if d.Claims = slices.Concat(d.Claims, r.Claims); len(r.Claims) > 0 && withPrompt {
		d.Prompted, d.Returned = now, false
	}
	d.Offered, d.TookUp, d.Thread = cmp.Or(r.Offered, d.Offered), cmp.Or(r.TookUp, d.TookUp), cmp.Or(r.Thread, d.Thread)
	if d.Review = d.Review || r.Review; r.Served {
		d.Consults = 0
	}
}

func (l *life) captured(c Capture) {
	if l.Since.After(c.Of) {
		return // it has come back to life meanwhile
	}
	if c.Ended {
		l.Phase = Ended
	}
	if l.Delivery.Returned = l.Delivery.Returned || c.Returned; !l.Delivery.Returned {
		l.Delivery.Claims = nil
	}
	switch l.Listed = false; {
	case c.Complete && c.Final:
		l.Recorded = final
	case c.Complete:
		l.Recorded = current
	}
}
