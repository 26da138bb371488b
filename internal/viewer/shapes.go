package viewer

import (
	"slices"
	"time"
)

// list is what the page shows beside a document.
type list struct {
	Title    string   `json:"title,omitempty"`
	Filters  []link   `json:"filters,omitempty"`
	Rows     []row    `json:"rows,omitempty"`
	More     int      `json:"more,omitempty"` // rows left out
	Problems []string `json:"problems,omitempty"`
}

// link leads to another list, or to another document beside the same list.
type link struct {
	Label   string `json:"label"`
	List    string `json:"list,omitempty"`
	Show    string `json:"show,omitempty"`
	Current bool   `json:"current,omitempty"`
}

type row struct {
	link
	Facts    []string  `json:"facts,omitempty"`
	Time     time.Time `json:"time,omitzero"`
	State    string    `json:"state,omitempty"`
	Critical int       `json:"critical,omitempty"`
	Next     string    `json:"next,omitempty"`
	Excerpt  string    `json:"excerpt,omitempty"`
	Marks    []string  `json:"marks,omitempty"` // the words that a search matched
}

// document is one page of a thread, an entry, a conversation or a handoff.
type document struct {
	Kind     string    `json:"kind"`
	Title    string    `json:"title"`
	Facts    []string  `json:"facts,omitempty"`
	Time     time.Time `json:"time,omitzero"`
	State    string    `json:"state,omitempty"`
	Tabs     []link    `json:"tabs,omitempty"`
	Tags     []link    `json:"tags,omitempty"`
	Warning  string    `json:"warning,omitempty"`
	NextHTML string    `json:"next_html,omitempty"`
	Members  []row     `json:"members,omitempty"`
	Sources  []link    `json:"sources,omitempty"` // by the references that end the notes
	Blocks   []block   `json:"blocks,omitempty"`
	Page     int       `json:"page"`
	Pages    int       `json:"pages"`
	// Copy comes with the rest, so that what is copied is what was shown.
	Copy string `json:"copy,omitempty"`

	SummaryHTML string    `json:"summary_html,omitempty"`
	Key         string    `json:"key,omitempty"`     // of a handoff
	Version     int       `json:"version,omitempty"` // of one in the trash
	Comments    []comment `json:"comments,omitempty"`
}

// role says how a block is set.
type role string

const (
	roleText    role = "text"
	rolePerson  role = "person"
	roleModel   role = "model"
	roleAside   role = "aside"   // folded
	roleActions role = "actions" // folded, and not Markdown
	roleFailure role = "failure" // likewise
)

type block struct {
	Role      role      `json:"role"`
	Label     string    `json:"label,omitempty"`
	Time      time.Time `json:"time,omitzero"`
	HTML      string    `json:"html,omitempty"`
	Text      string    `json:"text,omitempty"`
	Continues bool      `json:"continues,omitempty"` // the block before it
	Found     bool      `json:"found,omitempty"`

	source string
	event  int // the last of a conversation's events that it holds
}

// facts leaves out those that are not known.
func facts(all ...string) []string {
	return slices.DeleteFunc(all, func(fact string) bool { return fact == "" })
}
