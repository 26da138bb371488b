// Package handover reads and edits HANDOVER.md: entries of YAML front matter
// and Markdown, concatenated newest first.
//
//	---
//	created: 2027-01-02T09:30:00.250Z
//	read: false
//	session_id: 5d1c0b7e
//	branch: fix/parser
//	commit: 93e755f49ff0
//	takeover_id: 3fa9c1d2
//	takeover_folder: services/api
//	takeover_agent: claude
//	takeover_files: ["parser.go"]
//	---
//
//	# Session Handover - Fix the parser
//
// Only read is needed, and other keys are kept. A scan finds where entries lie;
// adrg/frontmatter and yaml.v3 decide what their keys say.
//
// The file belongs to its user. Edits splice bytes and leave the rest as it was
// saved, and position gives the order, because people get dates wrong.
package handover

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
)

// Limits, well above real use: entries run to tens of kilobytes.
const (
	MaxEntryBytes = 4 << 20
	MaxFileBytes  = 64 << 20

	idBytes       = 4
	versionDigits = 4

	// adopted is the session of text that was in the file before any entry.
	adopted = "before-takeover"
)

// Entry is one handover.
type Entry struct {
	ID        string
	Created   time.Time // zero if missing or unreadable
	Read      bool
	SessionID string
	Branch    string
	Commit    string
	Files     []string // files the body names that existed when it was written; nil if unknown
	Outcome   Outcome  // of an automatic entry
	Root      string   // of the worktree that an archived copy came from
	Folder    string   // where the session was launched, from the root, with slashes; empty at the root
	Agent     string   // the coding agent that wrote it
	Extra     string   // YAML of the keys that are not ours
	Body      string   // with LF line endings and no blank lines around it

	Plain     bool   // the text has no front matter of ours
	Problem   string // what is wrong with its front matter, with the line
	Undecided bool   // its read flag is neither yes nor no
	span      *span
}

// Outcome says how the session behind an automatic entry left its work.
type Outcome string

// The outcomes.
const (
	Unfinished Outcome = "unfinished"
	Unanswered Outcome = "unanswered" // only a request, after a handover that the session gave back
	Edited     Outcome = "edited"
	Talked     Outcome = "talked"
)

// IsOpen reports whether there is work for the next session to take over.
func (o Outcome) IsOpen() bool { return o == Unfinished || o == Unanswered }

// NewID returns the ID for a new entry.
func NewID() string {
	id := make([]byte, idBytes)
	_, _ = rand.Read(id) // never fails
	return hex.EncodeToString(id)
}

// AutomaticID returns the ID of a session's automatic entry.
func AutomaticID(sessionID string) string { return derivedID("session " + sessionID) }

// VersionID returns the ID under which the entry is kept once an edit replaces it.
func (e Entry) VersionID() string { return e.ID + derivedID(e.Extra + e.Body)[:versionDigits] }

// Ours reports whether the entry carries an ID of takeover's, as one read from a file may not.
func (e Entry) Ours() bool { return e.span == nil || e.span.id != "" }

func derivedID(seed string) string {
	sum := sha256.Sum256([]byte(seed))
	return hex.EncodeToString(sum[:idBytes])
}

func (e Entry) contentID() string {
	if e.SessionID == adopted { // plain text keeps its ID when it is given front matter
		e = Entry{Body: e.Body}
	}
	return derivedID(fmt.Sprint(e.Created.Unix(), "\n", e.SessionID, "\n", e.Body))
}

// tidy gives a body the same text however its file was saved.
func tidy(body string) string {
	if strings.Contains(body, "\r") {
		body = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body)
	}
	body = strings.TrimRight(body, " \t\n")
	blank := len(body) - len(strings.TrimLeft(body, " \t\n"))
	return body[strings.LastIndexByte(body[:blank], '\n')+1:]
}
