package search

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func inMemory(t *rapid.T, sources ...Source) *Index {
	x := &Index{}
	if err := x.connect(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = x.Close() })
	if err := x.Sync(sources, never, nil); err != nil {
		t.Fatal(err)
	}
	return x
}

var texts = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{" ", " ", " ", "\n", "the", "Running", "userID", "a_b", "1.2", "->", `"`, "日本語", "É", "Ⱥ", "ß", "/", "*", strings.Repeat("long", 120)}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 60).Draw(t, "pieces"), "")
})

func TestEverySubstringOfATextFindsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := []rune(texts.Draw(t, "text"))
		start := rapid.IntRange(0, len(whole)-1).Draw(t, "start")
		part := string(whole[start:min(len(whole), start+rapid.IntRange(1, 40).Draw(t, "length"))])
		if strings.TrimSpace(part) == "" {
			t.Skip()
		}
		hits, err := Search(Query{Text: strings.ToLower(part)}, inMemory(t, note("a", string(whole))))
		if err != nil || len(hits) == 0 {
			t.Fatalf("%q found %v, %v", part, hits, err)
		}
	})
}

func TestAnUpdatedIndexAnswersAsAFreshOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, events := inMemory(t), []event(nil)
		for range 4 {
			events = slices.Clone(events[:rapid.IntRange(0, len(events)).Draw(t, "kept")])
			for _, said := range rapid.SliceOfN(texts, 0, 4).Draw(t, "added") {
				events = append(events, replied(said))
			}
			if err := x.Put(talk("a", events...), never); err != nil {
				t.Fatal(err)
			}
		}
		answers := func(x *Index) []any {
			const query = "run user 日本 1.2"
			hits, err := Search(Query{Text: query}, x)
			relations, failure := x.Related(query, 1, chooseFirst)
			return []any{hits, err, relations, failure}
		}
		if got, want := answers(x), answers(inMemory(t, talk("a", events...))); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func FuzzAnyTextCanBeIndexedAndSearchedFor(f *testing.F) {
	for _, s := range []string{`a" OR "b`, "NEAR(a b)", "terms:x", "^a*", "-", `""`, "\x00", "\xff日", "½ ㈱ ́", "a AND", "@", "_", "../"} {
		f.Add(s, "some "+s+" text")
	}
	f.Fuzz(func(t *testing.T, query, said string) {
		x := &Index{}
		check(t, x.connect())
		defer func() { check(t, x.Close()) }()
		// Put keeps no sources, so an error that was taken for damage would leave the index empty.
		check(t, x.Put(talk("a", replied(said), replied("otter")), never))
		check(t, x.Put(note("b", said), never))
		for _, q := range []Query{{Text: query}, {File: query}, {Text: said, Branch: query}} {
			hits, err := Search(q, x)
			check(t, err)
			if out := Format(hits, Style{Colour: true, Width: 30}, monday); !utf8.ValidString(out) {
				t.Errorf("printed %q", out)
			}
			for _, h := range hits {
				h.Excerpt()
			}
		}
		_, err := x.Related(query, 2, chooseFirst)
		check(t, err)
		if found(t, Query{Text: "otter"}, x) == "" {
			t.Error("the index was lost")
		}
	})
}

func FuzzParseRef(f *testing.F) {
	for _, s := range []string{"ab12", "ab12:4", "my-key.2:4+1-9", "a:4-", "a:4.2", "a:", "a:9-4"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if ref, err := ParseRef(s); err == nil {
			if again, err := ParseRef(fmt.Sprint(ref)); again != ref {
				t.Errorf("%q gave %+v, then %+v, %v", s, ref, again, err)
			}
		}
	})
}
