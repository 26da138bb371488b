package handover

import (
	"slices"
	"strings"
)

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

// split finds the entries of s. hasID says whether the text on top is in an entry that has an ID.
func split(s string, hasID bool) layout {
	var found layout
	var open landmark
	quoting := -1 // the offset of the last fence seen to hold a header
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
			found.headers, hasID = append(found.headers, mark.header), mark.header.hasID
		default:
			// Is it quoted, or the next entry after a fence that someone forgot to
			// close? The reading under which the following fences pair up wins.
			following := marks.peek(maxLookahead)
			// We close the fences of the entries that we write, so only others are in doubt.
			bothOpen := !hasID && open.offset != quoting && areBothLeftOpen(s, open, mark, following)
			if quoting = open.offset; !bothOpen && pairsUp(open.fence, following) {
				continue
			}
			if !bothOpen && closesNext(open.fence, following) && !pairsUp(fence{}, following) {
				found.doubtful = append(found.doubtful, mark.offset)
				continue
			}
			found.unclosed = append(found.unclosed, open.offset)
			found.headers, hasID = append(found.headers, mark.header), mark.header.hasID
			open = landmark{}
		}
	}
	if marks.count == maxLandmarks {
		found.unsplit = marks.offset
	}
	return found
}

// areBothLeftOpen tells two entries that each leave a fence open, which pair up by
// accident, from an entry that quotes another. A quotation begins with its header
// or a line that names it, and its last fence has nothing after it that is like code.
func areBothLeftOpen(s string, open, header landmark, following []landmark) bool {
	opening, codeStart := lineAt(s, open.offset)
	code, label := s[codeStart:header.offset], strings.ToLower(strings.Trim(opening, "`~ \t"))
	next := slices.IndexFunc(following, func(mark landmark) bool { return mark.fence.length > 0 })
	if next < 0 || code == "" || label == "md" || label == "markdown" || open.fence.length > 3 {
		return false
	}
	if strings.Count(code, "\n") <= maxTitleLines+1 && strings.Contains(strings.ToLower(code), "handover") {
		return false
	}
	second := following[next]
	_, afterStart := lineAt(s, second.offset)
	after, _ := lineAt(s, afterStart)
	before := strings.TrimSuffix(strings.TrimSuffix(s[:second.offset], "\n"), "\r")
	return second.fence.closes(open.fence) && (strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ":") ||
		strings.TrimSpace(after) != "" && !isRule(after) && headingLevel(after) < 2 && !strings.HasPrefix(after, "- ") && fenceIn(after).length == 0)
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
