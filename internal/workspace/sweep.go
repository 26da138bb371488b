package workspace

import (
	"slices"
	"time"

	"takeover/internal/agent"
	"takeover/internal/agent/agents"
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
	return agents.Default()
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
