package thread

import (
	"path"
	"slices"
	"strings"
	"time"

	"takeover/internal/prose"
)

const (
	subjectBytes = 2000
	subjectWords = 24
)

// carrying are the words with which people go back to work, and that name none.
const carrying = " resum proceed pick previous session convers handov takeov rest remain item earlier discuss agre plan week morn 前回 昨日 再開 上次 昨天 工作 接着 "

// subjectOf returns the stems that say which work a prompt means.
func subjectOf(prompt string) []string {
	return terms(prompt[:min(len(prompt), subjectBytes)], subjectWords, func(stem string) bool {
		return prose.IsEveryday(stem) || strings.Contains(carrying, " "+stem+" ") || isChineseFrame(stem)
	})
}

// Closest returns the index of the brief that a prompt is about, or -1.
func Closest(prompt string, briefs []string) int {
	if len(briefs) == 0 {
		return -1
	}
	subject, files := subjectOf(prompt), filesIn(prompt)
	closest, highest := -1, 0.0
	for i, brief := range briefs {
		score := dwellsOn(brief, subject)
		if slices.ContainsFunc(files, func(file string) bool { return strings.Contains(brief, file) }) {
			score += 2
		} else if share := score / float64(max(len(subject), 1)); score < 1 || share < 0.4 && (score < 3 || share < 0.25) {
			continue
		}
		if score > highest {
			closest, highest = i, score
		}
	}
	if closest < 0 && len(subject) == 0 && pointsBack.In(prose.Clauses(prompt[:min(len(prompt), openingBytes)])...) != 0 {
		return slices.IndexFunc(briefs, func(brief string) bool { return sharesWord(prompt, brief) })
	}
	return closest
}

// pointsBack finds a prompt that speaks of something as known.
var pointsBack = prose.NewPhrasebook(map[uint8]string{1: "the|that|those failing|broken|open|pending|missing|last,still,^add|write|run|fix the test|tests,残り,剩下"})

func sharesWord(prompt, brief string) bool {
	return dwellsOn(brief, terms(prompt[:min(len(prompt), openingBytes)], subjectWords, func(string) bool { return false })) >= 1
}

// dwellsOn counts the stems that a brief has: in full those of its title, goal and next steps, and
// those that it keeps coming back to. A long brief mentions much in passing.
func dwellsOn(brief string, stems []string) (score float64) {
	const often, shortBrief = 4, 1500
	mentions, central := make([]int, len(stems)), true
	for line := range strings.Lines(brief) {
		if strings.HasPrefix(line, "#") {
			central = !strings.HasPrefix(line, "##") || headings.In(prose.Clauses(line)...)&(ofGoal|ofNextSteps) != 0
			if strings.HasPrefix(line, "##") {
				continue // our own words
			}
		}
		weight := 1
		if central || len(brief) < shortBrief || strings.Contains(line, "Goal: ") {
			weight = often
		}
		for word := range prose.WordsSeq(line) {
			for i, stem := range stems {
				if strings.HasPrefix(word, stem[:len(stem)-1]) && prose.Stem(word) == stem {
					mentions[i] += weight
				}
			}
		}
	}
	for _, n := range mentions {
		if n >= often {
			score++
		} else if n > 0 {
			score += 0.4
		}
	}
	return score
}

// filesIn returns the names of the files that a prompt mentions, but for those that every project has.
func filesIn(prompt string) (names []string) {
	const common = " readme changelog license package go main index claude agents handover makefile cargo node next "
	for field := range strings.FieldsFuncSeq(prompt[:min(len(prompt), subjectBytes)], func(r rune) bool { return r > '~' || strings.ContainsRune(" \t\n`'\"(),:;@?!", r) }) {
		name := path.Base(strings.TrimRight(field, "."))
		stem, extension, _ := strings.Cut(name, ".")
		if len(stem) > 2 && extension != "" && 'a' <= extension[0] && extension[0] <= 'z' && !strings.HasPrefix(field, "//") && !strings.Contains(common, " "+strings.ToLower(stem)+" ") {
			names = append(names, name)
		}
	}
	return names
}

// Match is a member that the search relates to a prompt.
type Match struct {
	Member Member  // one that is in no thread yet has only its ID, title, branch and time
	Open   bool    // it has work on the board
	Score  float64 // as search.Relation has them
	Share  float64
	Words  []string
}

// Clearest returns the index of the match that a prompt is clearly about, or -1.
func Clearest(prompt string, matches []Match, now time.Time) int {
	subject, carriesOn := subjectOf(prompt), IntentOf(prompt) == CarriesOn
	clearest, highest := -1, 0.0
	for i, m := range matches {
		central := dwellsOn(m.Member.subject(), subject)
		share := central / float64(max(len(subject), 1))
		recent := m.Open || now.Sub(m.Member.Ended) < UnfinishedFor
		clear := central >= 2 && share >= 0.5 && m.Share >= 0.5 || central >= 1 && share >= 0.5 && carriesOn && recent
		if score := share + m.Share; clear && score > highest {
			clearest, highest = i, score
		}
	}
	return clearest
}

// subject returns what a member was about, as opposed to all that it mentioned.
func (m Member) subject() string {
	parts := []string{m.Title, m.Branch, m.Next}
	for _, item := range m.Items {
		if item.is(Goal, Request, Commit) {
			parts = append(parts, item.Text)
		}
	}
	return strings.Join(parts, "\n")
}
