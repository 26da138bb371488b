package workspace

import (
	"errors"
	"slices"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
	"takeover/internal/safefile"
	"takeover/internal/session"
)

const (
	// sweepTime bounds catching up on sessions that were killed. It is under the
	// time that another start waits for the board.
	sweepTime = 2500 * time.Millisecond
	// awaitSuccessor is how long a cleared session stays listed for the start that follows it.
	awaitSuccessor = time.Minute
)

func agentOf(state session.State) agent.Agent { return agentNamed(state.Place().Agent) }

// agentNamed takes a name that it does not know for the first agent's, as in state that gives none.
func agentNamed(name string) agent.Agent {
	if a, ok := agents.Named(name); ok {
		return a
	}
	return agents.All()[0]
}

// Observe returns a session's state, with any failure that only its log shows.
func (h *Home) Observe(state session.State) session.State {
	a := agentOf(state)
	if phase := state.Phase(); !a.Hooks.Traits().SilentFailures || phase != session.Working && phase != session.Waiting {
		return state
	}
	tail, _ := a.Logs.Tail(state.Place().Log)
	if tail.Failure == "" || tail.Failed.Before(state.Turn().Began) {
		return state
	}
	step, _ := h.Sessions.Apply(state.ID(), session.Event{Kind: session.APIFailed, At: tail.Failed, Failure: tail.Failure})
	return step.After
}

func (h *Home) hasStopped(state session.State) bool {
	return state.Stopped(state.Place().Client.Liveness(), h.Now)
}

func (h *Home) isDead(state session.State) bool {
	return state.Dead(state.Place().Client.Liveness(), h.Now)
}

// others is what a session learns of the others in its repository.
type others struct {
	previous session.State // just cleared or restarted in this terminal
	running  map[string]session.State
}

func (o others) isRunning(id string) bool {
	_, ok := o.running[id]
	return ok
}

// look returns which of the listed sessions are running, and changes none.
func (w *Workspace) look(b *board) others {
	found := others{running: map[string]session.State{}}
	for _, id := range b.Sessions {
		if state, ok := w.Sessions.Load(id); ok && !w.hasStopped(w.Observe(state)) {
			found.running[id] = state
		}
	}
	return found
}

// succeeds reports whether other was just cleared or restarted in this terminal.
func (a Arrival) succeeds(other session.State) bool {
	here, there := a.Session.Place(), other.Place()
	switch {
	case a.Source == session.Startup:
		return other.Restarted() && there.Tag == here.Tag && !here.Unattended
	case a.Source != session.Clear || there.Client != here.Client || there.Agent != here.Agent:
		return false
	case here.Client.Known():
		return other.Cleared() || other.Phase() != session.Ended
	}
	// With no process to go by, and an end that may come late, it is the latest from this folder.
	return there.Launch == here.Launch && (other.Cleared() || other.Phase() == session.Idle && !other.Turn().Began.IsZero())
}

// replaces reports whether this session begins in other's process, which ends other.
func (a Arrival) replaces(other session.State) bool {
	// A process has one startup, so a second cannot be grounds to take a claim back.
	unclaimed := len(other.Claims()) == 0 || !other.Prompted().IsZero()
	client := other.Place().Client
	return a.Source != "" && client.Known() && client == a.Session.Place().Client && (a.Source != session.Startup || unclaimed)
}

// sweep closes the listed sessions that have stopped, and takes them off the list.
func (w *Workspace) sweep(b *board, a Arrival, out *Delivery) others {
	found := others{running: map[string]session.State{}}
	deadline, listed, killed := time.Now().Add(sweepTime), slices.Clone(b.Sessions), false
	var kept []string
	for i, id := range listed {
		other, ok := w.Sessions.Load(id)
		if !ok || other.Place().Repo != w.Identity.ID {
			continue
		}
		if id == a.Session.ID() {
			kept, found.running[id] = append(kept, id), other
			continue
		}
		if other = w.Observe(other); a.succeeds(other) && other.Since().After(found.previous.Since()) {
			found.previous = other
		}
		if replaced := a.replaces(other); replaced || w.hasStopped(other) {
			killed = killed || other.Phase() != session.Ended
			awaited := other.Cleared() && !a.succeeds(other) && w.Now.Sub(other.Since()).Abs() < awaitSuccessor
			if left := time.Until(deadline); b.err != nil || left <= 0 || !w.finish(b, other, replaced, left, out) || awaited {
				kept = append(kept, id)
			}
			continue
		}
		if other.Abandoned(w.Now) && b.err == nil {
			out.fail(w.closeSession(b, other, session.Capture{}, Deadlines{}))
		}
		// Off the list, a session puts itself back at its next prompt.
		if len(listed)-i > maxListed || !other.Place().Client.Known() && !other.Behind() && len(other.Claims()) == 0 {
			_ = w.Sessions.Note(id, session.Event{Kind: session.Unlisted, At: w.Now})
		} else {
			kept = append(kept, id)
		}
		if !other.Abandoned(w.Now) {
			found.running[id] = other
		}
	}
	if out.Killed = killed; !slices.Equal(kept, listed) {
		b.Sessions, b.changed = kept, true
	}
	if found.previous.ID() != "" {
		found.previous, _ = w.Sessions.Load(found.previous.ID())
		delete(found.running, found.previous.ID())
	}
	return found
}

// finish closes a stopped session, and reports whether nothing more is owed to it.
func (w *Workspace) finish(b *board, state session.State, ended bool, left time.Duration, out *Delivery) bool {
	if state.Expected() == session.ByCommand {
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
		state, _ := w.Sessions.Load(id)
		if b.err != nil || state.Place().Repo != w.Identity.ID || !state.Behind() || !wanted(state) {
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
