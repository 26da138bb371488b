package brief

import (
	"slices"
	"strings"
	"unicode"

	"takeover/internal/handover"
)

// rank says how soon a line gets room. Lower is sooner.
type rank int

const (
	rankVital rank = iota
	rankNext
	rankContext
	rankRest
)

// maxContinuation is how many indented lines share the standing of their item.
const maxContinuation = 8

// piece is a line that may be kept, with the lines it cannot appear without.
type piece struct {
	index int
	needs []int // its headings, its item, and the fences around it
	block int   // the index of its opening fence, or -1
	rank  rank
	turn  int // its place among the lines of that rank in its section
}

func piecesOf(lines []handover.Line) []piece {
	type group struct {
		section string
		rank    rank
	}
	turns := map[group]int{}
	var pieces []piece
	var headings, fences []int
	var heading handover.Line
	var item *piece // the last line that was not indented
	for i, line := range lines {
		switch {
		case line.Level > 0:
			headings = slices.DeleteFunc(slices.Clone(headings), func(h int) bool { return lines[h].Level >= line.Level })
			heading, item = line, nil
		case line.Opens != "":
			fences = []int{i, i + 1 + slices.IndexFunc(lines[i+1:], func(l handover.Line) bool { return l.Closes })}
			continue
		case line.Closes, !line.Code && strings.TrimSpace(line.Text) == "":
			continue
		}
		p := piece{index: i, needs: headings, block: -1, rank: rankOf(line, heading)}
		opening := line.Text
		if line.Code {
			p.needs, p.block, opening = slices.Concat(headings, fences), fences[0], lines[fences[0]].Text
		}
		if line.Level > 0 {
			headings = append(headings, i)
			if p.rank != rankVital {
				continue // a heading comes only with something under it
			}
		}
		continues := item != nil && (opening[0] == ' ' || opening[0] == '\t')
		if continues {
			p.needs = slices.Concat(p.needs, []int{item.index})
		}
		if key := (group{line.Section, p.rank}); continues && item.rank <= p.rank && i-item.index <= maxContinuation {
			p.rank, p.turn = item.rank, item.turn
		} else {
			p.turn = turns[key]
			turns[key]++
		}
		if !continues && !line.Code && line.Level == 0 {
			item = &p
		}
		pieces = append(pieces, p)
	}
	return pieces
}

func rankOf(line, heading handover.Line) rank {
	item := strings.ToLower(strings.TrimLeft(line.Text, "-* \t"))
	switch {
	case line.Priority() == handover.Critical, line.Level == 1 && line.Section == "",
		!line.Code && strings.HasPrefix(item, "goal:"):
		return rankVital
	case line.Section == handover.SectionPriorities, line.Section == handover.SectionUnresolved, heading.Priority() == handover.Critical:
		return rankNext
	case line.Section == handover.SectionTasks:
		if saysDone(heading.Text) || strings.HasPrefix(item, "[x]") || strings.HasPrefix(item, "✅") {
			return rankRest
		}
		return rankNext
	case line.Priority() == handover.Important:
		return rankContext
	case line.Section == handover.SectionEnvironment, line.Section == handover.SectionCommands:
		return rankRest
	}
	return rankContext
}

func saysDone(heading string) bool {
	words := strings.ToLower(strings.TrimLeftFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) }))
	return strings.HasPrefix(words, "complete") || strings.HasPrefix(words, "done") || strings.HasPrefix(words, "完了")
}
