package brief

import (
	"fmt"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/text"
)

// A list is one kind of fact about the state of the work.
type list struct {
	section string   // one of handover.Sections
	items   []string // the most needed first
	share   int      // of the first part, in units
	newest  bool     // the items run from the newest back, and are shown in order of time
	lasting bool     // what the first part has no room for goes to the second
	minor   bool     // it stands under a heading that is not ours
}

func demoted(lists []list) []list {
	for i := range lists {
		lists[i].minor = true
	}
	return lists
}

// layOut writes lists in the order of their sections, giving room to the earlier lists first.
// It returns what is left of them for the second part.
func layOut(lists []list, room int, isFirst bool) (laid string, rest []list) {
	const overhead = 60 // a heading, and a count of what is not shown
	sections, minor := map[string][]string{}, false
	for _, l := range lists {
		left := room - overhead
		if isFirst {
			left = min(left, l.share)
		}
		fitting := 0
		for ; fitting < len(l.items) && text.Units(l.items[fitting]) < left; fitting++ {
			left -= text.Units(l.items[fitting]) + 1
		}
		shown := slices.Clone(l.items[:fitting])
		if l.newest {
			slices.Reverse(shown)
		}
		if l.items = l.items[fitting:]; l.lasting && len(l.items) > 0 {
			if rest = append(rest, l); room >= overhead {
				shown = append(shown, fmt.Sprintf("- (%s not shown here)", text.Count(len(l.items), "more line", "more lines")))
			}
		}
		if len(shown) > 0 {
			room -= text.Units(strings.Join(shown, "\n")) + overhead/2
			sections[l.section], minor = append(sections[l.section], shown...), l.minor
		}
	}
	level := "## "
	if minor {
		level = "### "
	}
	var out []string
	for _, section := range slices.Concat([]string{stepsSection}, handover.Sections[:]) {
		out = append(out, titled(level+section+"\n", lines(sections[section]...)))
	}
	return joined(out...), rest
}
