package workspace

import (
	"errors"
	"slices"
	"time"

	"takeover/internal/safefile"
	"takeover/internal/session"
)

// finish closes a stopped session, and reports whether nothing more is owed to it.
func (w *Workspace) finish(b *board, state session.State, ended bool, left time.Duration, out *Delivery) bool {
	if _, covered := state.Entry(); state.Expected() != "" && !covered {
		w.recoverReply(b, state, out)
		state, _ = w.Sessions.Load(state.ID())
	}
	if state.Closed() {
		return true
	}
	err := w.closeSession(b, state, session.Capture{Ended: ended, Final: true}, Deadlines{Log: left, Git: min(left, time.Second)})
	out.fail(err)
	return !errors.Is(err, safefile.ErrLocked)
}

// Close does what is owed to a session that has ended or failed. Whatever it
// leaves undone, the next start does.
func (w *Workspace) Close(state session.State, within Deadlines) error {
	err := w.withBoard(func(b *board) error {
		if !state.Place().Unattended || len(state.Claims()) > 0 {
			b.list(state.ID())
		}
		if err := b.save(); err != nil {
			return err
		}
		// An API failure reaches the log after its hook, so only an end is final.
		return w.closeSession(b, state, session.Capture{Final: state.Phase() == session.Ended}, within)
	})
	if errors.Is(err, safefile.ErrLocked) {
		return nil
	}
	return err
}

// closeSession gives back the entries that reached no model, and records the conversation.
func (w *Workspace) closeSession(b *board, state session.State, capture session.Capture, within Deadlines) error {
	var releaseErr, recordErr error
	if claims := state.Unanswered(); len(claims) > 0 && !reachedModel(state) {
		releaseErr = w.markAll(b, nil, claims, false)
		capture.Returned = releaseErr == nil
	}
	capture.Of = state.Since()
	seen, _ := session.Apply(state, session.Event{Kind: session.Captured, At: w.Now, Capture: session.Capture{Of: capture.Of, Ended: capture.Ended, Returned: capture.Returned}})
	capture.Complete, recordErr = w.record(b, seen, within)
	return errors.Join(releaseErr, recordErr, b.save(), w.Sessions.Note(state.ID(), session.Event{Kind: session.Captured, At: w.Now, Capture: capture}))
}

// reachedModel reports whether a model saw what a stopped session had claimed.
func reachedModel(state session.State) bool {
	if state.Prompted().IsZero() {
		return false
	}
	tail, err := agentOf(state).Logs.Tail(state.Place().Log)
	if state.Failure() != "" {
		return err == nil && tail.Answered.After(state.Prompted())
	}
	return err != nil || !tail.Answered.IsZero()
}

// Reclaim marks again what a session gave back, once a model has answered it after all.
func (w *Workspace) Reclaim(ids []string) error {
	return w.withBoard(func(b *board) error { return w.markAll(b, nil, ids, true) })
}

// CatchUp records the sessions that have worked since they were last recorded, so
// that a person who looks after a crash, or for an idle tab's work, finds it. It changes no flag.
func (w *Workspace) CatchUp() error {
	if !w.Config.Capture || w.Identity.ID == "" || !slices.ContainsFunc(w.readBoard().Sessions, w.isBehind) {
		return nil
	}
	err := w.withBoard(func(b *board) error { return w.catchUp(b, func(session.State) bool { return true }) })
	if safefile.IsReadOnly(err) { // as in an agent's sandbox
		return nil
	}
	return err
}

func (w *Workspace) catchUp(b *board, wanted func(session.State) bool) error {
	var errs []error
	deadline := time.Now().Add(sweepTime)
	for _, id := range b.Sessions {
		state := w.sessionHere(id)
		if b.err != nil || !state.Behind() || !wanted(state) {
			continue
		}
		// What a session with unanswered claims leaves depends on whether it gives them back.
		if state = w.Observe(state); len(state.Unanswered()) > 0 && !reachedModel(state) {
			continue
		}
		if within := (Deadlines{Log: time.Until(deadline), Git: time.Second}); w.hasStopped(state) {
			errs = append(errs, w.closeSession(b, state, session.Capture{}, within))
		} else {
			_, err := w.record(b, state, within)
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (w *Workspace) isBehind(sessionID string) bool {
	state, _ := w.Sessions.Load(sessionID)
	return state.Behind()
}
