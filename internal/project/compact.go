package project

import (
	"slices"
	"time"

	"takeover/internal/brief"
	"takeover/internal/digest"
	"takeover/internal/handover"
	"takeover/internal/session"
)

// CaptureRunning updates the automatic entry of a session that goes on.
func (p *Project) CaptureRunning(record *session.Record, patience Patience, now time.Time) error {
	return p.withLedger(func(l *ledger) error {
		_, err := p.capture(l, record, patience, now)
		return err
	})
}

// Recap returns what a session gets back after a compaction. It marks nothing.
func (p *Project) Recap(record *session.Record, capture bool, patience Patience) (string, error) {
	l, unlock := p.openLedger()
	defer unlock()

	var own string
	var err error
	if capture {
		facts, readErr := readFacts(l, record, patience.Transcript)
		if err = readErr; facts != nil {
			options := p.digestOptions(facts, record, patience.Git)
			options.Budget = brief.RecapFactsBudget
			own, _ = brief.Clean(digest.AfterCompaction(facts, options))
		}
	}
	var handovers []brief.Brief
	if note, ok := p.noteOf(l.shelf, record); ok {
		handovers = append(handovers, brief.New(note, true))
	} else if written, ok := p.writtenBy(record); ok {
		handovers = append(handovers, brief.New(written, false))
	}
	for _, id := range slices.Backward(record.Began) {
		if len(handovers) >= 2 || id == record.Wrote || id == handover.AutomaticID(record.ID) {
			continue
		}
		if item, _, err := p.FindAnywhere(id); err == nil {
			handovers = append(handovers, item.Brief)
		}
	}
	return brief.Recap(own, handovers, ""), err
}
