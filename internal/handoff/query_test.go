package handoff

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var filler = strings.Repeat("filler ", minFilteredBytes/7)

func TestAQueryIsASubstringInAnyCase(t *testing.T) {
	s := newStore(t)
	letters := rapid.RuneFrom([]rune("aAzZ@[`{ İiKKȺⱥÉé認証😀\n"))
	rapid.Check(t, func(t *rapid.T) {
		// The text lies across the end of a piece, in a conversation long enough for a filter.
		text := rapid.StringOfN(letters, 1, 30, -1).Draw(t, "text")
		phrase := rapid.StringOfN(letters, 1, 3, -1).Draw(t, "phrase")
		if runes := []rune(text); rapid.Bool().Draw(t, "taken from the text") {
			phrase = strings.ToUpper(string(runes[rapid.IntRange(0, len(runes)-1).Draw(t, "start"):]))
		}
		conversation := filler + text + " the end"
		must(s.Save(SaveRequest{Key: "0", Title: "0", Summary: "0", Conversation: conversation}))
		want := strings.Contains(strings.ToLower(conversation), strings.ToLower(phrase))
		if got := keysOf(s.Search(Filter{Query: phrase})) == "0"; got != want {
			t.Fatalf("found: %v, want %v", got, want)
		}
	})
}

func FuzzAppendLowerAgreesWithToLower(f *testing.F) {
	f.Add("@AZ[`az{ A LONG RUN OF ASCII İȺ認証\ufffd\x7f")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		equal(t, "lowered", string(appendLower(nil, []byte(text))), strings.ToLower(text))
	})
}

func TestAQueryMatchesKeysAndTags(t *testing.T) {
	s := newStore(t)
	must(s.Save(SaveRequest{Key: "Login-bug", Title: "t", Summary: "s", Conversation: "c", Tags: []string{"issue:12"}}))
	for _, phrase := range []string{"login-B", "ISSUE:1"} {
		equal(t, phrase, keysOf(s.Search(Filter{Query: phrase})), "Login-bug")
	}
}

func TestAFilterInDoubtHidesNoMatch(t *testing.T) {
	s := newStore(t)
	must(s.Save(request("a", filler+filler)))
	outdated := must(os.ReadFile(s.filterPath("a")))
	must(s.Append(AppendRequest{Key: "a", Chunk: "zebra crossing"}))
	right := must(os.ReadFile(s.filterPath("a")))
	equal(t, "the filter rules out other text", decodeFilter(right, must(s.heads())[0]).mayHold([]byte("pelican")), false)
	for name, data := range map[string][]byte{"outdated": outdated, "empty": nil, "zeroed": make([]byte, len(right)), "cut short": right[:100]} {
		check(t, os.WriteFile(s.filterPath("a"), data, 0o600))
		equal(t, name, keysOf(s.Search(Filter{Query: "Zebra Cross"})), "a")
		equal(t, name+": made again", must(os.ReadFile(s.filterPath("a"))), right)
	}
}

func TestNoFilterOutlivesItsText(t *testing.T) {
	s := newStore(t)
	for name, remove := range map[string]func(){
		"clear":     func() { check(t, s.Clear("a", false)) },
		"purge":     func() { check(t, s.Clear("a", true)) },
		"purge all": func() { must(s.ClearAll(true)) },
		"overwrite": func() { save(s, "a") },
	} {
		must(s.Save(request("a", filler+filler)))
		remove()
		equal(t, "filters after "+name, len(must(os.ReadDir(s.filtersDir()))), 0)
	}
}

func BenchmarkQuery(b *testing.B) {
	s := newStore(b)
	source := string(must(os.ReadFile("transaction.go")))
	for i := range 100 {
		must(s.Save(request(fmt.Sprint(i), strings.Repeat(source, 1<<20/len(source)))))
	}
	for _, phrase := range []string{"nowhere to be found", "zq", "RECORD"} {
		b.Run(phrase, func(b *testing.B) {
			for b.Loop() {
				must(s.Search(Filter{Query: phrase}))
			}
		})
	}
}
