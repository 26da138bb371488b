package brief

import (
	"cmp"
	"slices"

	"takeover/internal/prose"
	"takeover/internal/text"
)

// A part is where a sentence goes.
type part int

const (
	leftOutPart part = iota
	firstPart
	secondPart
	rankedPart // while it is being ranked
)

const (
	pinnedGain = 50
	nameGain   = 10
	leastGain  = -1.5 // below this, a sentence is padding even where there is room
	maxNeeds   = 8
	joint      = 2 // what a sentence costs beyond its text, on average
)

// choose fills two parts of at most these sizes, and returns them.
func (d *dialogue) choose(firstRoom, secondRoom int) (first, second string) {
	d.weigh()
	d.link()
	d.pin()
	ranked := d.rank((firstRoom + secondRoom) * 5 / 4)
	return d.fill(firstPart, d.forFirst(ranked, firstRoom+secondRoom), firstRoom), d.fill(secondPart, ranked, secondRoom)
}

// forFirst orders what both parts have room for by its claim on the first. A message reads badly
// when spread over both, so its sentences tend to move together, and a prompt with its reply.
func (d *dialogue) forFirst(ranked []*quote, room int) (wanted []*quote) {
	gains, answers := map[*message]float64{}, make([]float64, len(d.turns))
	for _, q := range ranked {
		if room -= q.size + joint; room > 0 {
			wanted, gains[q.message] = append(wanted, q), max(gains[q.message], q.gain)
			if !q.message.byUser() {
				answers[q.message.turn] = max(answers[q.message.turn], q.gain)
			}
		}
	}
	urge := func(q *quote) float64 {
		switch {
		case q.pinned:
			return pinnedGain + q.gain
		case !q.message.byUser():
		case !q.isProse():
			return min(q.gain, answers[q.message.turn])
		case isQuestion(q.Text): // it is of use beside its answer
			return answers[q.message.turn] + 0.1
		case !prose.StatesRule(q.Text):
			return (q.gain + answers[q.message.turn]) / 2
		}
		return (gains[q.message] + q.gain) / 2
	}
	for _, q := range wanted {
		q.claim = urge(q)
	}
	slices.SortStableFunc(wanted, func(a, b *quote) int { return cmp.Compare(b.claim, a.claim) })
	return wanted
}

// fill puts candidates into p, in their order, while its text stays within room.
func (d *dialogue) fill(p part, candidates []*quote, room int) string {
	var taken []*quote
	out := ""
	// Labels and marks of gaps are only estimated, so measure, and use or give back the difference.
	for range 3 {
		left, labelled := room-text.Units(out), map[*message]bool{}
		for _, q := range taken {
			labelled[q.message] = true
		}
		before := len(taken)
		for _, q := range candidates {
			group, size := q.withNeeds(), 0
			for _, member := range group {
				if size += member.size + 2*joint; !labelled[member.message] {
					size += len(member.message.label) + 4*joint
				}
			}
			if size > left {
				continue
			}
			left -= size
			for _, member := range group {
				member.part, labelled[member.message], taken = p, true, append(taken, member)
			}
		}
		if len(taken) == before {
			break
		}
		out = d.render(p)
	}
	for ; text.Units(out) > room && len(taken) > 0; out = d.render(p) {
		taken[len(taken)-1].part, taken = leftOutPart, taken[:len(taken)-1]
	}
	return out
}

// withNeeds returns q and what must come with it, as far as they have no place yet.
func (q *quote) withNeeds() []*quote {
	if q.part != leftOutPart {
		return nil
	}
	group := []*quote{q}
	add := func(other *quote) {
		if other != nil && other.part == leftOutPart && len(group) < maxNeeds && !slices.Contains(group, other) {
			group = append(group, other)
		}
	}
	add(q.introduces)
	for i := 0; i < len(group); i++ {
		for _, need := range group[i].needs {
			add(need)
		}
	}
	return group
}
