// Package search is the one ranked search over conversations, handovers and handoffs, and prints what it finds.
//
// An index is a cache that may be deleted at any time: one SQLite file for a repository, or for the handoff
// store, so that nothing in it belongs to another project. It holds redacted text only, in three tables:
//
//	documents  a row for each Document, with the stamp of its source
//	passages   their text; a passage's key is its document's number, then its position
//	words      FTS5, without content: which passages hold each term
//
// A fourth, spellings, lists the words of each handover and handoff as written, to find parts of words.
// FTS5 only says where a term is. Terms are made and passages ranked here, so that several indexes rank
// as one, and a word means the same to the index, the query and the highlighter.
package search

import "time"

// The kinds of Document.
const (
	Conversation = "automatic"
	Written      = "written"
	Plain        = "plain"
	Archived     = "archived"
	Handoff      = "handoff"
)

// Document is a conversation, a handover or a handoff.
type Document struct {
	ID   string // an entry's ID, a conversation's ShortID, a handoff's key
	Kind string

	Session, Agent, Project, Title, Branch string

	Created  time.Time
	Replaced bool // an edit replaced this version
}

// Source is a Document to be indexed.
type Source struct {
	Document
	Stamp    string                    // changes when the content does
	Passages func() ([]Passage, error) // called only if the stamp or the Document changed
}

// Speaker says whose words a Passage holds. A text has none.
type Speaker string

// The speakers.
const (
	User      Speaker = "user"
	Assistant Speaker = "assistant"
	Plan      Speaker = "plan"
	Summary   Speaker = "summary"
	Subagent  Speaker = "subagent"
	Actions   Speaker = "actions" // commands, edits and other calls
	Failure   Speaker = "failure" // a command that failed, or a turn that was cut short
)

// Passage is the unit that is found and shown: a few paragraphs at most.
type Passage struct {
	N       int // the Seq of its first event, or the number of its first line in a text
	Part    int // counts from 0 the passages that share N
	Speaker Speaker
	Time    time.Time
	Branch  string
	Text    string
}

// Range is the bytes of a passage's text from Start up to End.
type Range struct{ Start, End int }

// Hit is a passage that was found.
type Hit struct {
	Document Document
	Passage  Passage
	Score    float64
	Matches  []Range // in order, and apart
	Repeats  int     // how many other passages said the same
	Follows  bool    // it is the reply to the hit before it
}

// Ref names the hit's passage.
func (h Hit) Ref() Ref { return Ref{ID: h.Document.ID, N: h.Passage.N, Part: h.Passage.Part} }
