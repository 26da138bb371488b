// Package hook answers Claude Code's hooks: one function for each event.
//
// A hook never fails aloud, because exit status 2 would block the user's prompt.
// What goes wrong is logged, and shown to the person once. No wait is unbounded,
// and the hooks of every prompt start no process and read no whole transcript.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"takeover/internal/agent/claude"
	"takeover/internal/config"
	"takeover/internal/events"
	"takeover/internal/failures"
	"takeover/internal/project"
	"takeover/internal/session"
)

// How long each kind of hook waits for a lock.
const (
	startWait  = 3 * time.Second
	promptWait = 2 * time.Second
	endWait    = 250 * time.Millisecond // SessionEnd is cancelled after 1.5 s
)

// Options say how the hook was called.
type Options struct {
	Start  bool // as session-start, so the event is known
	Plugin bool // by the plugin, which steps aside for the same hook in settings
}

// call is one run of a hook.
type call struct {
	in       Input
	out      Output
	config   config.Config
	project  *project.Project
	process  session.Process
	now      time.Time
	failures []failures.Failure
}

// Run answers the hook whose input is on stdin. Its only error is ErrNoInput.
func Run(stdin io.Reader, stdout io.Writer, options Options, now time.Time) error {
	in, err := readInput(stdin)
	if errors.Is(err, ErrNoInput) {
		return err
	}
	if options.Start && in.Event == "" {
		in.Event = sessionStart
	}
	c := &call{in: in, now: now, process: session.Client()}
	c.in.PID, c.in.Headless = c.process.PID, strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk-")
	if options.Plugin && claude.HooksInSettings(c.launchDir(), in.Event) {
		return nil
	}
	if err == nil && in.Event == "" {
		err = errors.New("the hook input has no hook_event_name")
	}
	if c.fail(err); err == nil {
		c.guard(c.handle)
		c.guard(func() error { return events.Append(c.in.event()) })
	}
	c.report()
	if err == nil {
		c.guard(func() error { return relay(c.in, &c.out) })
		c.logFailures()
	}
	_ = c.out.write(stdout, in.Event) // nobody is left to tell
	return nil
}

func (c *call) handle() (err error) {
	handler := handlerOf(c.in.Event)
	if handler == nil || c.in.SessionID == "" && c.in.Event != sessionStart {
		return nil
	}
	c.config, err = config.Load()
	if c.fail(err); c.in.Headless && c.config.Headless == config.HeadlessOff {
		return nil
	}
	if c.project, err = project.ForSession(c.launchDir(), c.in.Cwd); errors.Is(err, os.ErrNotExist) {
		return nil // the folder was removed under the session, as a finished worktree is
	} else if err != nil {
		return err
	}
	c.project.LockWait = promptWait
	return handler(c)
}

func handlerOf(event string) func(*call) error {
	switch event {
	case sessionStart:
		return (*call).sessionStart
	case userPromptSubmit:
		return (*call).userPromptSubmit
	case stop:
		return (*call).stop
	case stopFailure:
		return (*call).stopFailure
	case preCompact:
		return (*call).preCompact
	case sessionEnd:
		return (*call).sessionEnd
	case notification, permissionRequest:
		return (*call).waiting
	}
	return nil
}

// launchDir is where the client was started. cwd follows the model's cd.
func (c *call) launchDir() string {
	if dir := os.Getenv("CLAUDE_PROJECT_DIR"); dir != "" {
		return dir
	}
	if c.in.Event != sessionStart {
		if record, err := session.Load(c.in.SessionID); err == nil && record.Root != "" {
			return record.Root
		}
	}
	return cmp.Or(c.in.Cwd, ".")
}

// update changes the session's record, after bringing up to date what any event can tell.
func (c *call) update(change func(*session.Record)) (*session.Record, error) {
	enlist := false
	refresh := func(r *session.Record) {
		if r.Started.IsZero() {
			r.Started, r.Since, r.State = c.now, c.now, session.Idle
		}
		// The person may check out something else before leaving; the work stays where it was done.
		if r.Root != c.project.Root || c.marksWork() {
			head := c.project.Head()
			r.Branch, r.Commit = head.Branch, head.Commit
		}
		if r.Root != c.project.Root {
			r.Root, r.Listed = c.project.Root, false
		}
		r.Transcript = cmp.Or(c.in.TranscriptPath, r.Transcript)
		r.Process, r.Tag = c.process, os.Getenv(events.TagVariable)
		r.Headless = c.in.Headless && c.config.Headless != config.HeadlessFull
		change(r)
		if enlist = !r.Listed && !r.Headless && r.State != session.Ended && r.State != session.Failed; enlist {
			r.Listed = true
		}
	}
	if c.in.SessionID == "" {
		record := &session.Record{}
		refresh(record)
		return record, nil
	}
	record, err := session.Update(c.in.SessionID, refresh)
	if enlist && err == nil && c.in.Event != sessionStart {
		c.fail(c.project.Enlist(record.ID))
	}
	return record, err
}

func (c *call) marksWork() bool {
	return c.in.Event == userPromptSubmit || c.in.Event == stop || c.in.Event == stopFailure || c.in.Event == preCompact
}

func (c *call) guard(step func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.fail(fmt.Errorf("internal error: %v", cause))
		}
	}()
	c.fail(step())
}

func (c *call) fail(errs ...error) {
	for _, err := range errs {
		if err != nil {
			c.failures = append(c.failures, failures.New(cmp.Or(c.in.Event, "hook"), err))
		}
	}
}

// logFailures returns those that could not be logged.
func (c *call) logFailures() (unlogged []failures.Failure) {
	for _, failure := range c.failures {
		if failures.Log(failure) != nil {
			unlogged = append(unlogged, failure)
		}
	}
	c.failures = nil
	return unlogged
}

// report logs this call's failures, and shows all unseen ones if the person will see the answer.
func (c *call) report() {
	unlogged := c.logFailures()
	if c.in.Headless || c.in.Event != sessionStart && c.in.Event != userPromptSubmit && c.in.Event != stop {
		return
	}
	show := failures.TakeUnshown()
	// With no log there is no knowing what was shown, so once a session has to do.
	if len(unlogged) > 0 && c.in.Event == sessionStart {
		show = append(show, unlogged[0])
	}
	for _, failure := range show {
		c.out.tell("takeover: " + failure.Message)
	}
}
