package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/text"
)

// noteRoom is kept free for saying what was left out.
const noteRoom = 420

// rank says how soon a line gets room. Lower is sooner.
type rank int

const (
	rankVital rank = iota
	rankNext
	rankContext
	rankRest
)

// piece is a line that may be kept, with the lines it cannot appear without.
type piece struct {
	index int
	needs []int // its headings, and the fences around it
	block int   // the index of its opening fence, or -1
	rank  rank
	turn  int // its place among the lines of that rank in its section
}

// Fit cuts body down to budget units at whole lines, keeping what matters most,
// and ends it with a note that names the rest and the command that prints it.
func Fit(body, id string, budget int) (fitted string, cut bool) {
	if text.Units(body) <= budget {
		return body, false
	}
	lines := handover.Lines(body)
	if last := lastOpenFence(lines); last != "" {
		lines = append(lines, handover.Line{Text: last, Code: true, Closes: true, Section: lines[len(lines)-1].Section})
	}
	kept := choose(lines, budget-noteRoom)
	var out strings.Builder
	for i, line := range lines {
		if !kept[i] {
			continue
		}
		if line.Level > 0 && out.Len() > 0 {
			out.WriteByte('\n')
		}
		out.WriteString(line.Text + "\n")
	}
	return text.Clip(out.String()+"\n"+leftOut(lines, kept, id), budget), true
}

// lastOpenFence returns the closing line that the last code block lacks.
func lastOpenFence(lines []handover.Line) string {
	for _, line := range slices.Backward(lines) {
		if line.Closes || !line.Code {
			return ""
		}
		if line.Opens != "" {
			return line.Opens
		}
	}
	return ""
}

func choose(lines []handover.Line, room int) []bool {
	pieces := piecesOf(lines)
	// Sections take turns, so that one long section cannot starve the others.
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Or(int(a.rank-b.rank), a.turn-b.turn) })
	kept := make([]bool, len(lines))
	broken := map[int]bool{} // code with a line missing from its middle would mislead
	for _, p := range pieces {
		wanted, cost := slices.Concat(p.needs, []int{p.index}), 0
		for _, i := range wanted {
			if !kept[i] {
				cost += text.Units(lines[i].Text) + 1 + min(lines[i].Level, 1)
			}
		}
		if cost > room || broken[p.block] {
			broken[p.block] = p.block >= 0
			continue
		}
		room -= cost
		for _, i := range wanted {
			kept[i] = true
		}
	}
	return kept
}

func piecesOf(lines []handover.Line) []piece {
	type group struct {
		section string
		rank    rank
	}
	turns := map[group]int{}
	var pieces []piece
	var headings, fences []int
	done := false // under "### Completed"
	for i, line := range lines {
		switch {
		case line.Level > 0:
			headings = slices.DeleteFunc(slices.Clone(headings), func(h int) bool { return lines[h].Level >= line.Level })
			done = line.Level > 2 && strings.Contains(strings.ToLower(line.Text), "complete")
		case line.Opens != "":
			fences = []int{i, i + 1 + slices.IndexFunc(lines[i+1:], func(l handover.Line) bool { return l.Closes })}
			continue
		case line.Closes, !line.Code && strings.TrimSpace(line.Text) == "":
			continue
		}
		p := piece{index: i, needs: headings, block: -1, rank: rankOf(line, done)}
		if line.Code {
			p.needs, p.block = slices.Concat(headings, fences), fences[0]
		}
		if line.Level > 0 {
			headings = append(headings, i)
			if p.rank != rankVital {
				continue // a heading comes only with something under it
			}
		}
		key := group{line.Section, p.rank}
		p.turn = turns[key]
		turns[key]++
		pieces = append(pieces, p)
	}
	return pieces
}

func rankOf(line handover.Line, done bool) rank {
	item := strings.ToLower(strings.TrimLeft(line.Text, "-* \t"))
	switch {
	case line.Priority() == handover.Critical, line.Level == 1 && line.Section == "",
		!line.Code && strings.HasPrefix(item, "goal:"):
		return rankVital
	case line.Section == handover.SectionPriorities, line.Section == handover.SectionUnresolved:
		return rankNext
	case line.Section == handover.SectionTasks:
		if done || strings.HasPrefix(item, "[x]") || strings.HasPrefix(item, "✅") {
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

func leftOut(lines []handover.Line, kept []bool, id string) string {
	var sections []string
	missing := map[string]int{}
	for i, line := range lines {
		if kept[i] || line.Level > 0 || strings.TrimSpace(line.Text) == "" {
			continue
		}
		if missing[line.Section]++; missing[line.Section] == 1 {
			sections = append(sections, line.Section)
		}
	}
	for i, section := range sections {
		sections[i] = fmt.Sprintf("%s (%d)", cmp.Or(section, "the opening"), missing[section])
	}
	command := ". `takeover show " + id + "` prints it all.]"
	return text.Clip("[Shortened. Lines left out of: "+strings.Join(sections, ", "), noteRoom-1-len(command)) + command
}
