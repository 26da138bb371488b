package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// A call is a tool call whose result has yet to be read. Nothing it did counts until then.
type call struct {
	Action
	ID      uint32
	InAgent bool   `json:",omitempty"`
	Files   []File `json:",omitempty"`
	Tasks   []Task `json:",omitempty"`
	Change  change `json:",omitempty"`
	Plan    string `json:",omitempty"`
	Shell   shell  `json:",omitzero"`
	Script  bool   `json:",omitempty"` // Codex ran it from JavaScript
	Process string `json:",omitempty"` // the id of a command left running
	Output  string `json:",omitempty"` // and what it has printed so far
}

// A change is what a call does to the to-do list.
type change int

const (
	replaceTasks change = iota + 1
	createTask
	updateTask
)

// begin notes a call. Of a subagent's, only those that leave a trace on disk matter.
func (c *collector) begin(k call) {
	k.Moment, k.Target = c.now, c.hold(k.Target)
	if k.Kind == RunCommand {
		k.Shell = parseShell(k.Target, k.Shell.Folder)
	}
	if k.InAgent && len(k.Files) == 0 && !k.Shell.Commits {
		return
	}
	c.Calls = push(c.Calls, k, maxCalls)
	if k.InAgent {
		return
	}
	c.end(MidTurn)
	c.Tentative = false
	if n := len(c.Prompts); n > 0 {
		c.Prompts[n-1].Worked = true
	}
	if k.Kind != TrackTasks && k.Target != "" {
		k.Waiting = true
		c.Actions = push(c.Actions, k.Action, maxActions)
	}
}

func (c *collector) find(id uint32) int {
	for i := range c.Calls { // IndexFunc would copy each call
		if c.Calls[i].ID == id {
			return i
		}
	}
	return -1
}

// take removes and returns the call that a result answers.
func (c *collector) take(id uint32) (call, bool) { return c.takeAt(c.find(id)) }

// takeProcess removes and returns the call that left a command running.
func (c *collector) takeProcess(id string) (call, bool) {
	return c.takeAt(slices.IndexFunc(c.Calls, func(k call) bool { return k.Process == id && id != "" }))
}

func (c *collector) takeAt(i int) (call, bool) {
	if i < 0 {
		return call{}, false
	}
	k := c.Calls[i]
	c.Calls = slices.Delete(c.Calls, i, i+1)
	return k, true
}

// settle marks a call's place among the last actions as answered.
func (c *collector) settle(k call, failed bool) {
	for i := range c.Actions {
		if action := &c.Actions[i]; !k.InAgent && action.Waiting && action.Offset == k.Offset && action.Target == k.Target {
			action.Waiting, action.Failed = false, failed
			return
		}
	}
}

// refuse records that the user turned a call down, perhaps saying why.
func (c *collector) refuse(k call, reason string) {
	c.Actions = slices.DeleteFunc(c.Actions, func(a Action) bool { return a.Offset == k.Offset && a.Target == k.Target })
	c.Refusals = push(c.Refusals, k.Action, maxRefusals)
	c.prompt(Objection, reason, k.Target)
}

// apply records the effects of a call that succeeded.
func (c *collector) apply(k call) {
	for _, file := range k.Files {
		c.edit(file, k.Moment)
	}
	switch {
	case k.Kind == ViewFile:
		c.view(k.Target, k.Moment)
	case k.Change != 0:
		c.changeTasks(k)
	}
}

func (c *collector) edit(file File, at Moment) {
	if file.Path == "" {
		return
	}
	file.Path = c.holdTo(file.Path, shortText)
	if i, found := c.editedAt(file.Path); found {
		known := &c.Edited[i]
		known.Deleted, known.Rewound = file.Deleted, false
		if !at.Time.Before(known.Time) {
			known.Moment = at
		}
		return
	}
	if len(c.Edited) >= maxEdited {
		slices.SortStableFunc(c.Edited, func(a, b File) int { return cmp.Compare(a.Offset, b.Offset) })
		c.Edited, c.editedIndex = slices.Delete(c.Edited, 0, maxEdited/10), nil
	} else {
		c.editedIndex[file.Path] = len(c.Edited)
	}
	file.Moment, file.First = at, at.Offset
	c.Edited = append(c.Edited, file)
	c.Viewed = slices.DeleteFunc(c.Viewed, func(f File) bool { return f.Path == file.Path })
}

