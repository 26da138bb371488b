package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/brief"
	"takeover/internal/digest"
	"takeover/internal/handover"
	"takeover/internal/repo"
	"takeover/internal/session"
	"takeover/internal/transcript"
)

// entryOf joins what the transcript says of a session to what its hooks saw.
func (p *Project) entryOf(facts *transcript.Facts, record *session.Record, options digest.Options, body string, now time.Time) handover.Entry {
	entry := handover.Entry{
		ID: handover.AutomaticID(record.ID), SessionID: record.ID, Created: facts.Ended,
		Branch: record.Branch, Commit: record.Commit, Files: p.namedFiles(body), Body: body, Outcome: handover.Talked,
	}
	if entry.Created.IsZero() {
		entry.Created = record.Since
	}
	// In a turn that no hook ended, the session may have changed branch or committed.
	if n := len(facts.Actions); n > 0 && record.Replied.IsZero() && record.Failure == "" {
		head := p.HeadAt(facts.Actions[n-1].Time)
		entry.Branch, entry.Commit = cmp.Or(head.Branch, entry.Branch), cmp.Or(head.Commit, entry.Commit)
	}
	switch {
	case gaveBack(facts, record) && stoppedMidWork(facts, record, now):
		entry.Outcome = handover.Unanswered
	// Nobody captures another client's log except to carry its work over.
	case stoppedMidWork(facts, record, now), facts.HasOpenTasks(), record.Restarted, facts.Client != transcript.ClaudeCode:
		entry.Outcome = handover.Unfinished
	case len(facts.Edited) > 0, len(facts.Commits) > 0, len(options.Changed) > 0 && len(facts.Commands) > 0:
		entry.Outcome = handover.Edited
	}
	return entry
}

func stoppedMidWork(facts *transcript.Facts, record *session.Record, now time.Time) bool {
	switch {
	case record.Replied.After(facts.Ended): // whatever a trailing log says
		return false
	case record.Failure != "", facts.Ending == transcript.Failed:
		return true
	case record.Cleared: // the person chose to, even if Esc left no trace in the log
		return false
	}
	// The log trails the conversation, so a kill can come before the prompt is in it.
	return facts.MidWork() || facts.Ending == transcript.Finished && record.State == session.Working && record.Dead(now)
}

func (p *Project) digestOptions(facts *transcript.Facts, record *session.Record, gitWait time.Duration) digest.Options {
	options := digest.Options{Root: p.Root, Budget: brief.BodyBudget, Stopped: whyStopped(record)}
	if record.Root == "" {
		options.Root = launchRoot(facts)
	}
	if options.Root != p.Root {
		return options // the transcript is from elsewhere, so this worktree's changes are not its own
	}
	dirty, _ := p.Dirty(gitWait) // the entry is still good without these
	began := facts.Started
	if !record.Started.IsZero() && record.Started.Before(began) {
		began = record.Started
	}
	options.Changed = slices.DeleteFunc(dirty[:min(len(dirty), maxDirtyFiles)], func(file string) bool {
		info, err := os.Lstat(filepath.Join(p.Root, file))
		if err != nil { // deleted, at a time that only its folder knows
			info, err = os.Lstat(filepath.Join(p.Root, filepath.Dir(file)))
		}
		return strings.EqualFold(file, handover.FileName) || err == nil && info.ModTime().Before(began)
	})
	return options
}

// launchRoot returns the project that a transcript says it is from, which may not be on this machine.
func launchRoot(facts *transcript.Facts) string {
	if launched, err := repo.Find(facts.Cwd); err == nil && facts.Cwd != "" {
		return launched.Root
	}
	return facts.Cwd
}

// whyStopped gives what the hooks know and the transcript cannot.
func whyStopped(record *session.Record) string {
	switch {
	case record.Failure == session.RateLimit:
		return "a usage or rate limit (rate_limit)"
	case record.Failure != "":
		return "an API failure (" + record.Failure + ")"
	case record.Restarted:
		return "it was restarted as a new conversation"
	case !record.Dead(time.Now()):
		return ""
	case record.State == session.Waiting:
		return "the client was killed after asking for permission, so its last step may never have run"
	}
	return "the client was killed or crashed"
}
