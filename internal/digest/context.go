package digest

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/transcript"
)

// summary gives the parts of the last compaction summary that nothing else in the note holds.
func (n *note) summary() {
	if n.Summary == "" {
		return
	}
	b := n.block(handover.SectionContext, summaryHeading)
	parts := summaryParts(n.Summary)
	current := n.Ending != transcript.Finished && n.Compacted.Offset >= n.turnStart(2)
	for _, want := range []struct {
		key   string
		first rank
		holds bool
	}{
		{"primary request", rules, true},
		{"key technical", spare, true},
		{"errors and fixes", background, true},
		{"problem solving", background, true},
		{"pending task", useful, len(n.Tasks) == 0},
		{"current work", useful, current},
		{"next step", useful, current},
	} {
		if i := slices.IndexFunc(parts, func(p part) bool { return strings.Contains(strings.ToLower(p.title), want.key) }); i >= 0 && want.holds {
			said := "- " + inline(parts[i].title) + ": " + inline(n.shortPaths(parts[i].detail))
			b.add(form{want.first, head(said, 320)}, form{min(want.first+2, spare), head(said, 800)})
		}
	}
	if said := passage(n.Summary); len(b.items) == 0 && said != "" {
		b.add(form{rules, quoted("", head(said, 400))}, form{fuller, quoted("", ends(said, 900, 700))})
	}
}

// summaryParts splits a summary at headings such as "7. Pending Tasks:", and drops its code.
func summaryParts(summary string) []part {
	var parts []part
	for _, l := range handover.Lines(summary) {
		bare := strings.TrimLeft(l.Text, "#* ")
		title, detail, _ := strings.Cut(strings.TrimLeft(bare, "0123456789.* "), ":")
		known := containsAny(strings.ToLower(title), "primary request", "key technical", "files and code", "errors and fixes",
			"problem solving", "user messages", "pending task", "current work", "next step")
		switch {
		case l.Code:
		case known && (l.Level > 0 || isNumbered(bare)) && !strings.HasPrefix(l.Text, "   "):
			parts = append(parts, part{strings.Trim(title, "* "), strings.TrimLeft(detail, "* ")})
		case len(parts) > 0:
			parts[len(parts)-1].detail += " " + l.Text
		}
	}
	return parts
}

// reports gives what subagents found, if the turn ended before the model could say.
func (n *note) reports() {
	b := n.block(handover.SectionDiscoveries, reportsHeading)
	for _, job := range last(n.Jobs, 5) {
		first := spare
		if n.MidWork() && len(n.Edited) == 0 {
			first = fuller // research is all there is
		}
		if job.Report != "" && job.Offset >= n.turnStart(1) && n.MidWork() {
			said := "- " + head(inline(cmp.Or(job.Name, "Subagent")), 80) + ": " + inline(n.shortPaths(passage(job.Report)))
			b.addNewer(form{first, head(said, 400)}, form{spare, ends(said, 600, 300)})
		}
	}
}
