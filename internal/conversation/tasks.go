package conversation

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
)

// TodoChange is what a call does to the model's to-do list.
type TodoChange struct {
	Replace bool       `json:",omitempty"` // Items are the whole list
	Items   []TodoItem `json:",omitempty"`
}

// TodoItem adds a task, or changes the fields that it fills of the task with that ID.
type TodoItem struct {
	ID string `json:",omitempty"`
	Task
}

// TaskDeleted is the Status of a TodoItem that removes its task.
const TaskDeleted = "deleted"

type todo struct {
	TodoItem
	After int // it was added after this Seq
}

// TodoList is the change that replaces the list with items, whose names are under subjectKey.
func TodoList(items gjson.Result, subjectKey string) TodoChange {
	change := TodoChange{Replace: true}
	for _, item := range items.ForEach {
		change.Items = push(change.Items, TodoItem{Task: Task{Subject: item.Get(subjectKey).Str, Status: item.Get("status").Str}}, maxTasks)
	}
	return change
}

func (r *Recorder) changeTodo(change TodoChange) {
	if !change.Replace && len(change.Items) == 0 || r.Delegated {
		return
	}
	if change.Replace {
		r.Todo = nil
	}
	for _, item := range change.Items {
		i := slices.IndexFunc(r.Todo, func(t todo) bool { return t.ID == item.ID && item.ID != "" })
		switch {
		case i >= 0 && item.Status == TaskDeleted:
			r.Todo = slices.Delete(r.Todo, i, i+1)
		case i >= 0:
			known := &r.Todo[i].Task
			*known = Task{cmp.Or(item.Subject, known.Subject), cmp.Or(item.Detail, known.Detail), cmp.Or(item.Status, known.Status)}
		case item.Subject != "":
			if done := slices.IndexFunc(r.Todo, func(t todo) bool { return !t.Open() }); done >= 0 && len(r.Todo) >= maxTasks {
				r.Todo = slices.Delete(r.Todo, done, done+1)
			}
			item.Status = cmp.Or(item.Status, TaskPending)
			r.Todo = push(r.Todo, todo{item, r.Seq}, maxTasks)
		}
	}
	e := Event{Kind: Tasks, Tasks: make([]Task, len(r.Todo))}
	for i, t := range r.Todo {
		e.Tasks[i] = t.Task
	}
	if !r.emit(e) { // it was forgotten, and must not wait here either
		r.Todo = nil
	}
}
