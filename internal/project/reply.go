package project

import (
	"errors"
	"fmt"
	"time"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/session"
	"takeover/internal/text"
	"takeover/internal/transcript"
)

// NotSaved tells the person that /handover came to nothing. failure is the API's, if it had one.
func NotSaved(failure string) string {
	cause := "it was interrupted, or its reply had no “" + handover.Heading + "” heading"
	if failure != "" {
		cause = "the API failed (" + text.Printable(failure) + ")"
	}
	return "No handover was saved by /handover: " + cause + ". Type /handover to try again."
}

// SaveReply saves the handover that a session was asked for, taking it from
// reply or else from the transcript. It returns what to tell the person.
func (p *Project) SaveReply(record *session.Record, asked session.Request, reply string, now time.Time) (notice string, err error) {
	body, ok := handoverIn(reply, record)
	if !ok {
		if asked == session.ByCommand {
			notice = NotSaved("")
		}
		return notice, nil
	}
	if asked == session.ByCommand {
		var written Written
		if written, err = p.Write(handover.Entry{SessionID: record.ID, Body: body}, now); err == nil {
			return savedNotice("Handover saved to "+handover.FileName, written.Item) + " The next conversation here gets it.", written.Warning
		}
		notice = fmt.Sprintf("The handover could not go into %s: %v.", handover.FileName, err)
	}
	// Kept here, it reaches the next session even from a folder that cannot be written.
	note, err := p.keepNote(record, body, now)
	switch {
	case err != nil && notice == "":
		return "", fmt.Errorf("the handover was not saved: %w", err)
	case err != nil:
		return notice, err
	case notice != "":
		return notice + " The next conversation here still gets it.", nil
	}
	return savedNotice("The context is nearly full, so a handover was kept", note) + " Carry on, or /clear to continue from it.", nil
}

func handoverIn(reply string, record *session.Record) (string, bool) {
	if body, ok := handover.FromReply(reply, true); ok {
		return body, true
	}
	// The log trails: until this turn is in it, its last reply is an earlier turn's.
	if tail, err := transcript.ReadTail(record.Transcript); err != nil || tail.Interrupted || reply != "" && tail.Answered.Before(record.TurnAt) {
		return "", false
	}
	logged, _ := transcript.LastReply(record.Transcript)
	return handover.FromReply(logged, true)
}

func savedNotice(what string, item Item) string {
	details := item.ID
	if item.Secrets > 0 {
		details += ", " + brief.Redacted(item.Secrets)
	}
	return fmt.Sprintf("📋 %s (%s).", what, details)
}

func (p *Project) keepNote(record *session.Record, body string, now time.Time) (Item, error) {
	if len(body) > handover.MaxEntryBytes {
		return Item{}, errors.New("it is too long")
	}
	note := newItem(handover.Entry{
		ID: handover.AutomaticID(record.ID), SessionID: record.ID, Created: now,
		Branch: record.Branch, Commit: record.Commit, Body: body, Outcome: handover.Unfinished,
	}, KindAutomatic)
	note.Files = p.namedFiles(note.Body)
	return note, p.withLedger(func(l *ledger) error {
		if err := safefile.Replace(l.shelf.path(note.ID, noteExtension), []byte(note.Format()), safefile.PrivateFile); err != nil {
			return err
		}
		return l.put(note.Entry, now)
	})
}

// noteOf returns the handover kept with a session's automatic entry, unless it wrote a later one.
func (p *Project) noteOf(automatics shelf, record *session.Record) (handover.Entry, bool) {
	note, err := automatics.read(handover.AutomaticID(record.ID), noteExtension)
	if err != nil {
		return note, false
	}
	written, wrote := p.writtenBy(record)
	return note, !wrote || note.Created.After(written.Created)
}
