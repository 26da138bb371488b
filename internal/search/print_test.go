package search

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"takeover/internal/prose"
)

func TestParseRef(t *testing.T) {
	for s, want := range map[string]Ref{
		"my-key.v2": {ID: "my-key.v2"}, "a:4": {ID: "a", N: 4}, "a:4+2": {ID: "a", N: 4, Part: 2}, "a:4.2": {ID: "a", N: 4, Item: 2},
		"a:4-9": {ID: "a", N: 4, Last: 9}, "a:4+1-": {ID: "a", N: 4, Part: 1, Last: ToEnd},
		"": {}, ":4": {}, "a:": {}, "a:0": {}, "a:x": {}, "a:9-4": {}, "a:-4": {}, "a:99999999999": {},
	} {
		if got, err := ParseRef(s); got != want || (err != nil) != (want == Ref{}) {
			t.Errorf("%q gave %+v, %v", s, got, err)
		}
	}
}

func TestFormatPrintsAPassageWithWhereItIsFrom(t *testing.T) {
	hits, err := Search(Query{Text: "otters"}, indexOf(t, talk("a", asked("An \x1b[2Jotter\x07 swam.\nb:1  user"))))
	check(t, err)
	want := "a:1  user · 2026-03-02 · main\n  An otter swam.\n  b:1  user\n\nRead around a passage: takeover show a:1\n"
	if got := Format(hits, Style{}, monday); got != want {
		t.Errorf("got %q", got)
	}
}

func TestFormatHighlightsAndWrapsWithoutLosingAWord(t *testing.T) {
	said := wordy(1, 30) + "otters " + wordy(2, 30)
	hits, err := Search(Query{Text: "otter"}, indexOf(t, talk("a", asked(said))))
	check(t, err)
	out := Format(hits, Style{Colour: true, Width: 40}, monday)
	if !strings.Contains(out, "33motters\x1b[") || !strings.Contains(prose.Squeeze(ansi.Strip(out)), prose.Squeeze(said)) {
		t.Errorf("got %q", out)
	}
	for line := range strings.Lines(out) {
		if ansi.StringWidth(line) > 40 {
			t.Errorf("too wide: %q", line)
		}
	}
}

func TestFormatKeepsToItsBudgetAndNamesWhatIsLeft(t *testing.T) {
	hits, err := Search(Query{Text: vocabulary()[0]}, indexOf(t, history(3, 50)...))
	check(t, err)
	out := Format(hits, Style{}, monday)
	next := hits[strings.Count(out, "assistant")].Ref().String()
	if size(out) > DefaultBudget || size(out) < DefaultBudget-passageBytes || !strings.Contains(out, "Next best: "+next) {
		t.Errorf("%d characters:\n%s", size(out), out)
	}
}

// numbered is words that say where they are.
func numbered(prefix string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "%s%d ", prefix, i)
	}
	return out.String()
}

func TestAHitsReferenceLeadsToItAndItsNeighbours(t *testing.T) {
	events := []event{asked("first"), replied(numbered("w", 5000)), edited("a.go"), edited("b.go"), asked("last")}
	hits, err := Search(Query{Text: "w3000"}, indexOf(t, talk("a", events...)))
	check(t, err)
	out, err := Around(stream(events...), hits[0].Ref(), Style{})
	check(t, err)
	for _, want := range []string{"w2850 ", "w3000 ", "w3300 ", "Earlier: takeover show a:2+", "More: takeover show a:2+"} {
		if !strings.Contains(out, want) || size(out) > DefaultBudget {
			t.Errorf("no %q in %d characters:\n%s", want, size(out), out)
		}
	}
	if out, _ := Around(stream(events...), Ref{ID: "a", N: 4, Last: 4}, Style{}); !strings.Contains(out, "b.go") || strings.Contains(out, "last") {
		t.Errorf("a range of one call gave:\n%s", out)
	}
	if _, err := Around(stream(events...), Ref{ID: "a", N: 6}, Style{}); err == nil || !strings.Contains(err.Error(), "ends at 5") {
		t.Errorf("past the end: %v", err)
	}
}

func TestFollowingTheLastLineReadsEveryWordOnce(t *testing.T) {
	const words = 3000
	markdown := strings.ReplaceAll(numbered("w", words), "99 ", "99\n")
	markdown = strings.Replace(markdown, "\n", " ", 10) // one very long line
	for name, read := range map[string]func(Ref) (string, error){
		"text": func(ref Ref) (string, error) { return AroundText(markdown, ref, Style{Budget: 2000}) },
		"conversation": func(ref Ref) (string, error) {
			return Around(stream(asked(markdown[:9000]), replied(markdown[9000:])), ref, Style{Budget: 2000})
		},
	} {
		var all strings.Builder
		for next, more := "a", true; more; {
			ref, err := ParseRef(next)
			check(t, err)
			out, err := read(ref)
			check(t, err)
			for line := range strings.Lines(out) {
				if strings.HasPrefix(line, "  ") {
					all.WriteString(line)
				}
			}
			_, next, more = strings.Cut(out, "More: takeover show ")
		}
		if prose.Squeeze(all.String()) != prose.Squeeze(markdown) {
			t.Errorf("%s: read %s", name, all.String())
		}
	}
}
