package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/repo"
	"takeover/internal/session"
	"takeover/internal/text"
)

// NotSaved tells the person that /handover came to nothing.
func NotSaved(state session.State) string {
	command := agentOf(state).Hooks.Traits().Commands + string(session.HandoverCommand)
	cause := "it was interrupted, or its reply was not a handover"
	if state.Failure() != "" {
		cause = "the API failed (" + text.Printable(state.Failure()) + ")"
	}
	return fmt.Sprintf("No handover was saved by %s: %s. Type %[1]s to try again.", command, cause)
}

// SaveReply saves the handover that a session has just given, if it gave one, and
// returns what to tell the person.
func (w *Workspace) SaveReply(state session.State, reply string) (notice string, err error) {
	body, ok := w.handoverIn(reply, state, state.Answered())
	if !ok && isOutright(state.Answered()) { // it may be in another of the turn's replies
		var since time.Time
		if reply != "" { // the log trails: until this turn is in it, its last reply is an earlier turn's
			since = state.Turn().Began
		}
		body, ok = handover.FromReply(loggedReply(state, since), true)
	}
	draft := handover.Entry{SessionID: state.ID(), Body: body}
	switch _, covered := state.Entry(); {
	case ok && state.Answered() == session.ByNudge:
		return w.keepAnswer(draft)
	case ok:
		return w.saveHandover(draft)
	case state.Answered() == session.ByCommand && !covered, state.Answered() == session.FollowUp && !covered && w.wasWrittenOver(state):
		return w.adoptFile(state)
	}
	return "", nil
}

func (w *Workspace) saveHandover(draft handover.Entry) (notice string, err error) {
	written, err := w.Write(draft)
	if kept, ok := errors.AsType[keptError](err); ok {
		return fmt.Sprintf("The handover could not go into %s: %v. The next conversation here still gets it.", handover.FileName, kept.cause), nil
	}
	if err != nil {
		return "", fmt.Errorf("the handover was not saved: %w", err)
	}
	return written.Saved(), written.Warning
}

// Saved confirms the write in a line.
func (written Written) Saved() string {
	return strings.TrimSpace(fmt.Sprintf("📋 Handover saved to %s (%s). The next conversation here gets it. %s", handover.FileName, details(written.Item), written.Notice))
}

func details(item Item) string {
	if item.Secrets > 0 {
		return item.ID + ", " + brief.Redacted(item.Secrets)
	}
	return item.ID
}

// keepAnswer keeps the answer to a nudge out of the project: nobody asked for a file.
func (w *Workspace) keepAnswer(draft handover.Entry) (notice string, err error) {
	draft.Outcome = handover.Unfinished
	var written Written
	if err := w.withBoard(func(b *board) (err error) {
		written, err = w.keep(b, draft)
		return err
	}); err != nil {
		return "", fmt.Errorf("the handover was not saved: %w", err)
	}
	return fmt.Sprintf("📋 The context is nearly full, so a handover was kept (%s). Carry on, or /clear to continue from it.", details(written.Item)), nil
}

// handoverIn finds the handover in a reply.
func (w *Workspace) handoverIn(reply string, state session.State, request session.Request) (string, bool) {
	if isOutright(request) {
		return handover.FromReply(reply, true)
	}
	body, ok := handover.FromReply(reply, false)
	if !ok && request == session.FollowUp {
		body, ok = handover.FromReply(reply, true)
		ok = ok && w.isRevision(body, state)
	}
	return body, ok && !w.isQuotation(body, state)
}

// isOutright reports whether we asked for a handover ourselves.
func isOutright(request session.Request) bool {
	return request != session.InWords && request != session.FollowUp
}

// loggedReply returns the replies of the log's last turn, unless that was interrupted or came before since.
func loggedReply(state session.State, since time.Time) string {
	logs, log := agentOf(state).Logs, state.Place().Log
	if tail, err := logs.Tail(log); err != nil || tail.Interrupted || tail.Answered.Before(since) {
		return ""
	}
	reply, _ := logs.LastReply(log)
	return reply
}

// isRevision reports whether text with no heading of ours has the sections of a
// handover, ours or those of the session's last.
func (w *Workspace) isRevision(body string, state session.State) bool {
	id, _ := state.Entry()
	last, _ := w.archive().Get(id)
	shared := 0
	for _, line := range handover.Lines(body) {
		if line.Level == 2 && (slices.Contains(handover.Sections[:], line.Section) || strings.Contains(last.Body, "\n"+line.Text+"\n")) {
			shared++
		}
	}
	return shared >= 2
}

// isQuotation reports whether the model only repeats an entry that it was given or wrote.
func (w *Workspace) isQuotation(body string, state session.State) bool {
	wrote, _ := state.Entry()
	return slices.ContainsFunc(append(slices.Clone(state.Given()), session.Given{ID: wrote}), func(given session.Given) bool {
		entry, err := w.archive().Get(given.ID)
		return err == nil && text.OneLine(entry.Body) == text.OneLine(body)
	})
}

// recoverReply saves a handover that the model gave just before its session died.
func (w *Workspace) recoverReply(b *board, state session.State, out *Delivery) {
	request := state.Expected()
	if request == session.ByCommand && w.Sessions.Note(state.ID(), session.Event{Kind: session.Wrote, At: w.Now}) != nil {
		return // it would be reported at every start
	}
	body, ok := w.handoverIn(loggedReply(state, state.Turn().Began), state, request)
	if !ok {
		if request == session.ByCommand {
			out.tell(NotSaved(state))
		}
		return
	}
	draft, there := handover.Entry{SessionID: state.ID(), Body: body}, w.forPlace(state.Place())
	if request == session.ByNudge {
		draft.Outcome = handover.Unfinished
	}
	written, err := there.keep(b, draft)
	if out.fail(err); err == nil && request != session.ByNudge && there.Root == state.Place().Root {
		out.fail(there.addToFile(b, &written, true))
	}
}

// forPlace returns the workspace as a session left it: its worktree, folder and branch.
func (w *Workspace) forPlace(place session.Place) *Workspace {
	there := &Workspace{Home: w.Home, Repo: w.Repo, Identity: w.Identity, Folder: place.Folder, head: &repo.Head{Branch: place.Branch, Commit: place.Commit}}
	if tree, ok := w.worktree(place.Root); ok {
		there.Repo = tree
	}
	return there
}
