package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/text"
)

// A rank is a claim on the budget. Lower ranks are served first.
type rank int

const (
	essential rank = iota // the goal, the latest request, how it stopped
	open                  // tasks and failures, by name
	inventory             // edited files
	core                  // enough of the essentials to act on
	rules                 // the user's recent corrections
	history               // the start of each prompt
	useful
	fuller
	background
	spare
)

// A form is one way to put an item.
type form struct {
	rank rank
	text string
}

// An item is one fact, in forms that grow longer as their ranks rise.
type item struct {
	block  *block
	forms  []form
	lead   string // items in a row with the same lead share a line that starts with it
	urge   int    // within a rank, the greater is served first
	chosen string
}

// A block is a run of items under one heading.
type block struct {
	section, heading string
	items            []*item
	counted          bool // say how many items were left out
	missing          int  // left out before the budget had a say
}

// A layout holds everything that could be said.
type layout struct{ blocks []*block }

func (l *layout) block(section, heading string) *block {
	for _, b := range l.blocks {
		if b.section == section && b.heading == heading {
			return b
		}
	}
	b := &block{section: section, heading: heading}
	l.blocks = append(l.blocks, b)
	return b
}

func (l *layout) list(section, heading string) *block {
	b := l.block(section, heading)
	b.counted = true
	return b
}

func (b *block) add(forms ...form) *item {
	it := &item{block: b, forms: forms}
	b.items = append(b.items, it)
	return it
}

// addNewer adds an item that outranks those before it.
func (b *block) addNewer(forms ...form) *item {
	it := b.add(forms...)
	it.urge = len(b.items)
	return it
}

const (
	leftOutFormat = "- (%d more not shown)\n"
	leftOutRoom   = len(leftOutFormat) + 6
	separator     = ", "
)

// choose gives each item the longest form that the budget allows at its rank.
func (l *layout) choose(budget int) {
	type claim struct {
		item *item
		form
	}
	var claims []claim
	for _, b := range l.blocks {
		for _, it := range b.items {
			for _, f := range it.forms {
				claims = append(claims, claim{it, f})
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.item.urge, a.item.urge))
	})
	type place struct{ section, heading, lead string }
	paid := map[place]bool{}
	for _, c := range claims {
		it, b := c.item, c.item.block
		cost := text.Units(c.text) - text.Units(it.chosen)
		if cost <= 0 {
			continue
		}
		section, heading, line := place{section: b.section}, place{b.section, "#" + b.heading, ""}, place{b.section, "#" + b.heading, it.lead}
		if it.chosen == "" {
			cost += len(separator)
			if !paid[section] {
				cost += len("\n## \n") + len(b.section)
			}
			if !paid[heading] {
				cost += len("\n### \n") + text.Units(cmp.Or(b.heading, b.section))
				if b.counted {
					cost += leftOutRoom
				}
			}
			if !paid[line] {
				cost += text.Units(it.lead)
			}
		}
		if cost <= budget {
			budget -= cost
			it.chosen = c.text
			paid[section], paid[heading], paid[line] = true, true, true
		}
	}
}

// body returns the chosen items as lines, or "" if there are none.
func (b *block) body() string {
	var out strings.Builder
	lead, leftOut := "", b.missing
	for _, it := range b.items {
		switch {
		case it.chosen == "":
			leftOut++
			continue
		case it.lead != "" && it.lead == lead:
			out.WriteString(separator)
		case out.Len() > 0:
			out.WriteString("\n" + it.lead)
		default:
			out.WriteString(it.lead)
		}
		out.WriteString(it.chosen)
		lead = it.lead
	}
	if out.Len() == 0 {
		return ""
	}
	out.WriteString("\n")
	if b.counted && leftOut > 0 {
		fmt.Fprintf(&out, leftOutFormat, leftOut)
	}
	return out.String()
}

// sections renders the blocks under the ten headings.
func (l *layout) sections(title string, budget int) string {
	l.choose(budget - text.Units(title))
	out := title
	for _, section := range handover.Sections {
		var plain, headed string
		for _, b := range l.blocks {
			if b.section != section {
				continue
			}
			if body := b.body(); b.heading == "" {
				plain = body
			} else if body != "" {
				headed += "\n### " + b.heading + "\n" + body
			}
		}
		if plain == "" {
			headed = strings.TrimPrefix(headed, "\n")
		}
		if plain+headed != "" {
			out += "\n## " + section + "\n" + plain + headed
		}
	}
	return text.Clip(out, budget) // only a title can overflow
}

// flat renders the blocks under third-level headings, to follow other text.
func (l *layout) flat(budget int) string {
	l.choose(budget)
	var parts []string
	for _, b := range l.blocks {
		if body := b.body(); body != "" {
			parts = append(parts, "### "+cmp.Or(b.heading, b.section)+"\n"+body)
		}
	}
	return strings.Join(parts, "\n")
}
