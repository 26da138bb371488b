package transcript

import (
	"slices"
	"strings"
)

// unknownExit stands for a failure whose status the log does not give.
const unknownExit = -1

// exited judges a command by its status and, where a pipe hides that, by its output.
func (c *collector) exited(k call, exit int, output string) {
	if k.Shell.Commits {
		c.commit(k, exit, output)
	}
	if k.InAgent {
		return
	}
	if exit == 0 && k.Shell.Proposes {
		for word := range strings.FieldsSeq(output) {
			if strings.HasPrefix(word, "https://") && strings.Contains(word, "/pull/") && !strings.Contains(word, "/pull/new/") {
				c.link(word)
			}
		}
	}
	answeredNo := k.Shell.Asks && (exit == 1 || exit == unknownExit) &&
		(k.Shell.Role == Look || k.Shell.Masked && k.Shell.Role == Check || !mentionsError(output))
	// Other programs than checks may well print failures that are not their own.
	hidden := k.Shell.Masked && (reportsCrash(output) || k.Shell.Role == Check && reportsFailure(output))
	switch {
	case hidden:
		c.ran(k, Failing, exit, output)
	case answeredNo:
		c.ran(k, NoMatch, exit, "")
	case exit != 0:
		c.ran(k, Failing, exit, output)
	case k.Shell.Role == Check:
		c.ran(k, Passed, 0, output)
	default:
		c.ran(k, Passed, 0, "")
	}
}

// ran records a command's outcome in place of its earlier runs. A command that
// only looked at something is kept just while it is the last.
func (c *collector) ran(k call, outcome Outcome, exit int, output string) {
	if k.InAgent {
		return
	}
	if outcome != Unsettled {
		c.settle(k, outcome == Failing)
	}
	run := Command{Moment: k.Moment, Text: k.Target, Outcome: outcome, Role: k.Shell.Role, Masked: k.Shell.Masked, Exit: max(exit, 0),
		Output: c.hold(output), Steps: slices.Clone(k.Shell.Steps)}
	if n := len(c.Commands); n > 0 && c.Commands[n-1].Role == Look {
		c.Commands = c.Commands[:n-1]
	}
	if run.Role != Look {
		if outcome == Passed {
			c.mend(run.Steps)
		}
		c.Commands = slices.DeleteFunc(c.Commands, run.replaces)
	}
	if len(c.Commands) >= maxCommands {
		oldest := max(0, slices.IndexFunc(c.Commands[:maxCommands/2], func(old Command) bool { return old.Outcome != Failing }))
		c.Commands = slices.Delete(c.Commands, oldest, oldest+1)
	}
	c.Commands = append(c.Commands, run)
}

// replaces reports whether old has nothing to add. A failure stands until a run settles it.
func (run Command) replaces(old Command) bool {
	switch {
	case old.Outcome == Failing && run.Outcome != Failing:
		return false
	case old.Outcome != Failing && run.Outcome == Passed:
		return !slices.ContainsFunc(old.Steps, func(s Step) bool { return !covered(s, run.Steps) })
	}
	return slices.EqualFunc(run.Steps, old.Steps, func(a, b Step) bool { return a.Verb == b.Verb && a.covers(b) && b.covers(a) })
}

func covered(step Step, passed []Step) bool {
	for i := range passed {
		if passed[i].covers(step) {
			return true
		}
	}
	return false
}

// mend forgets the failures that have now passed. Which step of a command failed
// is unknown, so that takes all its checks or, if it has none, its last step.
func (c *collector) mend(passed []Step) {
	nowPasses := func(failed Step) bool { return covered(failed, passed) }
	c.Commands = slices.DeleteFunc(c.Commands, func(old Command) bool {
		return old.Outcome == Failing && old.Role != Check && len(old.Steps) > 0 && nowPasses(old.Steps[len(old.Steps)-1])
	})
	for i := len(c.Commands) - 1; i >= 0; i-- {
		if old := &c.Commands[i]; old.Outcome == Failing && old.Role == Check {
			if old.Steps = slices.DeleteFunc(old.Steps, nowPasses); !slices.ContainsFunc(old.Steps, func(s Step) bool { return s.Check }) {
				c.Commands = slices.Delete(c.Commands, i, i+1)
			}
		}
	}
}

// commit records the commits that git announced as "[main 1a2b3c4] Subject". A
// quiet one is known only from the command.
func (c *collector) commit(k call, exit int, output string) {
	var made []Commit
	for line := range strings.Lines(c.hold(output)) {
		head, subject, found := strings.Cut(line, "] ")
		space := strings.LastIndexByte(head, ' ')
		if id := head[space+1:]; found && space > 0 && head[0] == '[' && isCommitHash(id) {
			made = append(made, Commit{k.Moment, strings.Clone(id), strings.Clone(strings.TrimSpace(subject))})
		}
	}
	if len(made) == 0 && exit == 0 && containsAny(k.Target, " -q", " --quiet") && !strings.Contains(output, "nothing to commit") {
		if subject := commitSubject(k.Target); subject != "" {
			made = append(made, Commit{Moment: k.Moment, Subject: strings.Clone(subject)})
		}
	}
	if n := len(c.Commits); n > 0 && len(made) > 0 && !k.InAgent && strings.Contains(k.Target, "--amend") {
		c.Commits = c.Commits[:n-1]
	}
	for _, commit := range made {
		if !slices.ContainsFunc(c.Commits, func(old Commit) bool { return old.Hash == commit.Hash && old.Subject == commit.Subject }) {
			c.Commits = push(c.Commits, commit, maxCommits)
		}
	}
}

func isCommitHash(s string) bool {
	return len(s) >= 7 && len(s) <= 64 && strings.Trim(s, "0123456789abcdef") == ""
}

func commitSubject(line string) string {
	line = after(line, " commit ")
	if strings.Contains(firstLine(line), "<<") {
		return firstLine(after(line, "\n"))
	}
	message, _ := cutWord(after(line, "m "))
	return firstLine(message)
}

func (c *collector) link(url string) {
	if url != "" && !slices.ContainsFunc(c.Links, func(old Remark) bool { return old.Text == url }) {
		c.Links = push(c.Links, Remark{c.now, c.hold(strings.Clone(url))}, maxLinks)
	}
}
