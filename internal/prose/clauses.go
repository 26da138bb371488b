package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Cited stands in a Clause for code or a quotation, whose words are not the writer's own.
const Cited = "_"

// Clause is a stretch of a sentence, up to a comma, a dash or a conjunction.
type Clause struct {
	Words  []string // in lower case; in a script without spaces, each character
	Start  int      // in the sentence, in bytes
	Lead   int      // how many of Words are only a run-up, such as "ok so can you please"
	Joined bool     // a conjunction began it, and no punctuation
}

var runUps = NewPhrasebook(map[uint8]string{
	1: "please,pls,plz,kindly,also,so,ok,okay,just,yes,yeah,no,then,oh,btw,now,and,but,actually,hey,hi,first,again,can you,could you,would you,will you,can u," +
		"can we,let's,lets,i want you to,i need you to,i'd like you to,bitte,por favor,пожалуйста,请,請,也,还,還,另外,但是,但,你,帮我,幫我,麻烦,麻煩",
})

// Clauses takes a sentence apart.
func Clauses(sentence string) []Clause {
	var clauses []Clause
	words, next := make([]string, 0, len(sentence)/4), Clause{}
	end := func(at int, joined bool) {
		if len(words) > 0 {
			next.Words, words = words[:len(words):len(words)], words[len(words):]
			next.Lead = runUps.span(next.Words)
			clauses = append(clauses, next)
			next.Joined = joined
		}
		next.Start = at
	}
	for at := 0; at < len(sentence); {
		r, size := utf8.DecodeRuneInString(sentence[at:])
		rest := sentence[at+size:]
		switch class, cited := classOf(r), citedLength(r, rest); {
		case class == spaced:
			size = wordLength(sentence[at:])
			word := strings.ReplaceAll(strings.ToLower(sentence[at:at+size]), "’", "'")
			if word == "and" || word == "but" {
				end(at, true)
			}
			words = append(words, word)
		case class == unspaced:
			words = append(words, sentence[at:at+size])
		case cited > 0:
			words, size = append(words, Cited), size+cited
		case strings.ContainsRune(",;:!?()—–，、；：。！？（）\n", r), (r == '.' || r == '-') && (rest == "" || rest[0] == ' ' || rest[0] == '.'):
			end(at+size, false)
		}
		at += size
	}
	end(len(sentence), false)
	return clauses
}

// wordLength keeps "don't", "review.md" and "src/always" whole.
func wordLength(s string) (length int) {
	for i, r := range s {
		if classOf(r) == spaced {
			length = i + utf8.RuneLen(r)
		} else if i > length || !strings.ContainsRune("'’./-", r) {
			break
		}
	}
	return length
}

// citedLength returns how much of rest belongs to a quotation that r opens.
func citedLength(r rune, rest string) int {
	const longest = 600
	var closing string
	switch r {
	case '`', '"':
		closing = string(r)
	case '“':
		closing = "”"
	case '「':
		closing = "」"
	case '«':
		closing = "»"
	default:
		return 0
	}
	if i := strings.Index(rest[:min(len(rest), longest)], closing); i >= 0 {
		return i + len(closing)
	}
	return 0
}

// Flags is a set of bits, each a sort of wording.
type Flags interface{ ~uint8 | ~uint16 | ~uint32 }

// Phrasebook tells which sorts of wording a clause has.
type Phrasebook[F Flags] struct{ byWord func() map[string][]phrase[F] }

type phrase[F Flags] struct {
	rest          []string // its words after the first
	opens, closes bool
	flags         F
}

// NewPhrasebook takes phrases separated by commas, and reads them on first use. In a phrase, "*" is any
// word, "a|b" either word, a leading "^" the start of a clause after its run-up, and a final "$" its end.
func NewPhrasebook[F Flags](phrases map[F]string) Phrasebook[F] {
	return Phrasebook[F]{sync.OnceValue(func() map[string][]phrase[F] {
		byWord := map[string][]phrase[F]{}
		for flags, list := range phrases {
			for written := range strings.SplitSeq(list, ",") {
				p := phrase[F]{flags: flags}
				written, p.opens = strings.CutPrefix(written, "^")
				written, p.closes = strings.CutSuffix(written, "$")
				words := phraseWords(written)
				p.rest = words[1:]
				for first := range strings.SplitSeq(words[0], "|") {
					byWord[first] = append(byWord[first], p)
				}
			}
		}
		return byWord
	})}
}

func phraseWords(written string) (words []string) {
	for word := range strings.FieldsSeq(written) {
		if r, _ := utf8.DecodeRuneInString(word); classOf(r) == unspaced && !strings.Contains(word, "|") {
			words = append(words, strings.Split(word, "")...)
		} else {
			words = append(words, word)
		}
	}
	return words
}

// In returns the flags of every phrase that the clauses have.
func (b Phrasebook[F]) In(clauses ...Clause) (found F) {
	byWord := b.byWord()
	for _, c := range clauses {
		for i, word := range c.Words {
			for _, p := range byWord[word] {
				if (!p.opens || i <= c.Lead) && p.begins(c.Words[i+1:]) {
					found |= p.flags
				}
			}
		}
	}
	return found
}

// span counts the words at the start that are all in phrases.
func (b Phrasebook[F]) span(words []string) (n int) {
	for n < len(words) {
		phrases := b.byWord()[words[n]]
		i := slices.IndexFunc(phrases, func(p phrase[F]) bool { return p.begins(words[n+1:]) })
		if i < 0 {
			break
		}
		n += 1 + len(phrases[i].rest)
	}
	return n
}

func (p phrase[F]) begins(words []string) bool {
	if len(words) < len(p.rest) || p.closes && len(words) > len(p.rest) {
		return false
	}
	for i, choices := range p.rest {
		if choices != "*" && !isAmong(words[i], choices) {
			return false
		}
	}
	return true
}

func isAmong(word, choices string) bool {
	for choice := range strings.SplitSeq(choices, "|") {
		if choice == word {
			return true
		}
	}
	return false
}
