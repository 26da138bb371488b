// Package thread owns the conversations and handovers about one piece of work:
// which belong together, the notes that they leave, and the two tables that say
// what a start and a prompt are given. All but Store is pure.
//
// In a repository's folder, members/ID.json is one Member, threads/ID.json one
// Thread, and threads/branches.json says which thread each branch name has had.
package thread

import (
	"slices"
	"time"

	"takeover/internal/handover"
)

// Member is a conversation or a written handover, as far as threads need to know it.
type Member struct {
	Version int      `json:"v"`
	ID      string   `json:"id"`
	Written bool     `json:"written,omitempty"`
	Session string   `json:"session,omitempty"`
	Agent   string   `json:"agent,omitempty"`
	Threads []string `json:"threads,omitempty"` // the last is the one that it left off in
	Follows string   `json:"follows,omitempty"` // the member that it carried on
	Wrote   string   `json:"wrote,omitempty"`   // a conversation's latest handover

	Root   string    `json:"root,omitempty"`
	Folder string    `json:"folder,omitempty"` // where in the worktree it was launched
	Branch string    `json:"branch,omitempty"`
	Commit string    `json:"commit,omitempty"`
	Began  time.Time `json:"began,omitzero"`
	Ended  time.Time `json:"ended"`

	Outcome  handover.Outcome `json:"outcome,omitempty"`
	Review   bool             `json:"review,omitempty"`
	Foreign  bool             `json:"foreign,omitempty"` // written on another machine, so nothing of it enters the notes
	Title    string           `json:"title"`
	Next     string           `json:"next,omitempty"`
	Critical int              `json:"critical,omitempty"`
	Files    []string         `json:"files,omitempty"` // that it edited or names
	Items    []Item           `json:"items,omitempty"`
	// Revision is that of the record which this was drawn from, and Turn the time of its latest turn.
	Revision string    `json:"revision,omitempty"`
	Turn     time.Time `json:"turn,omitzero"`
}

// Thread returns the thread that the member left off in.
func (m Member) Thread() string {
	if len(m.Threads) == 0 {
		return ""
	}
	return m.Threads[len(m.Threads)-1]
}

// Thread is one piece of work. Its ID is that of its first member.
type Thread struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Branch  string    `json:"branch,omitempty"` // a feature branch
	Active  time.Time `json:"active"`
	Members []string  `json:"members"`
}

// Work is what a member leaves for whoever comes next. Its thread is open until
// the work is taken up or closed.
type Work struct {
	ID      string    `json:"id"`
	Written bool      `json:"written,omitempty"`
	Session string    `json:"session,omitempty"`
	Thread  string    `json:"thread,omitempty"`
	Root    string    `json:"root"`
	Folder  string    `json:"folder,omitempty"`
	Branch  string    `json:"branch,omitempty"`
	At      time.Time `json:"at"`
	// Outcome is a conversation's. A handover that answered the nudge is Unfinished.
	Outcome handover.Outcome `json:"outcome,omitempty"`

	Unread   bool   `json:"unread,omitempty"`
	Archived bool   `json:"archived,omitempty"` // the archive holds the only copy
	Unborn   bool   `json:"unborn,omitempty"`   // its branch has yet to be seen here, so cannot have been deleted
	ShownTo  string `json:"shown_to,omitempty"` // the session that had it at its start
	Holder   string `json:"holder,omitempty"`   // the session that took it up
}

// Open reports whether there is anything to take over. Finished work is worth a pointer at most.
func (w Work) Open() bool { return w.Written || w.Outcome.IsOpen() }

// Use is one use of a branch name.
type Use struct {
	Thread string    `json:"thread"`
	Born   time.Time `json:"born,omitzero"`
	Active time.Time `json:"active"`
	// Awaited means that the work came before its branch did, as a colleague's handover can.
	Awaited bool `json:"awaited,omitempty"`
}

// Branches holds the uses of each feature branch's name, oldest first.
type Branches map[string][]Use

// Branch is a feature branch as git knows it now.
type Branch struct {
	Name    string
	Former  []string  // its earlier names
	Born    time.Time // zero if unknown
	Awaited bool      // it has yet to be made here
}

// Find returns the use of a branch that work done at that time belongs to, or nil.
func (b Branches) Find(branch Branch, at time.Time) *Use {
	for _, name := range append([]string{branch.Name}, branch.Former...) {
		for i, use := range slices.Backward(b[name]) {
			// Git dates a birth to the second, and forgets it when the reflog expires.
			isPresent := use.Awaited || use.Born.Equal(branch.Born) || use.Active.After(branch.Born.Add(time.Second))
			if branch.Born.IsZero() || isPresent == !at.Before(branch.Born) {
				return &b[name][i]
			}
		}
	}
	return nil
}

// Join returns the threads of a member that worked on those feature branches and
// took up that thread, which may be "". It notes new uses in b.
func (b Branches) Join(m Member, branches []Branch, tookUp string) []string {
	threads := slices.Clone(m.Threads)
	join := func(id string) {
		threads = append(slices.DeleteFunc(threads, func(t string) bool { return t == id }), id)
	}
	if tookUp != "" {
		join(tookUp)
	}
	for _, branch := range branches {
		use := b.Find(branch, m.Ended)
		if use == nil {
			born := branch.Born
			if m.Ended.Before(born) {
				born = time.Time{}
			}
			b[branch.Name] = append(b[branch.Name], Use{Thread: b.threadFor(m, threads, branch), Born: born, Awaited: branch.Awaited})
			use = &b[branch.Name][len(b[branch.Name])-1]
		}
		if use.Awaited && !branch.Born.IsZero() {
			use.Awaited, use.Born = false, branch.Born
		}
		if m.Ended.After(use.Active) {
			use.Active = m.Ended
		}
		join(use.Thread)
	}
	if len(threads) == 0 {
		return []string{m.ID}
	}
	return threads
}

// threadFor gives a new branch the thread that its first member was in, unless
// that is another branch's: work that began on main goes on where it moved.
func (b Branches) threadFor(m Member, threads []string, branch Branch) string {
	id := m.ID
	if len(threads) > 0 {
		id = threads[len(threads)-1]
	}
	for _, uses := range b {
		if slices.ContainsFunc(uses, func(use Use) bool { return use.Thread == id }) {
			return handover.AutomaticID(m.ID + " " + branch.Name)
		}
	}
	return id
}
