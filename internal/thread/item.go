package thread

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"takeover/internal/prose"
)

// Kind says what an Item is.
type Kind string

// The kinds.
const (
	Goal       Kind = "goal"
	Request    Kind = "request" // a later one, that led to a change
	Commits    Kind = "commits"
	Done       Kind = "done" // the report of the turn that changed most
	Rule       Kind = "rule"
	Withdrawal Kind = "withdrawal" // "forget what I said about tabs"
	Permission Kind = "permission" // "you may edit vendor", which lifts a rule or makes an exception to it
	Reported   Kind = "reported"   // what a handover says that the user wants
	Choice     Kind = "choice"     // a decision of the user's
	Reason     Kind = "decision"
	DeadEnd    Kind = "dead end"
	Ending     Kind = "ending"
)

// Item is one line of a thread's notes.
type Item struct {
	Kind Kind      `json:"kind"`
	Text string    `json:"text,omitempty"`
	Ref  string    `json:"ref"` // ID:N.K
	At   time.Time `json:"at"`

	Topic    topic `json:"topic,omitempty"`
	Weight   int   `json:"weight,omitempty"`   // how sure its wording makes us
	Replaces bool  `json:"replaces,omitempty"` // it puts one thing in the place of another
	Written  bool  `json:"written,omitempty"`  // it is from a handover
	// Dropped is set on all that is left of an item that the user removed. At is then the time of that.
	Dropped bool `json:"dropped,omitempty"`
}

// How sure a wording makes us.
const (
	faint = iota + 1
	likely
	certain
)

// kindLimits bound what a member keeps of each kind: how many items, and how many characters of each.
var kindLimits = [...]struct {
	kind         Kind
	most, length int
}{
	{Goal, 1, 420}, {Request, 3, 140}, {Commits, 1, 380}, {Done, 1, 380}, {Rule, 20, 280}, {Withdrawal, 8, 200}, {Permission, 6, 200},
	{Reported, 8, 240}, {Choice, 5, 240}, {Reason, 10, 300}, {DeadEnd, 6, 300}, {Ending, 1, 620},
}

// origin is the event or line that items come from.
type origin struct {
	id string
	n  int
	at time.Time
}

// wholly is the place of an item that stands for all of its origin. Sentences take the places after it,
// so no item's reference depends on which others are drawn. A second such item stands apart, beyond them.
const wholly, apart = -1, 997

func (o origin) item(kind Kind, place int, said string) Item {
	said = prose.Inline(prose.WithoutFileLinks(prose.WithoutEmphasis(said)))
	return Item{Kind: kind, Text: said, Ref: fmt.Sprintf("%s:%d.%d", o.id, o.n, place+2), At: o.at, Topic: topicOf(said), Weight: likely}
}

// best keeps of each kind the surest items, and of those the latest, in the order that they had.
func best(items []Item) []Item {
	kept := make([]bool, len(items))
	for _, limit := range kindLimits {
		var found, chosen []int
		for i, item := range slices.Backward(items) {
			if item.Kind == limit.kind && item.Text != "" {
				found = append(found, i)
			}
		}
		slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(items[b].Weight, items[a].Weight) })
		for _, i := range found {
			if len(chosen) < limit.most && !slices.ContainsFunc(chosen, func(j int) bool { return j > i && items[j].restates(items[i]) }) {
				chosen, kept[i], items[i].Text = append(chosen, i), true, prose.Head(items[i].Text, limit.length)
			}
		}
	}
	var out []Item
	for i, item := range items {
		if kept[i] {
			out = append(out, item)
		}
	}
	return out
}

func (item Item) is(kinds ...Kind) bool { return slices.Contains(kinds, item.Kind) }

// restates reports whether two items speak of the same thing. Rules that differ in one word can
// both hold, so they must agree more closely than explanations.
func (item Item) restates(other Item) bool {
	shared := item.Topic.shared(other.Topic)
	least, most := min(item.Topic.size(), other.Topic.size()), max(item.Topic.size(), other.Topic.size())
	switch {
	case item.Kind == Rule && other.Kind == Rule:
		return shared > 0 && shared*100 >= most*85
	case item.is(Rule, Reported) && other.is(Rule, Reported):
		return shared > 0 && shared*100 >= least*75 && most <= 2*least+1
	}
	return shared > 0 && shared == most || shared >= 3 && shared*100 >= least*70 && most <= 3*least
}

// Drop removes from a member's items the one with that reference. What stays in its place has no text.
func Drop(items []Item, ref string, now time.Time) (changed []Item, found bool) {
	changed = slices.Clone(items)
	for i, item := range changed {
		if found = found || item.Ref == ref; item.Ref == ref && !item.Dropped {
			changed[i] = Item{Kind: item.Kind, Ref: ref, At: now, Topic: item.Topic, Dropped: true}
		}
	}
	return changed, found
}

// KeepDropped returns items drawn afresh, in which what was dropped from old stays dropped.
// It goes by what they say, as editing a handover moves its lines.
func KeepDropped(old, items []Item) []Item {
	isLive := func(item Item) bool { return !item.Dropped }
	var dropped []Item
	for _, item := range slices.DeleteFunc(slices.Concat(old, items), isLive) {
		if !slices.ContainsFunc(dropped, func(d Item) bool { return d.Ref == item.Ref && d.Topic == item.Topic }) {
			dropped = append(dropped, item)
		}
	}
	return append(withoutDropped(items, dropped), dropped...)
}

// withoutDropped leaves out what restates a dropped item, unless the user has since typed it again.
func withoutDropped(items, dropped []Item) []Item {
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool {
		return item.Dropped || slices.ContainsFunc(dropped, func(d Item) bool {
			if item.Kind == Rule && item.At.After(d.At) {
				return false
			}
			if item.is(Rule, Withdrawal, Permission) && d.Kind != item.Kind && d.Kind != Reported {
				return false // to remove a remark that echoes a rule is not to remove the rule
			}
			return item.restates(d) || item.Ref == d.Ref && item.Topic == d.Topic
		})
	})
}
