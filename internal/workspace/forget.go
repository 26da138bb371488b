package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/repo"
	"takeover/internal/search"
	"takeover/internal/thread"
)

// Forgotten says what Forget did.
type Forgotten struct {
	Conversation string   // the ID of the conversation that went with the entry
	Running      bool     // its session is open, and will not be recorded again
	Staying      []string // the other entries that it wrote
	Committed    bool     // git tracks the file that held the entry
}

// Forget erases an entry, its earlier versions, and all that is kept of its
// conversation. It never leaves this repository.
func (w *Workspace) Forget(item Item) (done Forgotten, err error) {
	err = w.withBoard(func(b *board) error {
		var ids []string
		var errs []error
		if !item.Automatic {
			ids = append(w.archive().Versions(item.Entry), item.ID)
			for _, tree := range w.trees() {
				if err := w.removeFromFile(tree, item.ID); err != nil {
					return err
				}
			}
			done.Committed, _ = w.Tracks(handover.FileName)
		}
		if id := conversation.ShortID(item.SessionID); w.isConversation(item) {
			ids, done.Conversation, done.Running = append(ids, id), id, w.look(b).isRunning(item.SessionID)
			var answers []string
			done.Staying, answers = w.writtenIn(item.SessionID)
			ids = append(ids, answers...)
			done.Staying = slices.DeleteFunc(done.Staying, func(id string) bool { return id == item.ID })
		}
		b.close(func(work thread.Work) bool { return slices.Contains(ids, work.ID) })
		w.disown(b, ids...)
		for _, id := range ids {
			errs = append(errs, w.threads().Remove(id), w.dropBrief(id))
		}
		// What the ID names goes last, so that after a kill the command can be given again.
		if done.Conversation != "" {
			errs = append(errs, w.records().Forget(item.SessionID))
		}
		return errors.Join(append(errs, w.archive().Remove(ids...), w.redrawFollowers(b, ids), w.unindex(ids...))...)
	})
	return done, err
}

// isConversation reports whether an item's session is one that we hold, or could read from a log.
func (w *Workspace) isConversation(item Item) bool {
	if item.Automatic {
		return true
	}
	state, seen := w.Sessions.Load(item.SessionID)
	if seen && state.Place().Repo != w.Identity.ID {
		return false
	}
	m, _ := w.threads().Member(item.ID)
	_, err := w.records().Header(item.SessionID)
	_, kept := w.threads().Member(conversation.ShortID(item.SessionID))
	_, logged := agentNamed(item.Entry.Agent).Logs.Locate(item.SessionID)
	return !m.Foreign && (seen || err == nil || kept || logged)
}

// trees returns the repository's worktrees.
func (w *Workspace) trees() []repo.Repo {
	trees := []repo.Repo{w.Repo}
	for _, root := range w.Worktrees() {
		if tree, ok := w.worktree(root); ok && root != w.Root {
			trees = append(trees, tree)
		}
	}
	return trees
}

// writtenIn returns the handovers that a session was asked for, and all versions of its answers to the nudge.
func (w *Workspace) writtenIn(sessionID string) (asked, answers []string) {
	for _, id := range w.archive().IDs("") {
		switch entry, err := w.archive().Get(id); {
		case err != nil || entry.SessionID != sessionID:
		case entry.Outcome != "":
			answers = append(answers, id)
		case !handover.IsReplaced(id):
			asked = append(asked, id)
		}
	}
	return asked, answers
}

func (w *Workspace) removeFromFile(tree repo.Repo, id string) error {
	return w.editFile(tree, func(f *file, change *handover.Change) error {
		for entry := range f.WithPrefix(id) {
			if err := change.Remove(entry); err != nil {
				return fmt.Errorf("%s: %w", f.Path, err)
			}
		}
		return nil
	})
}

// redrawFollowers draws afresh the title and brief of each conversation that carried on one of
// these, or wrote it, since it may have taken over its words.
func (w *Workspace) redrawFollowers(b *board, ids []string) error {
	var errs []error
	ids = slices.Clone(ids)
	for _, m := range slices.Backward(w.members()) {
		if m.Written || !slices.Contains(ids, m.ID) && !slices.Contains(ids, m.Follows) && !slices.Contains(ids, m.Wrote) {
			continue
		}
		ids = append(ids, m.ID)
		errs = append(errs, w.redraw(b, m))
	}
	return errors.Join(errs...)
}

// redraw replaces all that was drawn from a conversation's record, if it has one.
func (w *Workspace) redraw(b *board, m thread.Member) error {
	r, err := w.records().Load(m.Session)
	if err != nil {
		return nil
	}
	m.Revision = r.Revision
	_, err = w.fileConversation(b, m, r, w.briefOptions(m, r), "", "")
	return errors.Join(err, w.dropBrief(m.ID))
}

// ForgetRef removes an item from its thread's notes, given as ID:N.K, or erases
// a passage of a conversation, given as ID:N.
func (w *Workspace) ForgetRef(ref string) (erased bool, err error) {
	parsed, err := search.ParseRef(ref)
	if err != nil {
		return false, err
	}
	item, err := w.Find(parsed.ID)
	if err != nil {
		return false, err
	}
	_, place, _ := strings.Cut(ref, ":")
	seq, notEvent := strconv.Atoi(place)
	if erased = notEvent == nil && item.Automatic; erased {
		return true, w.withBoard(func(b *board) error {
			if err := w.records().ForgetEvent(item.SessionID, seq); err != nil {
				return err
			}
			return errors.Join(w.redrawFollowers(b, []string{item.ID}), w.unindex(item.ID))
		})
	}
	return false, w.withBoard(func(*board) error {
		m, _ := w.threads().Member(item.ID)
		m = w.withPresentItems(m)[0]
		var found bool
		if m.Items, found = thread.Drop(m.Items, item.ID+":"+place, w.Now); !found {
			return fmt.Errorf("%s is no item of any notes; `takeover show --thread` gives their references, and `takeover edit %s` changes a handover", ref, item.ID)
		}
		return w.threads().Put(m)
	})
}
