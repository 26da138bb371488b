package thread

import (
	"slices"

	"takeover/internal/prose"
)

// inForce returns the rules that nothing later has lifted, the exceptions made to them,
// and what handovers report beyond those.
func inForce(items []Item) []Item {
	var rules, reports, settled []Item
	for _, item := range items {
		if item.Kind == Reported {
			reports = append(slices.DeleteFunc(reports, item.restates), item)
			continue
		}
		if item.Kind == Withdrawal && item.Topic == "" && item.Weight == certain && len(rules) > 0 { // "forget that rule"
			item.Topic = rules[len(rules)-1].Topic
		}
		before := len(rules)
		rules = slices.DeleteFunc(rules, func(rule Item) bool {
			// A passing remark does not unseat a firm rule, and a repeat keeps its standing.
			if !item.lifts(rule) || item.Kind == Rule && item.Weight == faint && rule.Weight > faint {
				return false
			}
			item.Weight, settled = max(item.Weight, min(rule.Weight, likely)), append(settled, rule)
			return true
		})
		qualifies := len(rules) == before && item.Weight > faint && slices.ContainsFunc(rules, func(rule Item) bool {
			return rule.Kind == Rule && rule.Weight > faint && 2*item.Topic.shared(rule.Topic) >= max(rule.Topic.size(), 1)
		})
		if item.Kind == Rule || qualifies {
			rules = append(rules, item)
		}
		if item.Kind != Rule {
			reports = slices.DeleteFunc(reports, item.lifts)
		}
	}
	typed := slices.Concat(rules, settled)
	return append(rules, slices.DeleteFunc(reports, func(report Item) bool { return slices.ContainsFunc(typed, report.restates) })...)
}

// lifts reports whether a later item ends a rule, or a report of one.
func (item Item) lifts(rule Item) bool {
	shared, own, its := item.Topic.shared(rule.Topic), item.Topic.size(), rule.Topic.size()
	switch {
	case shared == 0:
		return false
	case item.Kind == Withdrawal:
		return shared == own || 2*shared >= its && item.Weight > faint
	case item.Kind == Permission && item.Weight == certain:
		return 2*shared >= its && own-shared <= shared || shared == own
	case item.Kind == Permission:
		return shared == own && 2*shared >= its
	}
	return item.Kind == Rule && (item.restates(rule) || item.Replaces && shared == its && !isBan(rule.Text))
}

var bans = prose.NewPhrasebook(map[uint8]string{1: "never|don't|dont|avoid|stop|without,do|must|should not,^no *,ない,禁止,不,别"})

func isBan(rule string) bool { return bans.In(prose.Clauses(rule)...) != 0 }
