package digest

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/transcript"
)

const (
	completedHeading = "Completed"
	summaryHeading   = "From the last compaction summary (later work may have overtaken it)"
	reportsHeading   = "Reported by subagents"

	maxCompleted = 12
	maxPlanSteps = 20
)

func (n *note) tasks() {
	for _, group := range []struct{ status, heading string }{{transcript.TaskInProgress, "In Progress"}, {transcript.TaskPending, "Pending"}} {
		b := n.list(handover.SectionTasks, group.heading)
		for _, task := range n.Tasks {
			if task.Status != group.status {
				continue
			}
			subject := inline(task.Subject)
			it := b.add(form{open, "- ⏳ " + opening(subject)}, form{rules, "- ⏳ " + subject})
			if detail := inline(task.Detail); detail != "" && detail != subject {
				detailed := background
				if task.Subject == n.nextTask() {
					detailed = useful
				}
				it.forms = append(it.forms, form{detailed, "- ⏳ " + subject + ": " + head(detail, 260)})
			}
		}
	}
	done := without(n.Tasks, func(t transcript.Task) bool { return t.Status != transcript.TaskCompleted })
	b := n.list(handover.SectionTasks, completedHeading)
	b.missing = max(0, len(done)-maxCompleted)
	for _, task := range last(done, maxCompleted) {
		b.addNewer(form{fuller, "- ✅ " + head(inline(task.Subject), 100)})
	}
}

func (n *note) nextTask() string {
	for _, status := range []string{transcript.TaskInProgress, transcript.TaskPending} {
		if i := slices.IndexFunc(n.Tasks, func(t transcript.Task) bool { return t.Status == status }); i >= 0 {
			return n.Tasks[i].Subject
		}
	}
	return ""
}

// plan lists the approved plan's steps as tasks, unless a to-do list replaced them or the work has moved on.
func (n *note) plan() {
	if n.Plan.Text == "" {
		return
	}
	about := "- Approved plan: " + head(inline(planTitle(n.Plan.Text)), 140)
	if n.Plan.Path != "" {
		about += ", in full at " + code(n.Plan.Path)
	}
	first := rules
	switch {
	case n.Plan.Tracked || n.Plan.Answered && n.Plan.Offset < n.turnStart(recent):
		n.block(handover.SectionContext, "").add(form{useful, about})
		return
	case n.Plan.Answered:
		first = useful
	}
	b := n.list(handover.SectionTasks, "From the approved plan (which steps are done was not recorded)")
	b.add(form{open, about})
	steps := planSteps(n.Plan.Text)
	b.missing = max(0, len(steps)-maxPlanSteps)
	for _, step := range steps[:min(len(steps), maxPlanSteps)] {
		title, detail := inline(n.shortPaths(step.title)), inline(n.shortPaths(step.detail))
		it := b.add(form{first, "- " + head(title, 140)})
		if !n.Plan.Answered {
			it.forms = append(it.forms, form{fuller, "- " + head(strings.TrimSuffix(title+" — "+detail, " — "), 360)})
		}
	}
}

func planTitle(plan string) string {
	title, _, _ := strings.Cut(plan, "\n")
	return strings.TrimPrefix(strings.TrimLeft(title, "# "), "Plan: ")
}

type planStep struct{ title, detail string }

