// Package hook answers one call of an agent's hook: it decodes the event, applies
// it to the session, carries out the effects and encodes the answer. It stores nothing.
//
// A hook never fails aloud, because a failing hook can block the user's prompt.
// What goes wrong is logged, and shown to the person once. No wait is unbounded,
// and an ordinary prompt's hook starts no process and reads no whole log.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"takeover/internal/agent"
	"takeover/internal/config"
	"takeover/internal/events"
	"takeover/internal/session"
	"takeover/internal/text"
	"takeover/internal/workspace"
)

// How long each kind of hook waits for a lock.
const (
	startWait  = 3 * time.Second
	promptWait = 2 * time.Second
	endWait    = 250 * time.Millisecond // a client cancels its last hook after a second or so
)

// Options are the world that a hook runs in.
type Options struct {
	agent.Invocation
	Agent agent.Agent
	Now   time.Time
	// Relay, if set, passes the call to a supervisor, which may answer a request for permission.
	Relay func(agent.Call, agent.Answer) agent.Verdict
	// Explain, if set, may know more of why an ID was not found.
	Explain func(err error, id string) error
}

// run is one call of a hook.
type run struct {
	Options
	call      agent.Call
	answer    agent.Answer
	workspace *workspace.Workspace
	failures  []events.Failure
	isOff     bool
}

// Run answers the hook whose input is on stdin. Its only error is ErrNoInput.
func Run(stdin io.Reader, stdout io.Writer, options Options) error {
	_, underClient := options.Agent.Hooks.Current(options.Env)
	input, err := readInput(stdin, underClient)
	if errors.Is(err, ErrNoInput) {
		return err
	}
	r := &run{Options: options}
	var decodeErr error
	if r.call, decodeErr = r.Agent.Hooks.Decode(input, r.Invocation); r.call.Ignore {
		return nil
	}
	err = cmp.Or(err, decodeErr)
	if r.call.At = r.Now; err == nil {
		r.guard(r.handle)
	}
	if r.fail(err, r.call.Warning); err == nil && !r.isOff {
		r.guard(func() error { return events.Append(r.call.Logged) })
	}
	r.report()
	if err == nil && r.Relay != nil {
		r.guard(func() error {
			r.answer.Verdict = r.Relay(r.call, r.answer)
			return nil
		})
		r.logFailures()
	}
	_, _ = stdout.Write(r.Agent.Hooks.Encode(r.call, r.answer)) // nobody is left to tell
	return nil
}

func (r *run) handle() error {
	call, traits := r.call, r.Agent.Hooks.Traits()
	// A start that races its first prompt is answered with that prompt, so that the two have an order.
	if call.Kind == "" || call.Session == "" && call.Kind != session.Started || traits.RacingStart && call.Kind == session.Started {
		return nil
	}
	home, err := workspace.OpenHome(r.Env, r.Now)
	if r.fail(err); call.Unattended && home.Config.Headless == config.HeadlessOff {
		return nil
	}
	var known session.State
	if call.Launch == "" || call.Kind == session.Replied || traits.SilentFailures || traits.RacingStart {
		known, _ = home.Sessions.Load(call.Session)
	}
	launch := cmp.Or(call.Launch, known.Place().Launch, call.Cwd, ".")
	r.workspace, err = home.ForSession(launch, call.Cwd)
	if r.workspace == nil && errors.Is(err, fs.ErrNotExist) {
		return nil // the folder was removed under the session, as a finished worktree is
	}
	if r.fail(err); r.workspace == nil {
		return nil
	}
	if err := r.workspace.CheckOn(); err != nil {
		if r.isOff = true; call.Command != "" {
			r.refuse(err.Error())
		}
		return nil
	}

	event := call.Event
	event.Place, event.Aside, event.Last = r.place(launch), isAside(call), traits.SilentCompactions
	switch call.Kind {
	case session.Prompted:
		if traits.SilentFailures {
			home.Observe(known)
		}
		if start, missed := missedStart(known, event); missed && traits.RacingStart {
			r.apply(start)
		}
	case session.Replied:
		event.NearlyFull = home.Config.Capture && home.Config.Nudge && !call.Unattended && !known.Place().Unattended && home.NearlyFull(known, *event.Place, call.Window)
	case session.Compacting:
		if call.Automatic {
			home.NoteCompaction(*event.Place)
		}
	}
	r.apply(event)
	return nil
}

