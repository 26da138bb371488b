package thread

import (
	"time"

	"takeover/internal/conversation"
	"takeover/internal/handover"
)

// Item is one line of a thread's notes.
type Item struct {
	Kind    string    `json:"kind"`
	Text    string    `json:"text"`
	Ref     string    `json:"ref"` // ID:N.K
	At      time.Time `json:"at"`
	Dropped bool      `json:"dropped,omitempty"`
}

// ItemsOf returns what a conversation gives to the notes.
func ItemsOf(r *conversation.Record) []Item { return nil }

// ItemsOfEntry returns what a handover written on this machine gives to them.
func ItemsOfEntry(e handover.Entry) []Item { return nil }

// Drop removes from a member's items the one with that reference, for good.
func Drop(items []Item, ref string) (changed []Item, found bool) { return items, false }

// KeepDropped returns items drawn afresh, in which what was dropped from old stays dropped.
func KeepDropped(old, items []Item) []Item { return items }

// Notes is what a thread's members, oldest first, leave for the next conversation.
type Notes struct{ Items []Item }

// NotesOf merges the items of a thread's members.
func NotesOf(members []Member) Notes { return Notes{} }

// Rules returns the user's rules alone.
func (n Notes) Rules() Notes { return n }

// Goal returns what the thread is for, or "".
func (n Notes) Goal() string { return "" }

// Summary counts the notes in a few words, for the person: "2 rules, 1 decision".
func (n Notes) Summary() string { return "" }

// Markdown returns the notes in at most 4,000 characters, or "" if there are none.
func (n Notes) Markdown() string { return "" }

// Without returns the notes less the items that known already has.
func (n Notes) Without(known string) Notes { return n }
