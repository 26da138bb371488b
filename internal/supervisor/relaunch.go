package supervisor

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"takeover/internal/agent/claude"
	"takeover/internal/session"
	"takeover/internal/supervisor/control"
	"takeover/internal/text"
	"takeover/internal/workspace"
)

const (
	resumeWindow = 30 * time.Second
	maxCrashes   = 3
	crashWindow  = 10 * time.Minute
)

// plan is how to start a client.
type plan struct {
	args    []string
	resumes bool
	unheard bool // no hook has told us of a conversation
	outcome string
}

// ending is how a client ended.
type ending struct {
	exit   exit
	ran    time.Duration
	plan   plan
	opened bool // a conversation
	moved  claude.Report
	wanted *control.Restart
}

type cause int

const (
	finished cause = iota
	requested
	resumeFailed
	crashed
)

func (e ending) cause() cause {
	killed := e.exit.status() > 128
	switch {
	case e.wanted != nil:
		return requested
	case !e.exit.failed():
		return finished
	// Being killed after the conversation opened says nothing against the conversation.
	case e.plan.resumes && e.ran < resumeWindow && (!e.opened || !killed):
		return resumeFailed
	case e.opened || killed:
		return crashed
	}
	return finished // a wrong flag or a declined dialog, which would only happen again
}

type crashLog []time.Time

// admit reports whether a crash at now may be followed by a relaunch.
func (l *crashLog) admit(now time.Time) bool {
	*l = append(slices.DeleteFunc(*l, func(t time.Time) bool { return now.Sub(t) >= crashWindow }), now)
	return len(*l) <= maxCrashes
}

// planAfter decides whether another client follows, and tells everyone.
func (s *Supervisor) planAfter(e ending, crashes *crashLog) (next plan, again bool, err error) {
	cause := e.cause()
	// A resumed client that opened its conversation and then failed has crashed as well.
	if (cause == crashed || cause == resumeFailed && e.opened) && !crashes.admit(time.Now()) {
		return plan{}, false, fmt.Errorf("not relaunching: Claude Code crashed %d times in %d minutes", len(*crashes), crashWindow/time.Minute)
	}
	var trouble, whyNew string
	switch cause {
	case finished:
		return plan{}, false, nil
	case requested:
		if e.wanted.Fresh {
			whyNew = "as asked"
		}
	case resumeFailed:
		trouble = fmt.Sprintf("Claude Code ended with status %d while resuming", e.exit.status())
		whyNew = "since the old one could not be resumed"
	case crashed:
		trouble = fmt.Sprintf("Claude Code crashed with status %d", e.exit.status())
	}

	stopErr := s.stopJob(e.moved)
	next = s.planNext(whyNew)
	if stopErr != nil {
		next.outcome += "; " + text.Printable(stopErr.Error())
	}
	if trouble != "" {
		trouble += "; " + next.outcome
		s.terminal.say(trouble)
	}
	if s.watcher != nil {
		s.watcher.Relaunching(trouble)
	}
	return next, true, nil
}

// planNext resumes the conversation, unless whyNew or its own state rules that out.
func (s *Supervisor) planNext(whyNew string) plan {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.conversation
	switch saved := old.saved(); {
	case whyNew != "":
	case old.id == "":
		whyNew = "since no hook reported the old one (see takeover doctor)"
	case saved == "":
		whyNew = "since the old one had nothing saved"
	default:
		return plan{
			args:    claude.RelaunchArgs(s.options.Args, saved, old.worktree),
			resumes: true,
			outcome: "restarted into conversation " + saved,
		}
	}
	outcome := "restarted into a new conversation, " + whyNew
	if old.id != "" {
		home, _ := workspace.OpenHome(os.Getenv, time.Now()) // a mistake in the settings is the hooks' to tell
		if _, err := home.Sessions.Apply(cmp.Or(old.saved(), old.id), session.Event{Kind: session.Restarted, At: home.Now}); err != nil {
			outcome += "; it may get no handover: " + text.Printable(err.Error())
		}
	}
	s.conversation = conversation{worktree: old.worktree}
	return plan{args: claude.RelaunchArgs(s.options.Args, "", old.worktree), unheard: old.id == "", outcome: outcome}
}
