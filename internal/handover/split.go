package handover

const (
	// maxLookahead bounds how far a doubtful fence is followed, which keeps splitting linear.
	maxLookahead = 256
	maxLandmarks = 200_000
)

// layout is where the entries of a text begin.
type layout struct {
	headers   []*header
	unclosed  []int // offsets of fences that were never closed
	doubtful  []int // offsets of headers taken as quoted, which later text could change
	unsplit   int   // where maxLandmarks was reached, if it was
	conflicts []int // offsets of git's conflict markers
}

func split(s string) layout {
	var found layout
	var open landmark
	marks := scanner{text: s}
	for mark, ok := marks.next(); ok; mark, ok = marks.next() {
		inFence := open.fence.length > 0
		switch {
		case mark.conflict:
			if !inFence {
				found.conflicts = append(found.conflicts, mark.offset)
			}
		case mark.header == nil:
			if !inFence {
				open = mark
			} else if mark.fence.closes(open.fence) {
				open = landmark{}
			}
		case !inFence:
			found.headers = append(found.headers, mark.header)
		default:
			// Is it quoted, or the next entry after a fence that someone forgot to
			// close? The reading under which the following fences pair up wins.
			following := marks.peek(maxLookahead)
			if pairsUp(open.fence, following) {
				continue
			}
			if closesNext(open.fence, following) && !pairsUp(fence{}, following) {
				found.doubtful = append(found.doubtful, mark.offset)
				continue
			}
			found.unclosed = append(found.unclosed, open.offset)
			found.headers = append(found.headers, mark.header)
			open = landmark{}
		}
	}
	if marks.count == maxLandmarks {
		found.unsplit = marks.offset
	}
	return found
}

// closesNext reports whether the next fence closes open.
func closesNext(open fence, following []landmark) bool {
	for _, mark := range following {
		if mark.fence.length > 0 {
			return mark.fence.closes(open)
		}
	}
	return false
}

// pairsUp reports whether, with open as the current fence, some later header or
// the end of the text is reached outside all fences.
func pairsUp(open fence, following []landmark) bool {
	nested := 0
	for _, mark := range following {
		switch {
		case open.length == 0 && mark.header != nil:
			return true
		case open.length == 0:
			open = mark.fence
		case !mark.fence.matches(open):
		case mark.fence.labeled:
			nested++
		case nested > 0:
			nested--
		default:
			open = fence{}
		}
	}
	return open.length == 0
}
