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
const noteRoom = 260

// Fit cuts body down to budget units at whole lines, keeping what matters most,
// and ends it with a note that names the rest and the command that prints it.
func Fit(body, id string, budget int) (fitted string, cut bool) {
	fitted, _ = split(body, id, budget)
	return fitted, fitted != body
}

// split is Fit that also returns what was left out, under its headings.
func split(body, id string, budget int) (fitted, rest string) {
	if text.Units(body) <= budget {
		return body, ""
	}
	lines := handover.Lines(body)
	if last := lastOpenFence(lines); last != "" {
		lines = append(lines, handover.Line{Text: last, Code: true, Closes: true, Section: lines[len(lines)-1].Section})
	}
	whole, pieces := slices.Clone(lines), piecesOf(lines)
	shortened := shortenUnfittable(lines, budget-noteRoom)
	kept := choose(lines, slices.Clone(pieces), budget-noteRoom)
	left := make([]bool, len(lines))
	for _, p := range pieces {
		if !kept[p.index] || shortened[p.index] {
			for _, i := range slices.Concat(p.needs, []int{p.index}) {
				left[i] = true
			}
		}
	}
	return text.Clip(joinLines(lines, kept)+"\n\n"+leftOut(lines, kept, shortened, id), budget), joinLines(whole, left)
}

func joinLines(lines []handover.Line, wanted []bool) string {
	var out []string
	for i, line := range lines {
		if !wanted[i] {
			continue
		}
		if line.Level > 0 && len(out) > 0 {
			out = append(out, "")
		}
		out = append(out, line.Text)
	}
	return strings.Join(out, "\n")
}

// shortenUnfittable makes the one exception to whole lines: a line longer than
// all the room, if it is critical or nothing else would be left.
func shortenUnfittable(lines []handover.Line, room int) map[int]bool {
	unfittable := func(l handover.Line) bool { return len(l.Text) > room && text.Units(l.Text) > room }
	nothingElse := !slices.ContainsFunc(lines, func(l handover.Line) bool {
		return l.Level == 0 && strings.TrimSpace(l.Text) != "" && !unfittable(l)
	})
	shortened := map[int]bool{}
	for i, line := range lines {
		if !line.Code && unfittable(line) && (nothingElse || line.Priority() == handover.Critical) {
			lines[i].Text, shortened[i] = text.Clip(line.Text, room/2), true
		}
	}
	return shortened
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

func choose(lines []handover.Line, pieces []piece, room int) []bool {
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

func leftOut(lines []handover.Line, kept []bool, shortened map[int]bool, id string) string {
	var sections []string
	missing := map[string]int{}
	for i, line := range lines {
		if kept[i] && !shortened[i] || line.Level > 0 || strings.TrimSpace(line.Text) == "" {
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
