package workspace

import (
	"errors"
	"slices"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/session"
	"takeover/internal/thread"
)

// Recap returns what a session gets back after a compaction. It marks nothing.
func (w *Workspace) Recap(state session.State, within Deadlines) (string, error) {
	b, unlock := w.lockBoard()
	defer unlock()
	var own string
	err := b.err
	if err == nil {
		_, err = w.record(b, state, within)
	}
	self := handover.AutomaticID(state.ID())
	if m, ok := w.threads().Member(self); ok && w.Config.Capture {
		if r, loadErr := w.records().Load(state.ID()); loadErr == nil {
			r = withoutHandovers(m, r)
			options := w.briefOptions(m, r)
			options.Changed, options.ChangedUnknown = w.changedSince(m, within.Git)
			own, _ = brief.Clean(brief.AfterCompaction(r, options, brief.RecapFactsBudget))
		}
	}

	const maxHandovers = 2
	var handovers []brief.Brief
	notes, threadID := w.notesFor(state)
	wrote, _ := state.Entry()
	for _, given := range slices.Backward(append(slices.Clone(state.Given()), session.Given{ID: w.unlessRemoved(wrote)})) {
		if len(handovers) == maxHandovers || given.ID == "" || given.ID == self || slices.ContainsFunc(handovers, func(b brief.Brief) bool { return b.ID == given.ID }) {
			continue
		}
		if item, err := w.memberItem(b, nil, others{}, given.ID); err == nil {
			handovers = append(handovers, item.Brief)
			if item.Thread != threadID { // no prompt took it up, yet its rules belong with it
				notes = notes.With(w.notes(item.Thread).Rules())
			}
		}
	}
	return brief.Recap(own, handovers, notes.Without(own).Markdown()), errors.Join(err, b.save())
}

// notesFor returns the notes that a session may see, and their thread.
func (w *Workspace) notesFor(state session.State) (notes thread.Notes, threadID string) {
	threadID = w.threadOf(state)
	if branches := w.featureBranches(w.Head().Branch); len(branches) > 0 {
		if use := w.threads().Branches().Find(branches[0], w.Now); use != nil {
			threadID = use.Thread
		}
	}
	if state.Review() {
		return w.notes(threadID).Rules(), threadID
	}
	return w.notes(threadID), threadID
}

// NotesForHandover returns the notes of a session's thread, for the handover that it is about to write.
func (w *Workspace) NotesForHandover(state session.State) string {
	notes, _ := w.notesFor(state)
	markdown := notes.Markdown()
	if markdown == "" {
		return ""
	}
	return brief.Context("These are the notes of earlier conversations on this work. Restate in the handover the rules, decisions and dead ends "+
		"that still hold, and say which no longer do.", markdown)
}
