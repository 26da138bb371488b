package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"takeover/internal/agent/agents"
	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/session"
	"takeover/internal/text"
	"takeover/internal/thread"
)

// activeFor is for how long a feature branch's thread is brought up unasked.
const activeFor = 30 * 24 * time.Hour

// atPrompt runs give with the board locked, and keeps what it gave.
func (w *Workspace) atPrompt(state session.State, give func(*composer)) *Delivery {
	b, unlock := w.lockBoard()
	defer unlock()
	c := &composer{driftMeter: w.driftMeter(), board: b, others: w.look(b), arrival: Arrival{Session: state}, out: &Delivery{}}
	give(c)
	c.commit()
	return c.out
}

// Consult gives one of a conversation's first prompts what it is about, if anything.
func (w *Workspace) Consult(state session.State, prompt string) *Delivery {
	return w.atPrompt(state, func(c *composer) {
		p := thread.Prompt{Spot: w.spot(), Intent: thread.IntentOf(prompt), First: state.FirstPrompt(), Waiting: sync.OnceValue(c.waiting)}
		ask := thread.Ask{Prompt: thread.Plain(prompt, w.Name()), First: p.First}
		if p.First {
			p.Feature, ask.NewBranch = c.featureThread()
		}
		items, texts := c.delivered(&p)
		p.About = thread.Closest(ask.Prompt, texts)
		related := sync.OnceValue(func() relation {
			c.catchUpOthers()
			w.indexPending()
			return w.related(c.board, state, ask)
		})
		p.Related = func() string {
			// Whichever of its members matched, a thread that the start delivered is that delivery.
			i := slices.IndexFunc(items, func(item givenItem) bool { return item.Thread != "" && item.Thread == related().member.Thread() })
			if i >= 0 {
				return items[i].ID
			}
			return related().member.ID
		}
		switch gift := thread.AtPrompt(p); gift.Portion {
		case thread.RulesOnly:
			c.giveRules(gift)
		case thread.SecondPart:
			c.giveSecondPart(items[slices.IndexFunc(items, func(item givenItem) bool { return item.ID == gift.ID })])
		case thread.NotesOnly:
			c.giveNotes(gift.Thread, "", items)
		case thread.Brief:
			c.giveBrief(gift.ID, "")
		case thread.Passages:
			c.giveThread(related(), items)
		case thread.Pointer:
			c.givePointer(gift.ID, p.Intent == thread.OnlyCarriesOn)
		}
	})
}

// givenItem is an entry that the start gave, and the room that its first part had.
type givenItem struct {
	Item
	room int
}

// delivered tells p what the start gave, and returns those entries and their texts.
func (c *composer) delivered(p *thread.Prompt) (items []givenItem, texts []string) {
	for _, given := range c.arrival.Session.Given() {
		item, err := c.memberItem(c.board, nil, c.others, given.ID)
		if err != nil {
			continue
		}
		item, _ = c.join(c.board, item)
		work, _ := c.board.find(given.ID)
		candidate := c.candidate(c.others, work)
		candidate.ID = item.ID
		p.Delivered, texts = append(p.Delivered, candidate), append(texts, item.Body+"\n"+item.After)
		items = append(items, givenItem{item, cmp.Or(given.Room, brief.Budget)})
	}
	return items, texts
}

// refresh takes in all that has happened on this branch since the start, in any agent.
func (c *composer) refresh(since time.Time) {
	self := c.arrival.Session
	c.others = c.sweep(c.board, c.arrival, c.out)
	c.catchUpOthers()
	c.out.fail(c.importNewer(c.board, since, agentsBut(self.Place().Agent), time.Now().Add(importTime)))
}

// catchUpOthers records the conversations that are still open. Any of them may have worked on this branch.
func (c *composer) catchUpOthers() {
	c.out.fail(c.catchUp(c.board, func(other session.State) bool { return other.ID() != c.arrival.Session.ID() }))
}