// planSteps finds a plan's steps, in the most explicit form that it uses.
func planSteps(plan string) []planStep {
	lines := handover.Lines(plan)
	bare := func(l handover.Line) string { return strings.TrimLeft(l.Text, "# ") }
	doing := func(l handover.Line) bool {
		return !containsAny(strings.ToLower(l.Section), "context", "background", "problem", "cause", "verif", "risk", "out of scope", "non-goal", "背景", "検証", "概要")
	}
	for _, isStep := range []func(handover.Line) bool{
		func(l handover.Line) bool { return strings.HasPrefix(l.Text, "- [ ] ") },
		func(l handover.Line) bool {
			return l.Level > 1 && doing(l) && (isNumbered(bare(l)) || hasAnyPrefix(bare(l), "Step", "Phase", "Task", "Part", "ステップ"))
		},
		func(l handover.Line) bool { return l.Level == 3 && doing(l) },
		func(l handover.Line) bool { return doing(l) && isNumbered(l.Text) },
		func(l handover.Line) bool { return doing(l) && hasAnyPrefix(l.Text, "- ", "* ") },
		func(l handover.Line) bool { return l.Level != 1 && strings.TrimSpace(l.Text) != "" },
	} {
		var steps []planStep
		inStep := false
		for _, l := range lines {
			switch {
			case l.Code:
			case isStep(l):
				steps, inStep = append(steps, planStep{title: strings.TrimPrefix(strings.TrimPrefix(bare(l), "- "), "[ ] ")}), true
			case l.Level > 0:
				inStep = false
			case inStep && len(steps[len(steps)-1].detail) < 400:
				steps[len(steps)-1].detail += " " + l.Text
			}
		}
		if len(steps) > 0 {
			return steps
		}
	}
	return nil
}

// isNumbered reports whether a line starts like "1." or "2)".
func isNumbered(line string) bool {
	rest := strings.TrimLeft(line, "0123456789")
	return rest != line && hasAnyPrefix(rest, ".", ")", "．")
}

// summary gives the parts of the last compaction summary that nothing else in the note holds.
func (n *note) summary() {
	if n.Summary == "" {
		return
	}
	b := n.block(handover.SectionContext, summaryHeading)
	parts := summaryParts(n.Summary)
	for _, want := range []struct {
		key   string
		first rank
	}{
		{"primary request", rules}, {"key technical", spare}, {"errors and fixes", background}, {"problem solving", background},
		{"pending task", useful}, {"current work", fuller}, {"next step", fuller},
	} {
		if i := slices.IndexFunc(parts, func(p planStep) bool { return strings.Contains(strings.ToLower(p.title), want.key) }); i >= 0 {
			said := "- " + inline(parts[i].title) + ": " + inline(n.shortPaths(parts[i].detail))
			b.add(form{want.first, head(said, 320)}, form{min(want.first+2, spare), head(said, 800)})
		}
	}
	if said := passage(n.Summary); len(b.items) == 0 && said != "" {
		b.add(form{rules, quoted("", head(said, 400))}, form{fuller, quoted("", ends(said, 900, 700))})
	}
}

// summaryParts splits a summary at headings such as "7. Pending Tasks:", and drops its code.
func summaryParts(summary string) []planStep {
	var parts []planStep
	for _, l := range handover.Lines(summary) {
		bare := strings.TrimLeft(l.Text, "#* ")
		title, detail, _ := strings.Cut(strings.TrimLeft(bare, "0123456789.* "), ":")
		known := containsAny(strings.ToLower(title), "primary request", "key technical", "files and code", "errors and fixes",
			"problem solving", "user messages", "pending task", "current work", "next step")
		switch {
		case l.Code:
		case known && (l.Level > 0 || isNumbered(bare)) && !strings.HasPrefix(l.Text, "   "):
			parts = append(parts, planStep{strings.Trim(title, "* "), strings.TrimLeft(detail, "* ")})
		case len(parts) > 0:
			parts[len(parts)-1].detail += " " + l.Text
		}
	}
	return parts
}

// reports gives the start of what subagents found.
func (n *note) reports() {
	b := n.block(handover.SectionDiscoveries, reportsHeading)
	for _, job := range last(n.Jobs, 5) {
		if job.Report == "" {
			continue
		}
		first := spare
		if n.MidWork() && job.Offset >= n.turnStart(1) {
			first = background
		}
		if job.Offset >= n.turnStart(2) {
			b.addNewer(form{first, "- " + head(inline(cmp.Or(job.Name, "Subagent")), 80) + ": " + head(inline(n.shortPaths(passage(job.Report))), 360)})
		}
	}
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}
