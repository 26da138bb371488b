package hook

import (
	"fmt"
	"strings"
	"time"

	"takeover/internal/agent/agents"
	"takeover/internal/brief"
	"takeover/internal/session"
	"takeover/internal/text"
	"takeover/internal/workspace"
	"takeover/templates"
)

// summaryAdvice is added to the summary's prompt. After /compact the person sees it too.
const summaryAdvice = "Keep the user's corrections and constraints in their own words, each decision with its reason, " +
	"what was tried and failed, and the exact next step."

// deadlines keep a client's last hook well inside its time. The next start reads what it had no time for.
func deadlines(state session.State) workspace.Deadlines {
	if state.Phase() == session.Ended {
		return workspace.Deadlines{Log: 400 * time.Millisecond, Git: 300 * time.Millisecond}
	}
	return workspace.Deadlines{Log: 3 * time.Second, Git: time.Second}
}

// apply takes an event into the session, and carries out what follows from it.
func (r *run) apply(event session.Event) {
	switch r.workspace.LockWait = promptWait; event.Kind {
	case session.Started:
		r.workspace.LockWait = startWait
	case session.Exited:
		r.workspace.LockWait = endWait
	}
	var step session.Step
	var err error
	if r.call.Session == "" { // it is still given what is unread, and claims nothing
		step.After, step.Effects = session.Apply(session.State{}, event)
	} else {
		step, err = r.workspace.Sessions.Apply(r.call.Session, event)
	}
	if r.fail(err); err != nil && event.Command == session.HandoverCommand {
		r.refuse("/handover could not be saved: " + err.Error()) // the reply's hook would not know that it is one
		return
	}
	for _, effect := range step.Effects {
		// Unless the state says that they were done, these could repeat for ever.
		if err == nil || effect != session.Nudge && effect != session.DeferCompaction && effect != session.List {
			r.fail(r.carryOut(effect, event, step))
		}
	}
}

func (r *run) carryOut(effect session.Effect, event session.Event, step session.Step) error {
	w, state := r.workspace, step.After
	switch effect {
	case session.List:
		return w.List(state.ID())
	case session.Deliver:
		delivery := w.Start(workspace.Arrival{Session: state, Source: event.Source})
		if r.deliver(delivery); delivery.Killed { // it never reached the end, at which pruning is done
			w.Prune()
		}
	case session.Consult:
		r.deliver(w.Consult(state, r.call.Prompt))
	case session.CatchUp:
		r.deliver(w.Return(state, step.Before.Turn().Began))
	case session.Pull:
		return r.pull(state)
	case session.Recap:
		recap, err := w.Recap(state, deadlines(state))
		r.say(recap)
		return err
	case session.ShowNotes:
		r.say(w.NotesForHandover(state))
	case session.Reclaim:
		return w.Reclaim(step.Before.Claims())
	case session.SaveReply:
		notice, err := w.SaveReply(state, r.call.Reply)
		r.tell(text.Printable(notice))
		return err
	case session.ReportUnsaved:
		r.tell(workspace.NotSaved(step.Before))
	case session.Nudge:
		r.answer.Nudge = strings.TrimSpace(templates.Nudge)
	case session.DeferCompaction:
		r.answer.Refusal = "takeover: compacting after the handover is written"
	case session.AdviseSummary:
		r.answer.Advice = summaryAdvice
	case session.Record:
		return w.Record(state, deadlines(state))
	case session.Close:
		return r.close(step)
	}
	return nil
}

func (r *run) pull(state session.State) error {
	delivery, err := r.workspace.Pull(state, r.call.Argument)
	if err != nil {
		if r.Explain != nil {
			err = r.Explain(err, r.call.Argument)
		}
		r.refuse(err.Error())
		return r.workspace.Sessions.Note(state.ID(), session.Event{Kind: session.Resting, At: r.Now})
	}
	r.deliver(delivery)
	return nil
}

func (r *run) close(step session.Step) error {
	w, state := r.workspace, step.After
	err := w.Close(state, deadlines(state))
	switch {
	case state.Phase() == session.Ended:
		w.Prune()
	case err == nil && w.HasRecorded(state.ID()) && state.Failure() == session.RateLimit && step.Before.Failure() == "":
		r.tell(r.savedAtLimit())
	}
	return err
}

// savedAtLimit tells the person where the work can go on.
func (r *run) savedAtLimit() string {
	var others []string
	for _, other := range agents.All() {
		if other.Name != r.Agent.Name && other.Setup.Active(r.workspace.Root) {
			others = append(others, other.Title)
		}
	}
	where := "A new conversation here gets it."
	if len(others) > 0 {
		where = fmt.Sprintf("To go on now, open %s in this folder and type \"continue\".", strings.Join(others, " or "))
	}
	return "📋 Your work is saved. " + where
}

func (r *run) deliver(delivery *workspace.Delivery) {
	r.say(delivery.Context)
	traits := r.Agent.Hooks.Traits()
	style := brief.Style{Colour: traits.Colour && r.Env("NO_COLOR") == ""}
	for _, delivered := range delivery.Briefs {
		r.tell(delivered.Notice(r.Now, style, delivered.Cut))
	}
	for _, pointer := range delivery.Pointers {
		r.tell(pointer.PointerNotice(r.Now, pointer.Why, traits.Commands))
	}
	if delivery.More > 0 {
		r.tell(fmt.Sprintf("📎 And at least %d more; takeover list shows them.", delivery.More))
	}
	for _, notice := range delivery.Notices {
		r.tell(text.Printable(notice))
	}
	if delivery.Unmarked != nil {
		r.tell("takeover: " + text.Printable(delivery.Unmarked.Error()))
	}
	r.fail(delivery.Failures...)
}
