package prose

import (
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// stopWords only hold a sentence together.
var stopWords = sync.OnceValue(func() map[string]bool {
	return setOf(func(word string) string { return word }, `
		a about also am an and any are aren as at be because been being but by can could couldn d did didn do does
		doesn doing don for from had has have having he her here his how i if in into is isn it its just ll m me my
		of on or our re s shall she should so some such t than that the their them then there these they this those
		to us ve very was wasn we were what when where whether which while who whom why will with would you your`)
})

// everydayTerms turn up in talk about any program, which a few conversations are too little to show.
var everydayTerms = sync.OnceValue(func() map[string]bool {
	return setOf(Stem, `
		actually add after again all already another anything ask back bad before best better both branch break bug
		build call carry case change check clean code come commit continue correct create current data default delete
		done down each else empty end error even every everything example exist explain fail feature few file find
		finish first fix folder follow function get give go good great handle happen help hello hi idea implement improve
		instead issue keep know last left let like line list little long look lot main make many maybe mean might more
		most move much must name need never new next no not nothing now number off ok okay old once one only open other
		out over own part pass pick please point possible pr problem project push put quick rather read really remove
		repo result return right run same say see seem set show since small something start step still stop sure take
		task tell test thank thing think through time today too try two type under up update use user value want way
		well without work write wrong yes yesterday yet
		against around enough ensure figure kind latest less onto question together wonder com git github http https org www
		確認 修正 追加 作業 一下 这个 那个 我们 可以 什么 问题 修改 继续 帮我`)
})

func setOf(term func(string) string, words string) map[string]bool {
	set := make(map[string]bool, len(words)/4)
	for word := range strings.FieldsSeq(words) {
		set[term(word)] = true
	}
	return set
}

// Stem returns what an English word in lower case has in common with its other forms, or "" for a stop word.
func Stem(word string) string {
	if stopWords()[word] {
		return ""
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// IsEveryday reports whether a stem says little about which work is meant.
func IsEveryday(stem string) bool { return everydayTerms()[stem] }
