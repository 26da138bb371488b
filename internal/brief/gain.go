package brief

import (
	"container/heap"
	"math"
)

// rank orders sentences by what each adds to those before it, until room is used.
func (d *dialogue) rank(room int) (ranked []*quote) {
	told := telltale{turns: make([]int, len(d.turns)), terms: make([]int, len(d.terms)), pairs: new(pairSet)}
	waiting := make(queue, 0, len(d.quotes))
	for _, q := range d.quotes {
		if q.worth > noWorth/2 {
			q.gain = d.gainOf(q, told)
			waiting = append(waiting, q)
		}
	}
	// A gain mostly falls as others are chosen, so only the best needs weighing again.
	for heap.Init(&waiting); len(waiting) > 0 && room > 0; {
		q := waiting[0]
		if q.part != leftOutPart {
			heap.Pop(&waiting)
			continue
		}
		if gain := d.gainOf(q, told); gain < q.gain-0.05 {
			q.gain = gain
			heap.Fix(&waiting, 0)
			continue
		}
		if heap.Pop(&waiting); q.urgency()+told.crowding(q) < leastGain {
			continue
		}
		for _, member := range q.withNeeds(rankedPart) {
			member.part = rankedPart
			room -= member.size
			told.add(member)
			ranked = append(ranked, member)
		}
	}
	for _, q := range ranked {
		q.part = leftOutPart
	}
	return ranked
}

// A telltale knows what the chosen sentences have said.
type telltale struct {
	turns []int // the units chosen from each
	terms []int
	pairs *pairSet
}

// A pairSet holds pairs of terms by their hash. A rare collision only lowers a gain a little.
type pairSet [1 << 16]bool

func pairOf(a, b int32) uint16 { return uint16((uint32(a)<<16 ^ uint32(b)) * 0x9e3779b1 >> 16) }

func (t telltale) add(q *quote) {
	if !q.message.byUser() {
		t.turns[q.message.turn] += q.size
	}
	for i, id := range q.terms {
		if t.terms[id]++; i > 0 {
			t.pairs[pairOf(q.terms[i-1], id)] = true
		}
	}
}

// gainOf is the worth of q, given how much of it is new and what it costs.
func (d *dialogue) gainOf(q *quote, told telltale) float64 {
	news, all, repeats := 0.1, 0.1, 0
	for i, id := range q.terms {
		all += d.terms[id].rarity
		news += d.terms[id].weight / (1 + 0.5*float64(told.terms[id]))
		if i > 0 && told.terms[id] > 0 && told.pairs[pairOf(q.terms[i-1], id)] {
			repeats++
		}
	}
	repeated := float64(repeats) / float64(max(len(q.terms)-1, 3))
	novelty, cost := 0.3*math.Log(news/all)-2*repeated*repeated, 0.4*math.Log(float64(q.size+20)/120)
	return q.worth + novelty - cost - told.crowding(q)
}

// crowding keeps one long turn from taking the room of the others.
func (t telltale) crowding(q *quote) float64 {
	return 0.3 * math.Log1p(float64(t.turns[q.message.turn])/500)
}

func (q *quote) urgency() float64 {
	switch {
	case q.pinned:
		return q.gain + pinnedGain
	case q.names:
		return q.gain + nameGain
	}
	return q.gain
}

// A queue is a heap of sentences, the most urgent first.
type queue []*quote

func (h queue) Len() int           { return len(h) }
func (h queue) Less(i, j int) bool { return h[i].urgency() > h[j].urgency() }
func (h queue) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *queue) Push(q any)        { *h = append(*h, q.(*quote)) }

func (h *queue) Pop() any {
	q := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return q
}
