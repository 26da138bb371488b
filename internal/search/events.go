package search

import (
	"fmt"
	"iter"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/text"
)

// editPrefix begins the line of an edit, by which Query.File finds it.
const editPrefix = "edit "

// FromEvents cuts a conversation into passages. Calls that follow each other share one.
func FromEvents(events iter.Seq2[conversation.Event, error]) ([]Passage, error) {
	var passages []Passage
	tasks := map[conversation.Task]bool{}
	for event, err := range events {
		if err != nil {
			return nil, err
		}
		speaker, said := describe(event, tasks)
		if strings.Contains(said, "\x1b") { // a colour would become part of the next word
			said = text.Printable(said)
		}
		if said = strings.TrimSpace(said); said == "" {
			continue
		}
		if n := len(passages); n > 0 && speaker == Actions {
			last := &passages[n-1]
			if last.Speaker == Actions && last.Part == 0 && last.Branch == event.Branch && len(last.Text)+len(said) < passageBytes {
				if !strings.HasSuffix("\n"+last.Text, "\n"+said) {
					last.Text += "\n" + said
				}
				continue
			}
		}
		for part, piece := range split(said) {
			passages = append(passages, Passage{event.Seq, part, speaker, event.Time, event.Branch, piece})
		}
	}
	return passages, nil
}

// describe words an event. The tasks already seen are not repeated.
func describe(e conversation.Event, seen map[conversation.Task]bool) (Speaker, string) {
	switch e.Kind {
	case conversation.Prompt:
		if e.Question != "" {
			return User, "(asked: " + e.Question + ")\n" + e.Text
		}
		if e.Via == conversation.Channel || e.Via == conversation.Unsent {
			return User, remark(string(e.Via)) + e.Text
		}
		if e.Name != "" && !strings.Contains(e.Text, e.Name) {
			return User, e.Name + " " + e.Text
		}
		return User, e.Text
	case conversation.Reply:
		if e.Delegated {
			return Subagent, e.Text
		}
		return Assistant, e.Text
	case conversation.Plan:
		return Plan, outcome(e) + e.Text
	case conversation.Summary:
		return Summary, e.Text
	case conversation.Report:
		return Subagent, e.Name + "\n" + e.Text
	case conversation.Tasks:
		return Actions, newTasks(e.Tasks, seen)
	case conversation.Command:
		said := "$ " + e.Text + "\n" + outcome(e) + e.Output
		if e.Outcome == conversation.Failed {
			return Failure, said
		}
		return Actions, said
	case conversation.Commit:
		return Actions, "commit " + strings.TrimSpace(e.Name+" "+e.Text)
	case conversation.Edit:
		if e.Rewound {
			return Actions, editPrefix + e.Path + " " + remark("perhaps undone")
		}
		return Actions, editPrefix + e.Path + " " + remark(string(e.Change)) + outcome(e)
	case conversation.Tool, conversation.Schedule:
		return Actions, e.Name + " " + outcome(e) + e.Text
	case conversation.Stop:
		return Failure, remark(string(e.Ending)) + e.Text
	}
	return "", ""
}

func outcome(e conversation.Event) string {
	if e.Outcome == conversation.Failed && e.Exit != 0 {
		return remark(fmt.Sprint("exit ", e.Exit))
	}
	return remark(string(e.Outcome))
}

func remark(s string) string {
	if s == "" {
		return ""
	}
	return "(" + s + ") "
}

func newTasks(tasks []conversation.Task, seen map[conversation.Task]bool) string {
	var out strings.Builder
	for _, task := range tasks {
		if task.Status = ""; !seen[task] {
			seen[task] = true
			out.WriteString(strings.TrimSuffix("task: "+task.Subject+": "+task.Detail, ": ") + "\n")
		}
	}
	return out.String()
}
