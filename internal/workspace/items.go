package workspace

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/thread"
)

// Kind says where an entry is kept.
type Kind string

// The kinds.
const (
	KindWritten   Kind = "written"
	KindPlain     Kind = "plain" // text in HANDOVER.md with no front matter
	KindAutomatic Kind = "automatic"
	KindArchived  Kind = "archived" // written, and not in the file
)

// State says in a word whether an entry is waiting for anyone.
type State string

// The states.
const (
	StateUnread   State = "unread"
	StateOpen     State = "open" // shown, and not taken up
	StateRead     State = "read"
	StateRunning  State = "running"
	StateFinished State = "finished"
	StateArchived State = "archived"
	StatePlain    State = "plain"
	StateBroken   State = "broken"
)

// Item is an entry, cleaned, with where it is kept.
type Item struct {
	brief.Brief
	Kind   Kind
	State  State
	Thread string
}

// Row is an entry as a list shows it.
type Row struct {
	ID       string    `json:"id"`
	Kind     Kind      `json:"kind"`
	Title    string    `json:"title"`
	Created  time.Time `json:"created,omitzero"`
	Read     bool      `json:"read"`
	Session  string    `json:"session_id,omitempty"`
	Branch   string    `json:"branch,omitempty"`
	Commit   string    `json:"commit,omitempty"`
	Critical int       `json:"critical"`
	Redacted int       `json:"redacted,omitempty"`
	State    State     `json:"state"`
	Agent    string    `json:"agent,omitempty"`
	Folder   string    `json:"folder,omitempty"`
	Thread   string    `json:"thread,omitempty"`
	Next     string    `json:"next,omitempty"`
}

// Row returns the item's row.
func (i Item) Row() Row {
	return Row{
		ID: i.ID, Kind: i.Kind, Title: i.Title(), Created: i.Created.UTC(), Read: i.Read, Session: i.SessionID, Branch: i.Branch, Commit: i.Commit,
		Critical: handover.CountCritical(i.Body), Redacted: i.Secrets, State: i.State, Agent: i.Entry.Agent, Folder: i.Folder, Thread: i.Thread, Next: brief.NextStep(i.Body),
	}
}

// Raw returns the item as one unread entry, with nothing of this machine in it, for Write to take back.
func (i Item) Raw() string {
	entry := i.Entry
	entry.Read, entry.Root, entry.Outcome, entry.Files = false, "", "", append([]string{}, entry.Files...)
	if i.Automatic {
		entry.Body = strings.TrimSpace(entry.Body + "\n\n" + i.More)
	}
	return entry.Format()
}

func memberRow(state State, m thread.Member) Row {
	title, _ := brief.Clean(m.Title)
	next, _ := brief.Clean(m.Next)
	row := Row{
		ID: m.ID, Kind: KindAutomatic, Title: title, Created: m.Ended.UTC(), Read: state == StateRead || state == StateOpen, Session: m.Session,
		Branch: m.Branch, Commit: m.Commit, Critical: m.Critical, State: state, Agent: m.Agent, Folder: m.Folder, Thread: m.Thread(), Next: next,
	}
	if m.Written {
		row.Kind = KindWritten
	}
	return row
}

// stateOf returns that of a member, as far as the board knows.
func stateOf(b *board, running others, m thread.Member) State {
	work, onBoard := b.find(m.ID)
	switch {
	case !m.Written && running.isRunning(m.Session):
		return StateRunning
	case !m.Written && !cmp.Or(work.Outcome, m.Outcome).IsOpen():
		return StateFinished
	case work.Unread:
		return StateUnread
	case onBoard:
		return StateOpen
	}
	return StateRead
}

// fileItem returns an entry of a HANDOVER.md.
func (w *Workspace) fileItem(b *board, f *file, entry handover.Entry) Item {
	entry.Root, entry.Read = f.tree.Root, entry.Read || slices.Contains(b.ReadHere, entry.ID)
	if entry.Plain {
		entry.Created = f.Modified
	}
	return w.entryItem(b, entry, KindWritten)
}

func (w *Workspace) entryItem(b *board, entry handover.Entry, kind Kind) Item {
	work, onBoard := b.find(entry.ID)
	if kind == KindArchived {
		entry.Read = !work.Unread
	}
	item := Item{Brief: brief.New(entry, false), Kind: kind, Thread: work.Thread}
	if entry.Agent != "" {
		item.Agent = agentNamed(entry.Agent).Title
	}
	if !onBoard {
		m, _ := w.threads().Member(entry.ID)
		item.Thread = m.Thread()
	}
	switch {
	case entry.Plain:
		item.Kind, item.State = KindPlain, StatePlain
	case entry.Undecided:
		item.State = StateBroken
	case !entry.Read:
		item.State = StateUnread
	case onBoard:
		item.State = StateOpen
	case kind == KindArchived:
		item.State = StateArchived
	default:
		item.State = StateRead
	}
	return item
}
