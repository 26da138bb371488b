package brief

import (
	"cmp"
	"slices"

	"takeover/internal/prose"
	"takeover/internal/text"
)

// A part is where a sentence goes. A heading may go to both.
type part int

const (
	firstPart part = 1 << iota
	secondPart
	rankedPart // while it is being ranked

	leftOutPart part = 0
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
		case d.isLive(q.message):
			return gains[q.message] + 0.5
		case !q.message.byUser():
		case !q.isProse():
			return min(q.gain, answers[q.message.turn])
		case prose.IsQuestion(q.Text): // it is of use beside its answer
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
			if q.size > left {
				continue
			}
			group, size := q.withNeeds(p), 0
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
				member.part, labelled[member.message], taken = member.part|p, true, append(taken, member)
			}
		}
		if len(taken) == before {
			break
		}
		out = d.render(p)
	}
	for ; text.Units(out) > room && len(taken) > 0; out = d.render(p) {
		taken[len(taken)-1].part &^= p
		taken = taken[:len(taken)-1]
	}
	return out
}

// withNeeds returns q and what must come with it into p, as far as they have no place yet.
func (q *quote) withNeeds(p part) []*quote {
	if q.part != leftOutPart || p == secondPart && q.introduces != nil && q.introduces.part == firstPart {
		return nil
	}
	group := []*quote{q}
	add := func(other *quote, unlessIn part) {
		if other != nil && other.part&unlessIn == 0 && len(group) < maxNeeds && !slices.Contains(group, other) {
			group = append(group, other)
		}
	}
	const anyPart = firstPart | secondPart | rankedPart
	add(q.introduces, anyPart)
	for i := 0; i < len(group); i++ {
		add(group[i].under, p)
		for _, need := range group[i].needs {
			add(need, anyPart)
		}
	}
	return group
}
