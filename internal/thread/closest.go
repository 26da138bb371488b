package thread

import (
	"slices"
	"strings"

	"takeover/internal/prose"
)

// Closest returns the index of the brief that a prompt is about, or -1.
func Closest(prompt string, briefs []string) int {
	if len(briefs) == 0 {
		return -1
	}
	subject, names := typedSubject(prompt), namesIn(prompt)
	closest, highest := -1, 0.0
	for i, brief := range briefs {
		score := dwellsOn(brief, subject)
		if hasName(brief, names) {
			score += 2
		} else if share := score / float64(max(len(subject), 1)); score < 1 || share < 0.4 && (score < 3 || share < 0.3) {
			continue
		}
		if score > highest {
			closest, highest = i, score
		}
	}
	opening := prompt[:min(len(prompt), openingBytes)]
	if closest >= 0 || len(subject) > 0 || pointsBack.In(prose.Clauses(opening)...) == 0 {
		return closest
	}
	// It has only everyday words, which may be those of a next step.
	words := terms(opening, subjectWords, func(string) bool { return false })
	return slices.IndexFunc(briefs, func(brief string) bool { return dwellsOn(brief, words) >= 1 })
}

// pointsBack finds a prompt that speaks of something as known.
var pointsBack = prose.NewPhrasebook(map[uint8]string{1: "the|that|those failing|broken|open|pending|missing,still,^add|write|run|fix the test|tests,残り,剩下"})

// dwellsOn counts the stems that a brief has: in full those of its title, goal and next steps, and
// those that it keeps coming back to. A long brief mentions much in passing.
func dwellsOn(brief string, stems []string) (score float64) {
	const bytesToAMention, inPassing = 1500, 0.3
	often := 1 + len(brief)/bytesToAMention
	counts, central := make([]int, len(stems)), true
	for line := range strings.Lines(brief) {
		if heading, found := strings.CutPrefix(line, "##"); found { // whose words are mostly ours
			central = heading != "" && headings.In(prose.Clauses(heading)...)&(ofGoal|ofNextSteps) != 0
		} else if central || strings.Contains(line, "Goal: ") {
			mentions(counts, line, stems, often)
		} else {
			mentions(counts, line, stems, 1)
		}
	}
	for _, n := range counts {
		if n >= often {
			score++
		} else if n > 0 {
			score += inPassing
		}
	}
	return score
}
