package prose

import (
	"slices"
	"strings"
	"testing"
)

func TestClausesMarkTheRunUpAndHideWhatIsCited(t *testing.T) {
	for sentence, want := range map[string]string{
		"OK so can you check docs/a.md, but don’t say \"never\".": "ok so can you>check docs/a.md|but>don't say _",
		"请不要改 `a`。": "请>不 要 改 _",
		"—":         "",
	} {
		var got []string
		for _, c := range Clauses(sentence) {
			got = append(got, strings.Join(c.Words[:c.Lead], " ")+">"+strings.Join(c.Words[c.Lead:], " "))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gives %q, want %q", sentence, got, want)
		}
	}
}

func TestPhrasebookNotation(t *testing.T) {
	book := NewPhrasebook(map[uint8]string{1: "^never", 2: "leave * alone|be", 4: "ないで$"})
	for sentence, want := range map[string]uint8{
		"Please never.": 1, "It never ends": 0, "leave it be, and never ask": 3, "leave it": 0, "触らないで。": 4, "動かないです": 0,
	} {
		if got := book.In(Clauses(sentence)...); got != want {
			t.Errorf("%q has %d, want %d", sentence, got, want)
		}
	}
}

func TestTypedGoesOnAfterAPasteOnlyIfThatHasAnEnd(t *testing.T) {
	for prompt, want := range map[string][]string{
		"Look at this:\n```\nTheirs.\n```\nMine.": {"Look at this:", "Mine."},
		"Look at this:\n\nTheirs.\n\nAnyone's.":   {"Look at this:"},
		"Two things:\n- One.\n- Two.":             {"Two things:", "One.", "Two."},
	} {
		var got []string
		for _, s := range Typed(prompt) {
			got = append(got, s.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", prompt, got, want)
		}
	}
}
