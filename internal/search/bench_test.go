package search

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// vocabulary is made-up words, the commonest first.
var vocabulary = sync.OnceValue(func() []string {
	random, words := rand.New(rand.NewPCG(1, 1)), make([]string, 30_000)
	for i := range words {
		for range 3 + random.IntN(2) {
			words[i] += string([]byte{"bdfgklmnprvz"[random.IntN(12)], "aiou"[random.IntN(4)]})
		}
	}
	return words
})

// wordy draws words as unevenly as language does.
func wordy(seed, words int) string {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(uint64(seed), 2)), 1.3, 12, uint64(len(vocabulary())-1))
	var out strings.Builder
	for range words {
		out.WriteString(vocabulary()[zipf.Uint64()] + " ")
	}
	return out.String()
}

func history(conversations, replies int) (sources []Source) {
	for c := range conversations {
		source := talk(fmt.Sprint("c", c))
		source.Passages = func() ([]Passage, error) {
			events := make([]event, replies)
			for i := range events {
				events[i] = replied(wordy(c<<16+i, 50))
			}
			return FromEvents(stream(events...))
		}
		sources = append(sources, source)
	}
	return sources
}

func BenchmarkBuild(b *testing.B) {
	for _, conversations := range []int{100, 1000} {
		b.Run(fmt.Sprint(conversations), func(b *testing.B) {
			for b.Loop() {
				indexOf(b, history(conversations, 100)...)
			}
		})
	}
}

// Each operation opens the index, as every command and hook does.
func BenchmarkWith1000Conversations(b *testing.B) {
	sources := history(1000, 100)
	path := filepath.Join(b.TempDir(), "index")
	check(b, openAt(b, path).Sync(sources, never, nil))
	run := func(name string, do func(x *Index) error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				x, err := Open(path)
				check(b, err)
				check(b, do(x))
				check(b, x.Close())
			}
		})
	}
	run("SyncUnchanged", func(x *Index) error { return x.Sync(sources, never, nil) })
	run("Search", func(x *Index) error { _, err := Search(Query{Text: wordy(-1, 8)}, x); return err })
	run("Related", func(x *Index) error { _, err := x.Related(wordy(-2, 15), 3, chooseFirst); return err })
	run("RelatedToPastedText", func(x *Index) error { _, err := x.Related(wordy(-3, 5000), 3, chooseFirst); return err })
	replies := 100
	run("PutOneMoreReply", func(x *Index) error {
		replies++
		grown := history(1, replies)[0]
		grown.Stamp = fmt.Sprint(replies)
		return x.Put(grown, never)
	})
}
