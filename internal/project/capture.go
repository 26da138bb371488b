package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/digest"
	"takeover/internal/handover"
	"takeover/internal/safefile"
	"takeover/internal/session"
	"takeover/internal/text"
	"takeover/internal/transcript"
)

// What is kept beside an automatic entry.
const (
	factsExtension = ".facts" // where reading the transcript left off
	noteExtension  = ".note"  // the model's answer to the nudge
	afterExtension = ".after" // what the session's written entry lacks
)

const (
	// logLag is how far the client's writes can trail its hooks.
	logLag = 400 * time.Millisecond

	maxSideFile    = 16 << 20
	maxDirtyFiles  = 2000
	minSupplement  = 1500
	supplementHead = "\n\n## From the transcript\n"
)

// Patience is how long the two slow parts of a capture may take.
type Patience struct{ Transcript, Git time.Duration }

// ErrNoPrompt means that a conversation has nothing to hand over.
var ErrNoPrompt = errors.New("the conversation has no prompt, so there is nothing to hand over")

// Preview returns the automatic entry of a transcript without saving anything.
func (p *Project) Preview(path string, now time.Time) (Item, error) {
	facts, record, err := p.readByHand(path, now)
	if err != nil {
		return Item{}, err
	}
	options := p.digestOptions(facts, record, commandWait)
	item := newItem(p.entryOf(facts, record, options, digest.Entry(facts, options), now), KindAutomatic)
	item.Secrets += facts.Secrets
	if options.Root == p.Root {
		item.Drift = p.surveyor().drift(item.Entry)
	} else {
		item.Branch, item.Commit = facts.Branch, ""
	}
	return item, nil
}

// Capture saves the automatic entry of a transcript in this project.
func (p *Project) Capture(path string, now time.Time) (item Item, err error) {
	facts, record, err := p.readByHand(path, now)
	if err != nil {
		return Item{}, err
	}
	record.Worked, record.Covered = true, false
	err = p.withLedger(func(l *ledger) error {
		item, err = p.store(l, facts, record, commandWait, now)
		return err
	})
	return item, err
}

// readByHand returns a transcript's facts, and its session as if it ran here, just now.
func (p *Project) readByHand(path string, now time.Time) (*transcript.Facts, *session.Record, error) {
	facts, err := transcript.Read(path)
	if err != nil {
		return nil, nil, err
	}
	if !facts.HasPrompt() {
		return nil, nil, fmt.Errorf("%s: %w", path, ErrNoPrompt)
	}
	id := cmp.Or(facts.SessionID, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	record, err := session.Load(id)
	if err != nil || record.Root != p.Root {
		head := p.Head()
		record = &session.Record{ID: id, Branch: head.Branch, Commit: head.Commit, State: session.Ended}
	}
	record.Since = now
	return facts, record, nil
}

// readFacts reads what is new in a session's transcript. It returns nil if the
// conversation has not begun.
func readFacts(l *ledger, record *session.Record, patience time.Duration) (*transcript.Facts, error) {
	path := record.Transcript
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		// After a resume from another folder, the start hook is given a wrong path.
		if !record.Worked {
			return nil, nil
		}
		var found bool
		if path, found = transcript.Locate(record.ID); !found {
			return nil, nil
		}
	}
	checkpointPath := l.shelf.path(handover.AutomaticID(record.ID), factsExtension)
	checkpoint, _ := safefile.ReadLimited(checkpointPath, maxSideFile)
	facts, next, err := transcript.Update(path, checkpoint, time.Now().Add(patience))
	if err != nil {
		if info, statErr := os.Stat(path); statErr == nil && info.Size() == 0 {
			return nil, nil
		}
		return nil, err
	}
	if !facts.HasPrompt() {
		return nil, nil
	}
	if l.err == nil && !record.Forgotten {
		_ = safefile.ReplaceUnsynced(checkpointPath, next, safefile.PrivateFile) // only saves time
	}
	return facts, nil
}

// capture brings a session's automatic entry up to date, and reports whether
// all of the transcript was read.
func (p *Project) capture(l *ledger, record *session.Record, patience Patience, now time.Time) (complete bool, err error) {
	if record.Headless || record.Forgotten {
		return true, nil
	}
	facts, err := readFacts(l, record, patience.Transcript)
	for facts != nil && trails(facts, record) && time.Since(record.Replied).Abs() < logLag {
		time.Sleep(logLag / 10)
		facts, err = readFacts(l, record, patience.Transcript)
	}
	if facts == nil {
		return true, err
	}
	if gaveBack(facts, record) {
		facts.Inherited = ""
		if !slices.ContainsFunc(facts.Prompts, func(p transcript.Prompt) bool { return p.Weight >= transcript.Request }) {
			return true, nil
		}
	}
	if _, err = p.store(l, facts, record, patience.Git, now); err != nil {
		return false, err
	}
	return !facts.Partial, nil
}

// trails reports whether the log has yet to receive a turn that the hooks saw finish.
func trails(facts *transcript.Facts, record *session.Record) bool {
	return record.Replied.After(facts.Ended) && facts.Ended.After(record.Started) &&
		(facts.Ending != transcript.Finished || facts.Ended.Before(record.TurnAt))
}

// gaveBack reports whether a session returned what it was given, and got no work done itself.
func gaveBack(facts *transcript.Facts, record *session.Record) bool {
	return record.Released && len(facts.Remarks) == 0 && len(facts.Actions) == 0
}

func (p *Project) store(l *ledger, facts *transcript.Facts, record *session.Record, gitWait time.Duration, now time.Time) (Item, error) {
	id, options := handover.AutomaticID(record.ID), p.digestOptions(facts, record, gitWait)
	note, noted := p.noteOf(l.shelf, record)
	var body string
	if noted {
		if body = supplement(facts, note, options); body != "" {
			body = supplementHead + body
		}
		body = note.Body + body
	} else {
		body = digest.Entry(facts, options)
	}
	item := newItem(p.entryOf(facts, record, options, body, now), KindAutomatic)
	item.Secrets += facts.Secrets
	if noted {
		item.Outcome = handover.Unfinished
	}
	// Someone who has taken the work over should not get it again for an /exit.
	if !record.Worked {
		old, _ := l.shelf.get(id) // a missing one is unread
		item.Read = old.Read
	}
	if written, ok := p.writtenBy(record); ok {
		after := []byte(supplement(facts, written, options))
		if err := safefile.ReplaceUnsynced(l.shelf.path(id, afterExtension), after, safefile.PrivateFile); err != nil {
			return item, err
		}
		// While nothing has followed it, the written entry speaks for the session.
		item.Read = item.Read || record.Covered && !record.Restarted && !stoppedMidWork(facts, record, now)
	}
	return item, l.put(item.Entry, record.Since)
}

func supplement(facts *transcript.Facts, written handover.Entry, options digest.Options) string {
	options.Budget = max(minSupplement, options.Budget-text.Units(written.Body)-len(supplementHead))
	return digest.Supplement(facts, written.Body, written.Created, options)
}

// writtenBy returns the latest entry that a session wrote, unless it was forgotten.
func (p *Project) writtenBy(record *session.Record) (handover.Entry, bool) {
	dir, err := p.archiveDir()
	if err != nil || record.Wrote == "" {
		return handover.Entry{}, false
	}
	entry, err := shelf(dir).get(record.Wrote)
	return entry, err == nil
}