// featureThread returns the thread of the feature branch that is checked out, if it was active lately,
// or the branch's name if it has never had one.
func (c *composer) featureThread() (threadID, newBranch string) {
	branches := c.featureBranches(c.Head().Branch)
	if len(branches) == 0 {
		return "", ""
	}
	since := latest(branches[0].Born, c.Now.Add(-activeFor))
	if use := c.threads().Branches().Find(branches[0], c.Now); use != nil {
		c.refresh(latest(since, use.Active))
	} else { // its conversations may be from before install
		c.refresh(c.Now)
		c.out.fail(c.importNewer(c.board, since, agents.All(), time.Now().Add(importTime)))
	}
	switch use := c.threads().Branches().Find(branches[0], c.Now); {
	case use == nil:
		return "", branches[0].Name
	case c.Now.Sub(use.Active) < activeFor:
		return use.Thread, ""
	}
	return "", ""
}

// waiting returns the work that others have left, newest first.
func (c *composer) waiting() []thread.Candidate {
	c.refresh(c.Now.Add(-thread.UnfinishedFor))
	c.out.fail(c.closeDeleted(c.board, true))
	f, _ := readFile(c.Repo)
	c.reconcile(c.board, f, true)
	var candidates []thread.Candidate
	for _, work := range c.board.Work {
		if work.Session != c.arrival.Session.ID() {
			candidates = append(candidates, c.candidate(c.others, work))
		}
	}
	return candidates
}

// takeUp has the session carry on with an entry, and join its thread.
func (c *composer) takeUp(item Item) {
	self := c.arrival.Session.ID()
	c.receipt.TookUp, c.receipt.Thread, c.receipt.Served = item.ID, item.Thread, true
	for _, id := range []string{item.ID, handover.AutomaticID(item.SessionID)} {
		c.board.update(id, func(work *thread.Work) {
			if !c.others.isRunning(work.Holder) {
				work.Holder = self
			}
		})
	}
}

func (c *composer) giveRules(gift thread.Gift) {
	c.receipt.Review, c.receipt.Served = true, true
	m, _ := c.threads().Member(gift.ID)
	rules := c.notes(cmp.Or(m.Thread(), gift.Thread)).Rules()
	if markdown := rules.Markdown(); markdown != "" {
		c.out.say(brief.Context("The user's standing rules for this work follow. The rest of its notes are left out, so that the review is your own.", markdown))
		c.out.tell("📋 For this review: " + rules.Summary() + " from earlier conversations.")
	}
}

func (c *composer) giveSecondPart(given givenItem) {
	item := c.withDrift(given.Item)
	c.takeUp(item)
	if second := item.Second(c.Now, given.room, c.notes(item.Thread).Without(item.Body+item.After).Markdown()); second != "" {
		c.out.say(second)
		c.out.tell("📋 Carrying on with " + item.Title() + ": the rest of its brief was added.")
	}
}

const notesIntroduction = "Notes from earlier conversations on this work follow. The user's rules still hold unless they say otherwise."

func (c *composer) giveNotes(threadID, passages string, atStart []givenItem) {
	if c.receipt.Thread = threadID; !c.Config.Notes {
		return
	}
	var known strings.Builder
	for _, given := range atStart {
		first, _ := c.withDrift(given.Item).First(c.Now, given.room)
		known.WriteString(first)
	}
	notes := c.notes(threadID).Without(known.String())
	content := strings.TrimSpace(notes.Markdown() + separator + passages)
	if content == "" {
		return
	}
	c.receipt.Served = true
	c.out.say(brief.Context(notesIntroduction, content))
	title := "this work"
	if t, ok := c.threads().Thread(threadID); ok && t.Branch != "" {
		title = t.Branch
	} else if m, ok := c.threads().Member(threadID); ok {
		title = m.Title
	}
	c.out.tell(fmt.Sprintf("📋 Notes on %s: %s. takeover show --thread %s prints them.", text.Clip(title, 50), cmp.Or(notes.Summary(), "what was said"), threadID))
}

// giveBrief gives the first part of an entry, with its thread's notes and any passages.
func (c *composer) giveBrief(id, passages string) {
	item, ok := c.load(id)
	if !ok {
		return
	}
	delivered, ids := c.prepare(item)
	var extra string
	if content := strings.TrimSpace(c.notes(delivered.Thread).Without(delivered.Body+delivered.After).Markdown() + separator + passages); content != "" {
		extra = brief.Context(notesIntroduction, content)
	}
	room := brief.Budget - text.Units(extra) - len(separator)
	first, cut := delivered.First(c.Now, room)
	delivered.Cut = cut
	c.out.say(first)
	c.out.say(extra)
	c.claim(delivered, ids, room)
	c.takeUp(delivered.Item)
}

