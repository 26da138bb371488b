package workspace

import (
	"cmp"
	"fmt"
	"slices"

	"takeover/internal/brief"
	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/redact"
	"takeover/internal/safefile"
	"takeover/internal/thread"
)

// maxEarlier is how many conversations back a brief looks for what is still open.
const maxEarlier = 3

// storedBrief saves a start from choosing sentences, and keeps what only the moment
// of stopping knew. Without one, a brief is made from the record.
type storedBrief struct {
	Version int          `json:"v"`
	Own     brief.Digest `json:"own,omitzero"`
	// Supplement is what the handover Of lacks.
	Supplement brief.Digest `json:"supplement,omitzero"`
	Of         string       `json:"of,omitempty"`
}

func (w *Workspace) briefPath(id string) string { return w.path("briefs", id+".json") }

func (w *Workspace) saveBrief(m thread.Member, r *conversation.Record, options brief.Options) error {
	stored := storedBrief{Version: 1}
	r = withoutHandovers(m, r)
	if written, err := w.archive().Get(w.unlessRemoved(m.Wrote)); err == nil {
		stored.Of, stored.Supplement = written.ID, brief.Supplement(r, written, options)
	} else {
		stored.Own = brief.Automatic(r, options)
	}
	return safefile.WriteJSON(w.briefPath(m.ID), stored, safefile.Unsynced)
}

// unlessRemoved returns the ID of a handover that was written here, or "" if the user has removed it.
func (w *Workspace) unlessRemoved(id string) string {
	m, _ := w.threads().Member(id)
	return m.ID
}

func (w *Workspace) dropBrief(id string) error { return safefile.Remove(w.briefPath(id)) }

func (w *Workspace) briefOptions(m thread.Member, r *conversation.Record) brief.Options {
	options := brief.Options{Root: m.Root}
	for id := m.Follows; id != "" && len(options.Earlier) < maxEarlier; {
		earlier, ok := w.threads().Member(id)
		foreign := earlier.Foreign || !ok && slices.Contains(w.readBoard().ReadHere, id) // git brought it
		if written, err := w.archive().Get(cmp.Or(w.unlessRemoved(earlier.Wrote), id)); err == nil && !foreign {
			options.EarlierWritten = written.Body
		}
		if !ok || earlier.Written {
			break
		}
		record, err := w.records().Load(earlier.Session)
		if err != nil {
			break
		}
		record = withoutHandovers(earlier, record)
		if options.Earlier, id = slices.Insert(options.Earlier, 0, record), earlier.Follows; options.EarlierWritten != "" {
			break
		}
	}
	return options
}

// digestOf returns a conversation's own brief or, given its handover, what that lacks.
func (w *Workspace) digestOf(m thread.Member, written *handover.Entry) (brief.Digest, error) {
	stored, _ := safefile.ReadJSON[storedBrief](w.briefPath(m.ID))
	switch {
	case written == nil && stored.Own.First != "":
		return stored.Own, nil
	case written != nil && stored.Of == written.ID:
		return stored.Supplement, nil
	}
	r, err := w.records().Load(m.Session)
	if err != nil {
		return brief.Digest{}, fmt.Errorf("the record of conversation %s cannot be read: %w", m.ID, err)
	}
	if r = withoutHandovers(m, r); written != nil {
		return brief.Supplement(r, *written, w.briefOptions(m, r)), nil
	}
	return brief.Automatic(r, w.briefOptions(m, r)), nil
}

// conversationItem returns a conversation with its own brief as its text.
func (w *Workspace) conversationItem(state State, m thread.Member) (Item, error) {
	digest, err := w.digestOf(m, nil)
	return automaticItem(state, m, digest), err
}

func automaticItem(state State, m thread.Member, digest brief.Digest) Item {
	item := Item{Kind: KindAutomatic, State: state, Thread: m.Thread(), Brief: brief.New(handover.Entry{
		ID: m.ID, SessionID: m.Session, Created: m.Ended, Read: state == StateRead, Branch: m.Branch, Commit: m.Commit,
		Folder: m.Folder, Files: m.Files, Outcome: m.Outcome, Root: m.Root, Body: digest.First,
	}, true)}
	item.Agent = agentNamed(m.Agent).Title
	item.More, _ = brief.Clean(digest.Second)
	item.Secrets = redact.Markers(item.Body + item.More) // nobody was there to tell when it was recorded
	return item
}

// join makes one brief of a handover and the conversation that wrote it, given either.
// It returns the IDs of both.
func (w *Workspace) join(b *board, item Item) (Item, []string) {
	m, ok := w.threads().Member(handover.AutomaticID(item.SessionID))
	if !ok || w.unlessRemoved(m.Wrote) == "" || !item.Automatic && m.Wrote != item.ID {
		return item, []string{item.ID}
	}
	if item.Automatic {
		written, err := w.writtenItem(b, nil, m.Wrote)
		if err != nil {
			return item, []string{item.ID}
		}
		item = written
	}
	if digest, err := w.digestOf(m, &item.Entry); err == nil {
		item.After, _ = brief.Clean(digest.First)
		item.More, _ = brief.Clean(digest.Second)
	}
	return item, []string{item.ID, m.ID}
}

// writtenItem returns a written entry from the file that has it, else from the archive.
// f is this worktree's file, if the caller has it.
func (w *Workspace) writtenItem(b *board, f *file, id string) (Item, error) {
	work, _ := b.find(id)
	inFile := func(root string) (Item, bool) {
		holder := f
		if tree, live := w.worktree(root); live && !work.Archived && (f == nil || tree.Root != w.Root) {
			holder, _ = readFile(tree)
		}
		if holder != nil {
			if entry, ok := holder.Find(id); ok {
				return w.fileItem(b, holder, entry), true
			}
		}
		return Item{}, false
	}
	if item, ok := inFile(work.Root); ok {
		return item, nil
	}
	copied, err := w.archive().Get(id)
	if err != nil {
		return Item{}, err
	}
	if work.Root == "" && copied.Root != w.Root {
		if item, ok := inFile(copied.Root); ok {
			return item, nil
		}
	}
	return w.entryItem(b, copied, KindArchived), nil
}

// memberItem returns the entry or conversation with that whole ID.
func (w *Workspace) memberItem(b *board, f *file, running others, id string) (Item, error) {
	m, ok := w.threads().Member(id)
	if ok && !m.Written {
		return w.conversationItem(stateOf(b, running, m), m)
	}
	item, err := w.writtenItem(b, f, id)
	if err != nil {
		if header, recorded := w.records().ByShortID(id); recorded {
			return w.unfiledItem(header)
		}
	}
	return item, err
}
