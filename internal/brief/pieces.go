package brief

import (
	"slices"
	"strings"
	"unicode"

	"takeover/internal/handover"
	"takeover/internal/text"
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
			if turns[key]++; isDialogue(heading.Text) {
				p.turn = len(lines) - i // the later words are the ones that hold
			}
		}
		if !continues && !line.Code && line.Level == 0 {
			item = &p
		}
		pieces = append(pieces, p)
	}
	return pieces
}

func isDialogue(heading string) bool {
	return slices.Contains([]string{summaryHeading, lackedHeading, moreHeading}, heading+"\n")
}

func rankOf(line, heading handover.Line) rank {
	item := strings.ToLower(strings.TrimLeft(line.Text, "-* \t"))
	switch {
	case line.Priority() == handover.Critical, line.Level == 1 && line.Section == "",
		!line.Code && text.HasAnyPrefix(item, "goal:", "stopped:"):
		return rankVital
	case line.Section == handover.SectionPriorities, line.Section == handover.SectionUnresolved, heading.Priority() == handover.Critical:
		return rankNext
	case line.Priority() == handover.Important && line.Section != handover.SectionTasks && !saysNext(heading.Text):
		return rankContext
	case isFinished(line, heading):
		return rankRest
	case line.Section == handover.SectionTasks, saysNext(heading.Text), heading.Text == latestHeading, strings.HasPrefix(item, "[ ]"):
		return rankNext
	case line.Section == handover.SectionEnvironment, line.Section == handover.SectionCommands:
		return rankRest
	}
	return rankContext
}

func isFinished(line, heading handover.Line) bool {
	title := strings.ToLower(strings.TrimLeftFunc(heading.Text, func(r rune) bool { return !unicode.IsLetter(r) }))
	return text.HasAnyPrefix(strings.TrimLeft(line.Text, "-* \t"), "[x]", "[X]", "✅") ||
		text.HasAnyPrefix(title, "complete", "done", "finished", "accomplish", "what was done", "what we did", "work done", "work completed", "完了", "実施済", "已完成") && !saysNext(title)
}

// saysNext knows the usual headings of work that is still to do.
func saysNext(heading string) bool {
	return text.ContainsAny(strings.ToLower(heading), "next", "todo", "to do", "to-do", "remaining", "pending", "in progress", "incomplete", "unfinished", "outstanding",
		"follow-up", "follow up", "open question", "open issue", "open item", "action item", "blocker", "resume", "what's left",
		"次", "残", "今後", "未完", "未解決", "進行中", "下一步", "待办", "待辦", "后续", "剩余")
}
