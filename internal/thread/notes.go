package thread

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/prose"
)

// Notes is what a thread's members leave for the next conversation: as much as Markdown has room for.
type Notes struct{ Items []Item }

// maxWeighed bounds the items of a sort that are compared with each other. The latest count.
const maxWeighed = 200

// NotesOf merges the items of a thread's members, which are given oldest first.
func NotesOf(members []Member) Notes {
	var items, dropped []Item
	members = withoutAsides(members)
	for _, m := range members {
		for _, item := range m.Items {
			switch {
			case item.Dropped:
				dropped = append(dropped, item)
			case m.Foreign:
			case m.Review && item.Kind == Goal:
			case item.Kind != Ending:
				items = append(items, item)
			}
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.At.Compare(b.At) })
	items = withoutDropped(append(items, endings(members)...), dropped)
	of := func(kinds ...Kind) []Item {
		return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !item.is(kinds...) })
	}
	// An item that a rule speaks for would outlive that rule's withdrawal.
	typed := of(Rule)
	reasons := slices.DeleteFunc(of(Choice, Reason, DeadEnd), func(item Item) bool {
		return slices.ContainsFunc(typed, func(rule Item) bool { return rule.Topic == item.Topic })
	})
	return Notes{fit(slices.Concat(aims(of(Goal, Request, Commits, Done)), inForce(of(Rule, Withdrawal, Permission, Reported)), unrepeated(reasons), of(Ending)))}
}

// withoutAsides takes the goal and ending from each conversation that only talked, and of something
// else: a question about tar, asked while the branch happened to be checked out.
func withoutAsides(members []Member) []Member {
	work := map[topic]bool{}
	for _, m := range members {
		for _, item := range m.Items {
			if !m.onlyTalked() && item.Kind != Ending {
				for word := range item.Topic.words() {
					work[word] = true
				}
			}
		}
	}
	members = slices.Clone(members)
	for i, m := range members {
		if len(work) > 0 && m.onlyTalked() && !m.Review && m.Follows == "" && !(m.item(Goal).Topic + m.item(Ending).Topic).hasAny(work) {
			members[i].Items = slices.DeleteFunc(slices.Clone(m.Items), func(item Item) bool { return item.is(Goal, Ending) && !item.Dropped })
		}
	}
	return members
}

func (m Member) onlyTalked() bool {
	return (m.Review || m.Outcome == handover.Talked) && len(m.Files) == 0
}

// endings returns where the work was left, and the latest review or talk since.
func endings(members []Member) (items []Item) {
	for i, m := range slices.Backward(members) {
		// A conversation that ends with its handover ends where that says.
		if wrote := slices.IndexFunc(members[:i], func(other Member) bool { return other.ID == m.Wrote }); wrote >= 0 {
			if own, its := m.item(Ending), members[wrote].item(Ending); its.Kind != "" && !own.At.After(its.At) {
				m = members[wrote]
			}
		}
		item := m.item(Ending)
		if m.Foreign || item.Kind == "" || m.onlyTalked() && len(items) > 0 {
			continue
		}
		if !m.onlyTalked() {
			return slices.Insert(items, 0, item)
		}
		if m.Review {
			item.Text = "A review. " + item.Text
		}
		items = append(items, item)
	}
	return items
}

// item returns the member's first item of a kind, if it has one.
func (m Member) item(kind Kind) Item {
	if i := slices.IndexFunc(m.Items, func(item Item) bool { return item.Kind == kind }); i >= 0 {
		return m.Items[i]
	}
	return Item{}
}

// aims returns the goal, which is the latest that a handover states or else the first
// that was asked, and then what was asked and committed after it.
func aims(items []Item) []Item {
	goal := slices.IndexFunc(items, func(item Item) bool { return item.Kind == Goal })
	for i, item := range items {
		if item.Kind == Goal && item.Written {
			goal = i
		}
	}
	var out []Item
	for i, item := range items[max(goal, 0):] {
		if i > 0 && item.Kind == Goal {
			asked, _, _ := strings.Cut(item.Text, firstAnswer)
			item.Kind, item.Weight, item.Text = Request, likely, prose.Head(asked, 140)
		}
		if !slices.ContainsFunc(out[max(0, len(out)-maxWeighed):], item.restates) && (len(out) == 0 || !out[0].restates(item)) {
			out = append(out, item)
		}
	}
	return out
}

// unrepeated keeps one of each explanation: a handover's, and otherwise the latest.
func unrepeated(items []Item) (kept []Item) {
	older := items[:max(0, len(items)-maxWeighed)]
	items = append(slices.DeleteFunc(slices.Clone(older), func(item Item) bool { return !item.Written }), items[len(older):]...)
	for _, item := range items {
		if !item.Written && slices.ContainsFunc(kept, func(k Item) bool { return k.Written && k.Topic.shared(item.Topic) == item.Topic.size() }) {
			continue
		}
		kept = append(slices.DeleteFunc(kept, func(k Item) bool {
			return item.supersedes(k) || item.restates(k) && (item.Written || !k.Written)
		}), item)
	}
	return kept
}

// supersedes reports whether a handover retells or overturns what was said before it.
func (item Item) supersedes(earlier Item) bool {
	if !item.Written || earlier.Written && earlier.At.Equal(item.At) {
		return false
	}
	shared := item.Topic.shared(earlier.Topic)
	return shared >= 2 && 2*shared >= min(item.Topic.size(), earlier.Topic.size()) ||
		item.Replaces && earlier.Kind == Reason && item.Topic.shared(earlier.Topic.head()) > 0
}

// Rules returns what the user typed as rules, alone.
func (n Notes) Rules() Notes {
	return n.keeping(func(item Item) bool { return item.is(Rule, Permission, Withdrawal) })
}

// With returns the notes and those of other's items that there is room for.
func (n Notes) With(other Notes) Notes {
	return Notes{fit(slices.Concat(other.keeping(func(item Item) bool { return !slices.Contains(n.Items, item) }).Items, n.Items))}
}

// Without returns the notes less the items that known already has.
func (n Notes) Without(known string) Notes {
	known = prose.Squeeze(known)
	return n.keeping(func(item Item) bool {
		said := item.Text
		for _, label := range []string{lastAsked, nextStep, lastReply} {
			if _, after, found := strings.Cut(item.Text, label); found && item.Kind == Ending {
				said, _, _ = strings.Cut(after, "…")
			}
		}
		return !strings.Contains(known, cmp.Or(prose.Squeeze(said), said))
	})
}

func (n Notes) keeping(wanted func(Item) bool) Notes {
	return Notes{slices.DeleteFunc(slices.Clone(n.Items), func(item Item) bool { return !wanted(item) })}
}
