package brief

import (
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/prose"
)

// taskList returns the model's to-do list as it last stood, and that event's place.
func (s *story) taskList() ([]conversation.Task, int) {
	at := s.last(func(e *event) bool { return e.Kind == conversation.Tasks && !e.Delegated })
	if at < 0 {
		return nil, at
	}
	return s.events[at].Tasks, at
}

// tasksAreOld reports whether the list has lain through several turns or commits, or through another conversation's work.
func (s *story) tasksAreOld(at int) bool {
	commits, asked, takenUp := 0, 0, false
	for i := at + 1; i < len(s.events); i++ {
		e := &s.events[i]
		if isCommit(e) {
			commits++
		}
		takenUp = takenUp || at < s.own && i >= s.own && (isCommit(e) || isEdit(e) && s.Ending == conversation.Finished)
	}
	for _, t := range s.turns {
		if t.start > at && t.weight != prose.CarryOn {
			asked++
		}
	}
	return commits >= recentTurns || asked >= recentTurns || takenUp
}

func (s *story) tasks() list {
	const detailed = 2
	l := list{section: handover.SectionTasks, share: 2600, lasting: true}
	tasks, at := s.taskList()
	var done []string
	for _, task := range tasks {
		subject := prose.Inline(task.Subject)
		switch {
		case task.Open() && !s.isTold(at, task.Subject):
			if task.Status == conversation.TaskInProgress {
				subject += " (in progress)"
			}
			if detail := prose.Inline(task.Detail); len(l.items) < detailed && detail != "" && task.Detail != task.Subject {
				subject += ": " + prose.Head(s.shortPaths(detail), 200)
			}
			l.items = append(l.items, "- ⏳ "+subject)
		case task.Status == conversation.TaskCompleted && at >= s.since:
			done = append(done, prose.Head(subject, 70))
		}
	}
	old := s.tasksAreOld(at)
	if len(l.items) > 0 && old {
		l.items = slices.Insert(l.items, 0, "- (The list was not kept up to date, so some of it may be done.)")
	}
	if len(done) > 0 && !old {
		l.items = append(l.items, "- ✅ "+strings.Join(tail(done, 6), "; "))
	}
	if i := s.last(func(e *event) bool { return e.Kind == conversation.Plan }); i >= s.since && s.events[i].Path != "" && s.events[i].Outcome != conversation.Refused {
		l.items = append(l.items, "- The whole plan is in "+code(prose.Head(s.relative(s.events[i].Path), 200)))
	}
	return l
}

// nextTask returns the task to take up, unless the list is in doubt.
func (s *story) nextTask() string {
	tasks, at := s.taskList()
	for _, status := range []string{conversation.TaskInProgress, conversation.TaskPending} {
		if i := slices.IndexFunc(tasks, func(t conversation.Task) bool { return t.Status == status }); i >= 0 && !s.tasksAreOld(at) {
			return prose.Inline(tasks[i].Subject)
		}
	}
	return ""
}
