package conversation

import "slices"

// A keeper gathers events in bounded memory: all of the end, and what lasts of the rest.
type keeper struct {
	lasting, recent         []Event
	lastingSize, recentSize int
	edits                   map[string]Change // what the lasting edits last did to each file
}

func sizeOf(e *Event) int {
	size := eventSize + len(e.Text) + len(e.Question) + len(e.Path) + len(e.Output)
	for _, t := range e.Tasks {
		size += eventSize/4 + len(t.Subject) + len(t.Detail)
	}
	return size
}

// lasts reports whether events of a kind may outlive the others of their age.
func lasts(kind Kind) bool {
	return kind == Prompt || kind == Edit || kind == Commit || kind == Schedule || supersedes(kind)
}

// supersedes reports whether only the latest of a kind lasts.
func supersedes(kind Kind) bool { return kind == Tasks || kind == Plan || kind == Summary }

func (k *keeper) add(e Event) {
	k.recent = append(k.recent, e)
	if k.recentSize += sizeOf(&e); k.recentSize <= recentEvents {
		return
	}
	n := 0
	for ; k.recentSize > recentEvents*3/4; n++ {
		k.recentSize -= sizeOf(&k.recent[n])
		k.retire(k.recent[n])
	}
	k.recent = slices.Delete(k.recent, 0, n)
}

func (k *keeper) retire(e Event) {
	if last, known := k.edits[e.Path]; !lasts(e.Kind) || e.Kind == Edit && (e.Outcome != Passed || known && (last == Deleted) == (e.Change == Deleted)) {
		return
	}
	if e.Kind == Edit {
		if k.edits == nil || len(k.edits) > lastingEvents/eventSize {
			k.edits = map[string]Change{}
		}
		k.edits[e.Path] = e.Change
	}
	k.lasting = append(k.lasting, e)
	if k.lastingSize += sizeOf(&e); k.lastingSize > lastingEvents {
		k.thin()
	}
}

// thin makes room among the lasting events. What was superseded goes first, then the oldest but for the opening.
func (k *keeper) thin() {
	const opening = 20
	latest := map[Kind]int{}
	for _, e := range k.lasting {
		latest[e.Kind] = e.Seq
	}
	drop := func(unwanted func(e Event) bool) {
		k.lasting = slices.DeleteFunc(k.lasting, func(e Event) bool {
			if !unwanted(e) {
				return false
			}
			k.lastingSize -= sizeOf(&e)
			return true
		})
	}
	drop(func(e Event) bool { return supersedes(e.Kind) && e.Seq != latest[e.Kind] })
	first := k.lasting[min(opening, len(k.lasting)-1)].Seq
	drop(func(e Event) bool { return e.Seq > first && !supersedes(e.Kind) && k.lastingSize > lastingEvents*3/4 })
}

func (k *keeper) events() []Event {
	if len(k.lasting) == 0 {
		return k.recent
	}
	return append(k.lasting, k.recent...)
}
