package thread

import (
	"cmp"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/prose"
	"takeover/internal/redact"
)

// headings say what the lines beneath them are, in a handover that does not keep to our sections.
var headings = prose.NewPhrasebook(map[heading]string{
	ofGoal:      "goal|goals|objective|aim,目標,目的,目标",
	ofDecisions: "decision|decisions|rationale,technical context,important discoveries,gotchas|lessons|learnings,決定,選定,方針,判断,决策,決策,决定",
	ofDeadEnds:  "dead ends|end,failed|tried,didn't work,did not work,失敗,試した,失败,尝试,嘗試",
	ofWishes:    "user preferences|corrections|rules|instructions,preferences|rules|constraints,additional notes,ルール,制約,规则,規則,偏好",
	ofNextSteps: "next,次の,次回,下一步,接下来",
})

type heading uint8

const (
	ofGoal heading = 1 << iota
	ofDecisions
	ofDeadEnds
	ofWishes
	ofNextSteps
)

// maxEntryBytes is how much of a handover is read for notes: many times what is asked for.
const maxEntryBytes = 128 << 10

// ItemsOfEntry returns what a handover written on this machine gives to the notes.
func ItemsOfEntry(e handover.Entry) []Item {
	body, _ := redact.Text(e.Body)
	lines := handover.Lines(body[:min(len(body), maxEntryBytes)])
	var items []Item
	var under heading
	var goal, next Item
	for n := 0; n < len(lines); n++ {
		line, from := lines[n], origin{e.ID, n + 1, e.Created}
		if line.Level > 0 {
			if under = headings.In(prose.Clauses(line.Text)...); under == 0 {
				under = headings.In(prose.Clauses(line.Section)...)
			}
			if line.Level == 1 {
				under = 0
			}
			continue
		}
		said := textOf(line)
		for ; said != "" && n+1 < len(lines) && continues(lines[n+1], said); n++ {
			said += " " + textOf(lines[n+1])
		}
		label, stated, _ := strings.Cut(strings.Replace(said, "：", ":", 1), ":")
		switch {
		case said == "", strings.HasPrefix(said, "~~"), prose.LeadsIn(said) && under&ofNextSteps != 0:
		case goal.Kind == "" && len(label) <= len("overall goal") && stated != "" && headings.In(prose.Clauses(label)...) == ofGoal:
			goal = from.item(Goal, wholly, stated)
		case goal.Kind == "" && under == ofGoal:
			goal = from.item(Goal, wholly, said)
		case under&ofNextSteps != 0:
			if next.Kind == "" {
				next = from.item(Ending, wholly, nextStep+said)
			}
		default:
			items = append(items, from.written(said, under, line.Priority()))
		}
	}
	items = best(append(items, goal, next))
	for i := range items {
		items[i].Written = true
	}
	return items
}

// textOf returns the prose of a line, without its marks.
func textOf(line handover.Line) string {
	var said []string
	for _, s := range prose.Sentences(line.Text) {
		if line.Code || s.Kind == prose.Row || s.Kind == prose.Code {
			return ""
		}
		said = append(said, s.Text)
	}
	marks := string(handover.Critical + handover.Important + handover.Info + handover.Reference)
	return strings.TrimLeft(prose.WithoutEmphasis(strings.Join(said, " ")), marks+" ")
}

// continues reports whether a line belongs to the one before: it was wrapped, or is a point beneath it.
func continues(line handover.Line, before string) bool {
	if line.Level > 0 || len(before) > longestRemark || textOf(line) == "" {
		return false
	}
	isPoint := prose.Sentences(line.Text)[0].Marker != ""
	indented, first := line.Text[0] == ' ' || line.Text[0] == '\t', line.Text[0]
	return indented && !prose.LeadsIn(before) || !isPoint && 'a' <= first && first <= 'z'
}

// written returns the item that a line of a handover gives, if any.
func (o origin) written(said string, under heading, mark handover.Priority) Item {
	says := remarksOf(said)
	orders, _ := rulingsOf(said)
	kind, weight := judge(says, true)
	switch {
	case prose.LeadsIn(said), prose.IsQuestion(said), strings.HasPrefix(said, "[ ]"):
		return Item{}
	case says&attributes != 0 && (under&ofWishes != 0 || isReport(said)), under&ofWishes != 0 && orders&(standing|directs) != 0:
		kind, weight = Reported, likely
	case kind == DeadEnd && weight >= faint, under&ofDeadEnds != 0:
		kind, weight = DeadEnd, certain+1
	case under&ofDecisions != 0:
		weight = max(weight, faint) + likely
	case weight < likely:
		return Item{}
	}
	if mark == handover.Critical || mark == handover.Important {
		weight++
	}
	item := o.item(kind, wholly, said)
	item.Replaces = says&overturns != 0 || kind == DeadEnd
	if item.Weight = weight; kind == Reported {
		_, wish, _ := strings.Cut(said, ":")
		item.Topic = cmp.Or(topicOf(wish), item.Topic)
	}
	if item.Topic == "" || kind != Reported && item.Topic.size() < 2 {
		return Item{}
	}
	return item
}

var reportings = prose.NewPhrasebook(map[uint8]string{
	1: "user said|says|wants|asked|prefers|insists|insisted|told|requires|corrected|forbade,user does|doesn't|did not,user|user's rule|rules|preference|instruction|correction," +
		"ユーザーの指示,ユーザーの要望,ユーザーから,ユーザーは,用户要求,用户说,用戶要求,用户希望",
})

func isReport(said string) bool { return reportings.In(prose.Clauses(said)...) != 0 }
