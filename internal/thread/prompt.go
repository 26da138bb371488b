package thread

import "slices"

// Prompt describes one of a conversation's first prompts.
type Prompt struct {
	Spot
	Intent Intent
	First  bool

	// Delivered is what its start gave it, in order, and About the index of the one that the prompt is about, or -1.
	Delivered []Candidate
	About     int
	// Feature is the thread of its feature branch, if that was active lately.
	Feature string
	// Waiting returns the repository's work, newest first, and Related the member that
	// the prompt is clearly about, or "". They cost time, so are called only if it comes to them.
	Waiting func() []Candidate
	Related func() string
}

// Portion is how much a prompt is given.
type Portion string

// The portions.
const (
	None       Portion = ""
	RulesOnly  Portion = "rules"       // of the thread of ID, if that is set, and of Thread otherwise
	SecondPart Portion = "second part" // of ID, with the notes
	NotesOnly  Portion = "notes"       // of Thread
	Brief      Portion = "brief"       // of ID, with the notes
	Pointer    Portion = "pointer"     // to ID
	Passages   Portion = "passages"    // that match, after the handover or notes of the thread of ID
)

// Gift is what a prompt is given.
type Gift struct {
	Portion Portion
	ID      string // a member
	Thread  string
}

// AtPrompt applies the prompt table. The first row that matches decides.
func AtPrompt(p Prompt) Gift {
	free := slices.IndexFunc(p.Delivered, func(c Candidate) bool { return !c.Held })
	switch {
	case p.Intent == Review && p.Feature != "":
		return Gift{Portion: RulesOnly, Thread: p.Feature}
	case p.Intent == Review:
		return Gift{Portion: RulesOnly, ID: p.Related()}
	case p.About >= 0:
		return Gift{Portion: SecondPart, ID: p.Delivered[p.About].ID}
	case free >= 0 && (p.Intent == OnlyCarriesOn || p.Intent == PicksAStep && p.First): // later, it picks from the model's reply
		return Gift{Portion: SecondPart, ID: p.Delivered[free].ID}
	case free >= 0 && p.Intent == CarriesOn:
		if p.Related() == "" {
			return Gift{Portion: SecondPart, ID: p.Delivered[free].ID}
		}
	case p.First && p.Feature != "":
		// Whoever says to carry on wants the open work too, and its brief comes with the notes.
		if gift := p.carriedOn(); gift.Portion == Brief {
			return gift
		}
		return Gift{Portion: NotesOnly, Thread: p.Feature}
	case p.Intent == OnlyCarriesOn:
		return p.carriedOn()
	}
	if id := p.Related(); slices.ContainsFunc(p.Delivered, func(c Candidate) bool { return c.ID == id }) {
		return Gift{Portion: SecondPart, ID: id}
	} else if id != "" {
		return Gift{Portion: Passages, ID: id}
	}
	if gift := p.carriedOn(); gift.Portion != None { // it names work that we cannot place
		return Gift{Portion: Pointer, ID: gift.ID}
	}
	return Gift{}
}

// carriedOn returns what "continue" means here, if that is what the prompt says.
func (p Prompt) carriedOn() Gift {
	if p.Intent != OnlyCarriesOn && p.Intent != CarriesOn {
		return Gift{}
	}
	waiting := p.Waiting()
	here := slices.DeleteFunc(slices.Clone(waiting), func(c Candidate) bool { return p.away(c) != Nothing })
	if i := slices.IndexFunc(here, func(c Candidate) bool { return c.Open() && !c.Held && (!c.Running || c.Written) }); i >= 0 {
		return Gift{Portion: Brief, ID: here[i].ID}
	}
	if nearest := slices.Concat(here, waiting); len(nearest) > 0 {
		return Gift{Portion: Pointer, ID: nearest[0].ID}
	}
	return Gift{}
}
