// Package digest words the facts of a session as a note for the next one.
//
// Every statement comes from the log. Each is offered in a few lengths, and the
// budget goes to them by rank (see layout.go), so that a long session loses
// detail before it loses facts. The package does no I/O.
package digest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"takeover/internal/handover"
	"takeover/internal/text"
	"takeover/internal/transcript"
)

// Options are what the log cannot tell.
type Options struct {
	Root    string   // paths are given relative to it
	Changed []string // from git status, relative to Root
	Stopped string   // why the session stopped, if the caller knows better than the log
	Budget  int      // in UTF-16 units, never exceeded
}

// A note is a layout being filled from facts.
type note struct {
	layout
	*transcript.Facts
	Options

	inheritedTitle string
	inherited      []inheritedLine
}

func newNote(f *transcript.Facts, o Options) *note {
	o.Root = rootFor(o.Root, f.Cwd)
	n := &note{Facts: f, Options: o}
	n.inheritedTitle, n.inherited = n.inheritedLines()
	return n
}

// Entry returns the body of an automatic entry: a title and the sections that have content.
func Entry(f *transcript.Facts, o Options) string {
	n := newNote(f, o)
	n.environment()
	n.goal()
	n.status()
	n.dialogue(n.goalPrompt())
	n.lastSteps()
	n.tasks()
	n.plan()
	n.edited()
	n.viewed()
	n.commands()
	n.commits()
	n.failures()
	n.summary()
	n.reports()
	n.priorities()
	n.refusals()
	n.carryOver()
	return n.sections(handover.Heading+" - "+n.title()+"\n", o.Budget)
}

// Supplement returns what a handover written at since does not say: facts it
// lacks, and what happened after it. With nothing to add, it returns "".
func Supplement(f *transcript.Facts, written string, since time.Time, o Options) string {
	flat := text.OneLine(written)
	said := func(s string) bool { return strings.Contains(flat, text.OneLine(s)) }
	earlier := func(m transcript.Moment) bool { return !m.Time.After(since) }

	rest := *f
	rest.Inherited, rest.PromptsDropped = "", 0
	rest.Prompts = without(f.Prompts, func(p transcript.Prompt) bool { return earlier(p.Moment) && p.Kind != transcript.Unsent })
	rest.Remarks = without(f.Remarks, func(r transcript.Remark) bool {
		return earlier(r.Moment) || strings.HasPrefix(r.Text, handover.Heading)
	})
	rest.Actions = without(f.Actions, func(a transcript.Action) bool { return earlier(a.Moment) })
	rest.Refusals = without(f.Refusals, func(a transcript.Action) bool { return earlier(a.Moment) })
	rest.Commits = without(f.Commits, func(c transcript.Commit) bool { return earlier(c.Moment) })
	rest.Links = without(f.Links, func(l transcript.Remark) bool { return said(l.Text) })
	rest.Edited = without(f.Edited, func(file transcript.File) bool { return earlier(file.Moment) && names(written, file.Path) })
	rest.Tasks = without(f.Tasks, func(t transcript.Task) bool { return earlier(t.Moment) && (!t.Open() || said(t.Subject)) })
	rest.Commands = without(f.Commands, func(c transcript.Command) bool {
		return earlier(c.Moment) && (c.Outcome != transcript.Failing || c.Role == transcript.Look || said(coreOf(c.Text)))
	})
	if earlier(f.Plan.Moment) {
		rest.Plan = transcript.Plan{}
	}

	n := newNote(&rest, o)
	n.Changed = without(o.Changed, func(path string) bool {
		return names(written, path) || slices.ContainsFunc(f.Edited, func(file transcript.File) bool { return n.relative(file.Path) == path })
	})
	n.earlierRules(without(f.Prompts, func(p transcript.Prompt) bool { return !earlier(p.Moment) || p.Kind == transcript.Unsent }), written)
	if len(rest.Prompts)+len(rest.Remarks)+len(rest.Actions) > 0 {
		n.block(handover.SectionSummary, afterHeading).add(form{essential, cmp.Or(n.statusLine(), "The work went on.")})
		n.dialogue(none)
		n.lastSteps()
	}
	n.tasks()
	n.plan()
	n.edited()
	n.commands()
	n.commits()
	n.failures()
	n.refusals()
	return n.flat(o.Budget)
}

// AfterCompaction returns what summaries lose: the user's exact words, the
// files, the open tasks and the failing commands.
func AfterCompaction(f *transcript.Facts, o Options) string {
	rest := *f
	rest.Remarks = nil
	rest.Tasks = without(f.Tasks, func(t transcript.Task) bool { return !t.Open() })
	rest.Prompts = without(f.Prompts, func(p transcript.Prompt) bool { return p.Kind == transcript.Unsent })
	for i := range rest.Prompts {
		if i+1 == len(rest.Prompts) || !needsContext(rest.Prompts[i+1]) || !asks(rest.Prompts[i].Reply) {
			rest.Prompts[i].Reply = ""
		}
	}
	n := newNote(&rest, o)
	if n.HasPrompt() {
		n.goal()
		n.dialogue(n.goalPrompt())
	}
	n.tasks()
	n.plan()
	n.edited()
	n.failures()
	n.refusals()
	return n.flat(o.Budget)
}

func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}

func last[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }
