package project

import (
	"errors"
	"slices"
	"time"

	"takeover/internal/brief"
	"takeover/internal/session"
)

// Describe adds to items what a reader wants beside the text: the drift, and
// for a written entry what its session did afterwards.
func (p *Project) Describe(items []Item) {
	dir, err := p.stateDir()
	if err != nil {
		dir = string(noShelf)
	}
	survey := p.surveyor()
	for i, item := range items {
		if item.Automatic {
			items[i].Drift = survey.drift(item.Entry)
		} else {
			items[i].Brief = survey.prepare(shelf(dir), item).Brief
		}
	}
}

// Pull delivers one entry into a running session, and claims it. With no ID it
// takes, as the first prompt, the one that the session was pointed to, else the newest that is waiting.
func (p *Project) Pull(record *session.Record, id string, now time.Time) (*Delivery, error) {
	out := &Delivery{}
	out.fail(p.CatchUp(now))
	item, here, err := p.choose(record, id, now)
	if err != nil {
		return nil, err
	}
	l, unlock := p.openLedger()
	defer unlock()
	delivered := Delivered{Brief: item.Brief}
	if here {
		delivered = p.surveyor().prepare(l.shelf, item)
	}
	out.Context, delivered.Cut = delivered.First(now, brief.Budget)
	out.Briefs = []Delivered{delivered}
	record, err = session.Update(record.ID, func(r *session.Record) {
		r.Receive([]string{delivered.ID}, delivered.unread)
		// What it gave back after a failure goes to the model again with this prompt.
		r.Prompted, r.Released, r.Offered = now, false, ""
	})
	out.fail(err)
	out.Unmarked = unmarked(p.markClaims(l, record.Claims, true, now))
	out.fail(l.save())
	return out, nil
}

func (p *Project) choose(record *session.Record, id string, now time.Time) (item Item, here bool, err error) {
	if id != "" {
		return p.FindAnywhere(id)
	}
	if record.Offered != "" && record.Prompted.Equal(now) {
		if item, err := p.Find(record.Offered); err == nil {
			return item, true, nil
		}
	}
	waiting, err := p.Waiting(record.ID, now)
	if err != nil {
		return Item{}, false, err
	}
	if len(waiting.Items) == 0 {
		return Item{}, false, errors.New("this project has no handover yet")
	}
	return waiting.Items[max(0, slices.IndexFunc(waiting.Items, func(i Item) bool { return !i.Plain }))], true, nil
}
