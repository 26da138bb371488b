package thread

import (
	"path"
	"slices"
	"strings"
	"sync"

	"takeover/internal/prose"
)

const (
	subjectBytes = 4000
	subjectWords = 24
)

// routine are the words with which people go back to any work, or do its chores, and that name none.
var routine = sync.OnceValue(func() map[string]bool {
	return stemsOf(`resume proceed pick previous session conversation handover takeover rest remaining item job leave earlier discuss agree plan week morning
		git github ship rebase merge conflict pull onto lint ci review comment address description readme md doc documentation changelog latest version
		yeah wonder guess question different later bit stuff 前回 昨日 再開 上次 昨天 工作 接着 対応`)
})

func stemsOf(words string) map[string]bool {
	stems := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		stems[prose.Stem(word)] = true
	}
	return stems
}

// Plain returns a prompt without what all prompts in a project share: its name, and
// addresses. Of the address of an issue or the like, the number stays.
func Plain(prompt, project string) string {
	if len(prompt) > 2*subjectBytes {
		prompt = prompt[:subjectBytes] + "\n" + prompt[len(prompt)-subjectBytes:]
	}
	for field := range strings.FieldsSeq(prompt) {
		switch word := strings.Trim(field, "`'\"()<>.,:;?!"); {
		case strings.Contains(word, "://"):
			kept := ""
			if number := path.Base(word); isNumber(number) {
				kept = path.Base(path.Dir(word)) + "/" + number
			}
			prompt = strings.Replace(prompt, word, kept, 1)
		case project != "" && strings.EqualFold(word, project):
			prompt = strings.Replace(prompt, field, strings.Replace(field, word, "", 1), 1)
		}
	}
	return prompt
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// subjectOf returns the stems that say which work a text means.
func subjectOf(text string) []string {
	return terms(text[:min(len(text), subjectBytes)], subjectWords, func(stem string) bool {
		return prose.IsEveryday(stem) || routine()[stem] || isChineseFrame(stem) || isNumber(stem)
	})
}

// typedSubject is subjectOf for what was typed. Pasted text shares words with everything.
func typedSubject(prompt string) []string {
	var typed []string
	for _, s := range prose.Typed(prompt) {
		typed = append(typed, s.Text)
	}
	return subjectOf(strings.Join(typed, "\n"))
}

// namesIn returns the files and numbered issues that a prompt names, but for files that every project has.
func namesIn(prompt string) (names []string) {
	const common = " readme changelog license package main index claude agents handover cargo node next github "
	for field := range strings.FieldsFuncSeq(prompt, func(r rune) bool { return r > '~' || strings.ContainsRune(" \t\n`'\"(),:;@?!", r) }) {
		field = strings.TrimRight(field, ".")
		name := path.Base(field)
		stem, extension, _ := strings.Cut(name, ".")
		switch {
		case isNumber(name) && slices.Contains([]string{"issues", "pull", "merge_requests"}, path.Base(path.Dir(field))):
			names = append(names, path.Base(path.Dir(field))+"/"+name)
		case len(stem) > 2 && extension != "" && 'a' <= extension[0] && extension[0] <= 'z' && !strings.Contains(common, " "+strings.ToLower(stem)+" "):
			names = append(names, name)
		}
	}
	return names
}

// hasName reports whether text has one of the names, and not as part of a longer one.
func hasName(text string, names []string) bool {
	inName := func(b byte) bool {
		return b == '_' || b == '-' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
	}
	for _, name := range names[:min(len(names), subjectWords)] {
		for before, after, found := strings.Cut(text, name); found; before, after, found = strings.Cut(after, name) {
			if (before == "" || !inName(before[len(before)-1])) && (after == "" || !inName(after[0])) {
				return true
			}
		}
	}
	return false
}

// mentions adds weight to the count of each stem for every time that text has it.
func mentions(counts []int, text string, stems []string, weight int) {
	for word := range prose.WordsSeq(text) {
		for i, stem := range stems {
			if strings.HasPrefix(word, stem[:len(stem)-1]) && prose.Stem(word) == stem {
				counts[i] += weight
			}
		}
	}
}
