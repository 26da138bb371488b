package handover

import "strings"

const (
	// maxLookahead bounds how far a doubtful fence is followed, which keeps splitting linear.
	maxLookahead = 256
	maxLandmarks = 200_000
)

// landmark is a fence or a possible header: all that decides where entries begin.
type landmark struct {
	offset   int
	fence    fence
	header   *header
	conflict bool
}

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
	marks := landmarks(s)
	if len(marks) == maxLandmarks {
		found.unsplit = marks[len(marks)-1].offset
	}
	for i, mark := range marks {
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
			following := marks[i+1 : min(len(marks), i+1+maxLookahead)]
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
	return found
}

func landmarks(s string) []landmark {
	var marks []landmark
	for offset := 0; offset+3 <= len(s) && len(marks) < maxLandmarks; {
		if couldBeLandmark(s[offset:]) {
			if mark, ok := landmarkAt(s, offset); ok {
				if marks = append(marks, mark); mark.header != nil {
					offset = mark.header.bodyStart
					continue
				}
			}
		}
		end := strings.IndexByte(s[offset:], '\n')
		if end < 0 {
			break
		}
		offset += end + 1
	}
	return marks
}

// couldBeLandmark rules out nearly every line by its first bytes.
func couldBeLandmark(rest string) bool {
	switch rest[0] {
	case '-', '`', '~', '<':
		return rest[1] == rest[0]
	case ' ', '\t', markUTF8[0]:
		return true
	}
	return false
}

func landmarkAt(s string, offset int) (landmark, bool) {
	line, _ := lineAt(s, offset)
	if isRule(line) {
		h, ok := headerAt(s, offset)
		return landmark{offset: offset, header: &h}, ok
	}
	mark := landmark{offset: offset, fence: fenceIn(line), conflict: strings.HasPrefix(line, conflictStart)}
	return mark, mark.fence.length > 0 || mark.conflict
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
