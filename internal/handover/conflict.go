package handover

import (
	"sort"
	"strings"
)

const (
	conflictStart = "<<<<<<< "
	conflictBase  = "||||||| "
	conflictSplit = "======="
	conflictEnd   = ">>>>>>> "
)

// view is a text that entries are read from: the file, or one side of a merge conflict in it.
type view struct {
	text string
	gaps []gap
}

// gap says that, from offset on, the view is behind the file by so many bytes.
type gap struct{ offset, behind int }

// origin translates an offset in the view to one in the file.
func (v *view) origin(offset int) int {
	i := sort.Search(len(v.gaps), func(i int) bool { return v.gaps[i].offset > offset })
	if i == 0 {
		return offset
	}
	return offset + v.gaps[i-1].behind
}

// side rebuilds one side of a conflicted file. Git shares the lines that two
// entries have in common, so neither can be read where it stands. It reports
// false if a conflict is never closed, which makes the marker ordinary text.
func side(s string, theirs bool) (*view, bool) {
	var kept strings.Builder
	v := &view{}
	inConflict, keep := false, true
	for offset := 0; offset < len(s); {
		line, next := lineAt(s, offset)
		marker := true
		switch {
		case !inConflict && strings.HasPrefix(line, conflictStart):
			inConflict, keep = true, !theirs
		case inConflict && strings.HasPrefix(line, conflictBase):
			keep = false
		case inConflict && line == conflictSplit:
			keep = theirs
		case inConflict && strings.HasPrefix(line, conflictEnd):
			inConflict, keep = false, true
		default:
			marker = false
		}
		if keep && !marker {
			kept.WriteString(s[offset:next])
		} else {
			v.gaps = append(v.gaps, gap{kept.Len(), next - kept.Len()})
		}
		offset = next
	}
	v.text = kept.String()
	return v, !inConflict
}