func (r *run) place(launch string) *session.Place {
	w, call := r.workspace, r.call
	return &session.Place{
		Agent: r.Agent.Name, Repo: w.Identity.ID, Root: w.Root, Launch: launch, Folder: w.Folder, Branch: w.Head().Branch, Commit: w.Head().Commit,
		Log: call.Log, Model: call.Model, Client: call.Client, Tag: r.Env(events.TagVariable),
		Unattended: call.Unattended && w.Config.Headless != config.HeadlessFull, Unrecorded: !w.Config.Capture,
	}
}

// missedStart returns the start that a prompt implies, if its client has had none.
func missedStart(known session.State, prompt session.Event) (start session.Event, missed bool) {
	start = session.Event{Kind: session.Started, At: prompt.At, Source: session.Resume, Place: prompt.Place}
	if known.ID() == "" {
		start.Source = session.Startup
	}
	return start, known.ID() == "" || known.Phase() == session.Ended || known.Place().Client != prompt.Place.Client
}

// isAside reports whether a handover in the reply would not be meant for us: the prompt runs
// a command of the user's own, or asks what a handover looks like.
func isAside(call agent.Call) bool {
	prompt := strings.ToLower(text.Clip(strings.TrimSpace(call.Prompt), 300))
	if word, _, _ := strings.Cut(prompt, " "); call.Command == "" && strings.LastIndexByte(word, '/') == 0 {
		return true
	}
	if asks, _, ok := strings.Cut(strings.ReplaceAll(prompt, "looks like", "look like"), "look like"); ok && strings.Contains(asks, "handover") &&
		(strings.Contains(" "+asks, " what") || strings.Contains(" "+asks, " how ")) {
		return true
	}
	for _, sign := range []string{"example handover", "sample handover", "example of a handover", "handover template"} {
		if strings.Contains(prompt, sign) {
			return true
		}
	}
	return false
}

func (r *run) guard(step func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			r.fail(fmt.Errorf("internal error: %v", cause))
		}
	}()
	r.fail(step())
}

func (r *run) fail(errs ...error) {
	for _, err := range errs {
		if err != nil {
			r.failures = append(r.failures, events.NewFailure(cmp.Or(r.call.Logged.Name, "hook"), err))
		}
	}
}

// tell adds a line for the person. Outside text in it must already be printable.
func (r *run) tell(notice string) {
	if notice != "" {
		r.answer.Notice = strings.TrimPrefix(r.answer.Notice+"\n"+notice, "\n")
	}
}

// say adds to what the model is given.
func (r *run) say(context string) {
	if context != "" {
		r.answer.Context = strings.TrimPrefix(r.answer.Context+"\n\n"+context, "\n\n")
	}
}

// refuse keeps a prompt from the model, where answering it would only cost tokens.
func (r *run) refuse(reason string) { r.answer.Refusal = "takeover: " + text.Printable(reason) }

// logFailures returns those that could not be logged.
func (r *run) logFailures() (unlogged []events.Failure) {
	for _, failure := range r.failures {
		if events.LogFailure(failure) != nil {
			unlogged = append(unlogged, failure)
		}
	}
	r.failures = nil
	return unlogged
}

// report logs this call's failures, and shows all unseen ones if the person will see the answer.
func (r *run) report() {
	unlogged, kind := r.logFailures(), r.call.Kind
	if r.call.Unattended || kind != session.Started && kind != session.Prompted && kind != session.Replied && !r.Start {
		return
	}
	show := events.TakeUnshownFailures()
	// With no log there is no knowing what was shown, so once a session has to do.
	if len(unlogged) > 0 && (kind == session.Started || r.Start) {
		show = append(show, unlogged[0])
	}
	for _, failure := range show {
		r.tell("takeover: " + failure.Message)
	}
}
