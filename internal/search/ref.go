package search

import (
	"fmt"
	"strconv"
	"strings"
)

// ToEnd is the Last of a Ref that runs to the end of its document.
const ToEnd = -1

// Ref names a document or a place in it:
//
//	ID      all of it
//	ID:N    the passage at event or line N
//	ID:N+P  the P-th passage after that one, within a long event or line
//	ID:N-M  from N to M; ID:N- runs to the end, and N may have a +P
//	ID:N.K  item K of the thread's notes that came from N
type Ref struct {
	ID                  string
	N, Part, Last, Item int
}

// ParseRef reads what [Ref.String] writes.
func ParseRef(s string) (Ref, error) {
	id, place, placed := strings.Cut(strings.TrimSpace(s), ":")
	ref, valid := Ref{ID: id}, id != ""
	number := func(digits string, least int) int {
		n, err := strconv.ParseUint(digits, 10, 31)
		valid = valid && err == nil && int(n) >= least
		return int(n)
	}
	if placed {
		place, item, hasItem := strings.Cut(place, ".")
		place, last, hasLast := strings.Cut(place, "-")
		first, part, hasPart := strings.Cut(place, "+")
		ref.N = number(first, 1)
		if hasPart {
			ref.Part = number(part, 0)
		}
		if last != "" {
			ref.Last = number(last, ref.N)
		} else if hasLast {
			ref.Last = ToEnd
		}
		if hasItem {
			ref.Item = number(item, 1)
		}
	}
	if !valid {
		return Ref{}, fmt.Errorf("%.60q is not a reference; write ID, ID:12, ID:12-40 or ID:12-", s)
	}
	return ref, nil
}

func (r Ref) String() string {
	if r.N == 0 {
		return r.ID
	}
	s := r.ID + ":" + strconv.Itoa(r.N)
	if r.Part > 0 {
		s += "+" + strconv.Itoa(r.Part)
	}
	if r.Last == ToEnd {
		s += "-"
	} else if r.Last > 0 {
		s += "-" + strconv.Itoa(r.Last)
	}
	if r.Item > 0 {
		s += "." + strconv.Itoa(r.Item)
	}
	return s
}