func (c *collector) editedAt(path string) (int, bool) {
	if c.editedIndex == nil {
		c.editedIndex = make(map[string]int, len(c.Edited))
		for i, file := range c.Edited {
			c.editedIndex[file.Path] = i
		}
	}
	i, found := c.editedIndex[path]
	return i, found
}

func (c *collector) view(path string, at Moment) {
	if _, edited := c.editedAt(path); !edited && path != "" {
		c.Viewed = slices.DeleteFunc(c.Viewed, func(f File) bool { return f.Path == path })
		c.Viewed = push(c.Viewed, File{Moment: at, Path: path}, maxViewed)
	}
}

// task builds an item from a tool's input, where its name is under subjectKey.
func (c *collector) task(input value, subjectKey string) Task {
	return Task{
		Moment:  c.now,
		Subject: c.holdTo(input.member(subjectKey).text(), lineText),
		Detail:  c.holdTo(input.member("description").text(), lineText),
		Status:  c.holdTo(input.member("status").text(), lineText),
	}
}

// taskList is the call that replaces the whole to-do list.
func (c *collector) taskList(items value, subjectKey string) call {
	k := call{Action: Action{Kind: TrackTasks}, Change: replaceTasks}
	for item := range items.items() {
		k.Tasks = push(k.Tasks, c.task(item, subjectKey), maxTasks)
	}
	return k
}

func (c *collector) changeTasks(k call) {
	c.TasksUpdated = k.Moment
	c.Plan.Tracked = c.Plan.Text != "" && (c.Plan.Tracked || k.Change != updateTask)
	if k.Change == replaceTasks {
		for i, task := range k.Tasks {
			// An item keeps its first place, so that a rewind drops only newer ones.
			if old := slices.IndexFunc(c.Tasks, func(t Task) bool { return t.Subject == task.Subject }); old >= 0 {
				k.Tasks[i].Offset = c.Tasks[old].Offset
			}
		}
		c.Tasks = k.Tasks
		return
	}
	task := k.Tasks[0]
	i := slices.IndexFunc(c.Tasks, func(t Task) bool { return t.ID == task.ID })
	switch {
	case k.Change == createTask:
		if i >= 0 && task.ID != "" {
			c.Tasks = slices.Delete(c.Tasks, i, i+1)
		}
		if done := slices.IndexFunc(c.Tasks, func(t Task) bool { return !t.Open() }); done >= 0 && len(c.Tasks) >= maxTasks {
			c.Tasks = slices.Delete(c.Tasks, done, done+1)
		}
		task.Status = TaskPending
		c.Tasks = push(c.Tasks, task, maxTasks)
	case i < 0:
	case task.Status == "deleted":
		c.Tasks = slices.Delete(c.Tasks, i, i+1)
	default:
		known := &c.Tasks[i]
		known.Subject, known.Detail = cmp.Or(task.Subject, known.Subject), cmp.Or(task.Detail, known.Detail)
		known.Status, known.Time = cmp.Or(task.Status, known.Status), task.Time
	}
}

func (c *collector) approve(plan, path string) {
	c.Plan = Plan{Moment: c.now, Text: c.hold(strings.TrimSpace(plan)), Path: c.hold(path)}
}

// report records what a subagent came back with.
func (c *collector) report(id, findings string) {
	for i := range c.Jobs {
		if job := &c.Jobs[i]; job.ID == id && id != "" {
			job.Running, job.Report = false, c.hold(strings.TrimSpace(findings))
		}
	}
}

// identifier returns the id that s starts with. It is safe in a file name.
func identifier(s string) string {
	const longest = 64
	end := strings.IndexFunc(s, func(r rune) bool { return r > 'z' || !isWordByte(byte(r)) && r != '-' })
	if end < 0 {
		end = len(s)
	}
	return strings.Clone(s[:min(end, longest)])
}

func isWordByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_'
}

// after returns what follows the first marker in s, or "".
func after(s, marker string) string {
	_, rest, _ := strings.Cut(s, marker)
	return rest
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return strings.TrimSpace(line)
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}
