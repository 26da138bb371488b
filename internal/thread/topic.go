package thread

import (
	"encoding/hex"
	"hash/crc32"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"

	"takeover/internal/prose"
)

// A topic is the set of a text's telling words, each as a checksum too short to give the word back.
type topic string

const (
	sumDigits  = 4
	topicWords = 16
)

// frameWords say how a thing is ruled, allowed or reported, and nothing of which thing.
var frameWords = sync.OnceValue(func() map[string]bool {
	return stemsOf(`
		not no never ever always must dont avoid stop please make sure remember forget ignore rule said say told tell asked user want prefer
		now anymore longer again actually ok okay fine free feel go ahead allowed may earlier before scratch mind forward future instead rather only
		use touch edit modify change leave alone keep under anything everything all new folder directory file thing yes yeah let lets need won
		chose chosen decided went kept tried
		不要 絶対 禁止 今後 変更 編集 使用 必须 必須 永远 以后 可以 现在 修改 规则 之前 不能 不用 忘掉 取消 撤回 大丈 丈夫 文件 件夹 目录 用户
		ルー ール フォ ォル ルダ ファ ァイ イル ユー ーザ ザー`)
})

// terms returns the stems of a text's words, without repeats and up to a number.
func terms(text string, most int, leftOut func(stem string) bool) (stems []string) {
	for word := range prose.WordsSeq(text) {
		// Pairs with hiragana are mostly grammar.
		if len(word) < 2 || strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Hiragana, r) }) {
			continue
		}
		if stem := prose.Stem(word); stem != "" && !leftOut(stem) && !slices.Contains(stems, stem) {
			if stems = append(stems, stem); len(stems) == most {
				break
			}
		}
	}
	return stems
}

func topicOf(text string) topic {
	stems := terms(text, topicWords, func(stem string) bool { return frameWords()[stem] || isChineseFrame(stem) })
	var sums []byte
	for _, stem := range stems {
		sum := crc32.ChecksumIEEE([]byte(stem))
		sums = hex.AppendEncode(sums, []byte{byte(sum >> 8), byte(sum)})
	}
	return topic(sums)
}

// isChineseFrame finds the pairs of characters that straddle a word of the frame and its neighbour.
func isChineseFrame(pair string) bool {
	return strings.ContainsAny(pair, "的了吧请請别別不要可以在把你我都再用改动那这条")
}

// head is the first word, which in a decision is mostly what was chosen.
func (t topic) head() topic { return t[:min(len(t), sumDigits)] }

func (t topic) size() int { return len(t) / sumDigits }

func (t topic) words() iter.Seq[topic] {
	return func(yield func(topic) bool) {
		for i := 0; i+sumDigits <= len(t) && yield(t[i:i+sumDigits]); i += sumDigits {
		}
	}
}

func (t topic) hasAny(words map[topic]bool) bool {
	for word := range t.words() {
		if words[word] {
			return true
		}
	}
	return false
}

func (t topic) shared(other topic) (n int) {
	for word := range t.words() {
		for candidate := range other.words() {
			if word == candidate {
				n++
				break
			}
		}
	}
	return n
}
