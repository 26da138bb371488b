package thread

import (
	"testing"

	"takeover/internal/prose"
)

// found is what the search gives for a member that mentions those words, each of that rarity.
func found(m Member, share, rarity float64, words string) Match {
	match := Match{Member: m, Share: share, Score: 10 * share, Rarity: map[string]float64{}}
	for _, word := range prose.Words(words) {
		match.Rarity[prose.Stem(word)] = rarity
	}
	return match
}

func TestClearest(t *testing.T) {
	const quoted = "ledger export quarantined batch cursor shard replay checksum"
	coupons, later := talked(1, "Fix the coupon rounding, see issues/12", "Done."), talked(2, "Test the coupon rounding", "Done.")
	for name, c := range map[string]struct {
		ask     Ask
		day     int
		matches []Match
		want    int
	}{
		"its subject":             {Ask{Prompt: "the coupon rounding is still off for refunds"}, 30, []Match{found(coupons, 0.6, 3, "coupon rounding")}, 0},
		"the later of two":        {Ask{Prompt: "coupon rounding again"}, 3, []Match{found(coupons, 1, 2, "coupon rounding"), found(later, 1, 2, "coupon rounding")}, 1},
		"one word, carrying on":   {Ask{Prompt: "carry on with yesterday's coupon work"}, 3, []Match{found(coupons, 1, 3, "coupon")}, 0},
		"one word":                {Ask{Prompt: "rounding of the button corners", First: true}, 2, []Match{found(coupons, 0.3, 3, "rounding")}, -1},
		"words that all work has": {Ask{Prompt: "coupon rounding"}, 3, []Match{found(coupons, 1, 0.5, "coupon rounding")}, -1},
		"only mentioned":          {Ask{Prompt: "speed up the ledger export", First: true}, 2, []Match{found(coupons, 1, 3, "speed ledger export")}, -1},
		"the same issue":          {Ask{Prompt: Plain("look at https://example.com/shop/issues/12", "shop")}, 3, []Match{found(coupons, 1, 3, "12")}, 0},
		"another issue":           {Ask{Prompt: Plain("look at https://example.com/shop/issues/1", "shop")}, 3, []Match{found(coupons, 1, 3, "1")}, -1},
		"a branch made for it":    {Ask{Prompt: "why is lint failing?", NewBranch: "ann/coupons"}, 2, []Match{found(coupons, 0.3, 3, "coupon")}, 0},
		"a branch weeks later":    {Ask{Prompt: "why is lint failing?", NewBranch: "ann/coupons"}, 30, []Match{found(coupons, 0.3, 3, "coupon")}, -1},
		"quoted":                  {Ask{Prompt: quoted}, 3, []Match{found(coupons, 1, 2, quoted), found(later, 0.3, 2, "ledger")}, 0},
		"quoted from either":      {Ask{Prompt: quoted}, 3, []Match{found(coupons, 1, 2, quoted), found(later, 0.9, 2, quoted)}, -1},
	} {
		if got := Clearest(c.ask, c.matches, onDay(c.day)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestPlainLeavesOutWhatEveryPromptShares(t *testing.T) {
	if got, want := Plain("Does `Shop` fix https://example.com/shop/pull/5, as https://example.com/a says of shops?", "shop"), "Does `` fix pull/5, as  says of shops?"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