// giveThread gives what a prompt is about: its thread's open work if it has any, else its notes.
func (c *composer) giveThread(r relation, atStart []givenItem) {
	self, threadID := c.arrival.Session.ID(), r.member.Thread()
	f, _ := readFile(c.Repo)
	c.reconcile(c.board, f, true)
	for _, work := range c.board.Work {
		if work.Thread == threadID && work.Open() && work.Session != self && (work.Written || !c.others.isRunning(work.Session)) {
			c.giveBrief(work.ID, r.passages(briefPassages))
			return
		}
	}
	c.giveNotes(threadID, r.passages(notesPassages), atStart)
}

// How much room the passages that match get, beside a brief and beside notes.
const briefPassages, notesPassages = 1200, 2500

// givePointer names the nearest work. Whoever only says to carry on, after a
// conversation that ended here, joins its thread.
func (c *composer) givePointer(id string, joins bool) {
	item, ok := c.load(id)
	if !ok {
		return
	}
	work, _ := c.board.find(id)
	why := "it is the latest work here, and may be another terminal's"
	if !work.Open() {
		why = whyPointed(thread.PointFinished)
	} else if work.Branch != c.Head().Branch {
		why = whyPointed(thread.PointOtherBranch)
	}
	if joins && !work.Open() && work.Branch == c.Head().Branch && !c.others.isRunning(work.Session) {
		c.receipt.TookUp, c.receipt.Thread = id, item.Thread
	}
	if c.receipt.Served = c.receipt.TookUp != ""; c.arrival.Session.Offered() != id {
		c.pointTo(item, why)
	}
}

// Return gives a session that an API failure had stopped what others have done on its thread since.
func (w *Workspace) Return(state session.State, stopped time.Time) *Delivery {
	return w.atPrompt(state, func(c *composer) {
		c.refresh(stopped)
		// Its own work is in hand again.
		c.board.update(handover.AutomaticID(state.ID()), func(work *thread.Work) { work.Holder = state.ID() })
		for _, m := range slices.Backward(w.threads().Members(w.threadOf(state))) {
			if m.Session != state.ID() && m.Ended.After(stopped) && !m.Review && m.Outcome != handover.Unanswered {
				c.giveBrief(m.ID, "")
				return
			}
		}
	})
}

// Pull delivers one entry into a running session, and claims it. With no ID it
// takes the one that the session was pointed to, else the newest that is waiting.
func (w *Workspace) Pull(state session.State, id string) (*Delivery, error) {
	catchUpErr := w.CatchUp()
	item, from, err := w.choose(state, id)
	if err != nil {
		return nil, err
	}
	if from != w { // nothing of another project is marked
		context, cut := item.First(w.Now, brief.Budget)
		return &Delivery{Context: context, Briefs: []Delivered{{item, cut}}}, nil
	}
	return w.atPrompt(state, func(c *composer) {
		c.out.fail(catchUpErr)
		if _, isMember := w.threads().Member(item.ID); isMember {
			c.giveBrief(item.ID, "")
			return
		}
		delivered, ids := c.prepare(item)
		c.out.Context, delivered.Cut = delivered.First(w.Now, brief.Budget)
		c.claim(delivered, ids, brief.Budget)
		c.takeUp(item)
	}), nil
}

func (w *Workspace) choose(state session.State, id string) (Item, *Workspace, error) {
	if id != "" {
		return w.FindAnywhere(id)
	}
	if offered := state.Offered(); offered != "" {
		if item, err := w.Find(offered); err == nil {
			return item, w, nil
		}
	}
	waiting, _, err := w.Waiting(state.ID())
	if err != nil {
		return Item{}, nil, err
	}
	if len(waiting) == 0 {
		return Item{}, nil, errors.New("this project has no handover yet")
	}
	return waiting[max(0, slices.IndexFunc(waiting, func(i Item) bool { return !i.Plain }))], w, nil
}
