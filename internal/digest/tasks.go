package digest

import (
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/transcript"
)

const (
	maxCompleted = 12
	maxPlanSteps = 20
)

// tasksAreOld reports whether the model has let its list lie for several turns or commits.
func (n *note) tasksAreOld() bool {
	const several = 3
	commits := without(n.Commits, func(c transcript.Commit) bool { return c.Offset < n.TasksUpdated.Offset })
	return n.TasksUpdated.Offset < n.turnStart(several) || len(commits) >= several
}

func (n *note) tasks() {
	if n.nextTask() != "" && n.tasksAreOld() {
		n.block(handover.SectionTasks, "").add(form{rules, "- (The list was not kept up to date, so some of it may be done.)"})
	}
	for _, group := range []struct{ status, heading string }{{transcript.TaskInProgress, inProgressHeading}, {transcript.TaskPending, pendingHeading}} {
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
		it := n.block(handover.SectionContext, "").add(form{useful, about})
		if said := passage(n.shortPaths(after(n.Plan.Text, "\n"))); n.Plan.Path == "" && n.HasOpenTasks() {
			it.forms = append(it.forms, form{useful, about + "\n" + quoted("  ", head(said, 1200))}, form{background, about + "\n" + quoted("  ", ends(said, 2800, 400))})
		}
		return
	case n.Plan.Answered:
		first = useful
	}
	b := n.list(handover.SectionTasks, planHeading)
	b.add(form{open, about})
	steps := planSteps(n.Plan.Text)
	b.missing = max(0, len(steps)-maxPlanSteps)
	for _, step := range steps[:min(len(steps), maxPlanSteps)] {
		title, detail := inline(n.shortPaths(step.title)), inline(n.shortPaths(step.detail))
		it := b.add(form{first, "- " + head(title, 140)})
		if !n.Plan.Answered {
			title = strings.TrimSuffix(title+" — "+detail, " — ")
			it.forms = append(it.forms, form{fuller, "- " + head(title, 360)}, form{background, "- " + head(title, 700)})
		}
	}
}

func planTitle(plan string) string {
	title, _, _ := strings.Cut(plan, "\n")
	return strings.TrimPrefix(strings.TrimLeft(title, "# "), "Plan: ")
}

// A part is a titled piece of a plan or summary.
type part struct{ title, detail string }

// planSteps finds a plan's steps, in the most explicit form that it uses.
func planSteps(plan string) []part {
	lines := handover.Lines(plan)
	bare := func(l handover.Line) string { return strings.TrimLeft(l.Text, "# ") }
	doing := func(l handover.Line) bool {
		return !containsAny(strings.ToLower(l.Section), "context", "background", "problem", "cause", "verif", "risk", "out of scope", "non-goal", "背景", "検証", "概要")
	}
	for _, isStep := range []func(handover.Line) bool{
		func(l handover.Line) bool { return strings.HasPrefix(l.Text, "- [ ] ") },
		func(l handover.Line) bool {
			return l.Level > 1 && doing(l) && (isNumbered(bare(l)) || hasAnyPrefix(bare(l), "Step ", "Phase ", "Task ", "Part ", "ステップ"))
		},
		func(l handover.Line) bool { return l.Level == 3 && doing(l) && !strings.HasSuffix(l.Text, "?") },
		func(l handover.Line) bool { return doing(l) && isNumbered(l.Text) },
		func(l handover.Line) bool { return doing(l) && hasAnyPrefix(l.Text, "- ", "* ") },
		func(l handover.Line) bool { return l.Level != 1 && strings.TrimSpace(l.Text) != "" },
	} {
		var steps []part
		inStep := false
		for _, l := range lines {
			switch {
			case l.Code:
			case isStep(l), l.Level == 2 && len(steps) > 0 && containsAny(strings.ToLower(l.Text), "verif", "検証"):
				steps, inStep = append(steps, part{title: strings.TrimPrefix(strings.TrimPrefix(bare(l), "- "), "[ ] ")}), true
			case l.Level > 0:
				inStep = false
			case inStep && len(steps[len(steps)-1].detail) < 700:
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
