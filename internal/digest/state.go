package digest

import (
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/transcript"
)

func (n *note) environment() {
	b := n.block(handover.SectionEnvironment, "")
	client := "Claude Code"
	if n.Client == transcript.Codex {
		client = "Codex"
	}
	line := "- Taken from the log of a " + client + " session"
	if n.Cwd != "" {
		line += " in " + code(n.Cwd)
	}
	if n.Branch != "" && n.Branch != "HEAD" {
		line += ", on branch " + code(n.Branch)
	}
	line += "."
	if n.Root != slashed(n.Cwd) && n.Cwd != "" {
		line += " Paths are relative to " + code(n.Root) + "."
	}
	b.add(form{core, line})
	if n.Path != "" {
		b.add(form{rules, "- For anything left out, search the log: " + code(n.Path)})
	}
	if n.Delegated {
		b.add(form{core, "- The log is a subagent's, so its last requests came from the main agent, not from the user."})
	}
	if n.Partial {
		b.add(form{essential, "- " + string(handover.Important) + " Part of the log was skipped for lack of time, so earlier prompts, files and tasks may be missing."})
	}
}

func (n *note) status() {
	if line := n.statusLine(); line != "" {
		n.block(handover.SectionSummary, "").add(form{essential, "\n" + line})
	}
}

const stoppedLabel = "Stopped: "

// statusLine says how the session stopped, unless it simply finished.
func (n *note) statusLine() string {
	var how string
	switch n.Ending {
	case transcript.MidTurn:
		how = "The log ends in the middle of a turn, so the latest request is unfinished."
	case transcript.Failed:
		how = "The last turn was cut short by an API failure: " + head(inline(n.Error), 200)
	case transcript.Interrupted:
		how = "The user interrupted the last turn."
	case transcript.Refused:
		how = "The user refused or interrupted the last action, and the turn ended there."
	case transcript.Finished:
		if len(n.runningJobs()) > 0 {
			how = "The model had answered, but subagents were still at work."
		} else if n.Stopped == "" {
			return ""
		}
	}
	if n.Stopped == "" {
		return stoppedLabel + how
	}
	reason := strings.TrimSuffix(head(inline(n.Stopped), 240), ".") + "."
	if n.Ending == transcript.Failed {
		if n.Error != "" && !strings.Contains(n.Stopped, n.Error) {
			reason += " " + head(inline(n.Error), 200)
		}
		return stoppedLabel + reason
	}
	return strings.TrimSpace(stoppedLabel + reason + " " + how)
}

// lastSteps gives the last tool calls of a turn that did not finish, and any work left running.
func (n *note) lastSteps() {
	if n.Ending != transcript.Finished {
		b := n.block(handover.SectionSummary, stepsHeading)
		actions := without(n.Actions, func(a transcript.Action) bool { return a.Offset < n.turnStart(1) })
		actions = slices.CompactFunc(actions, func(a, b transcript.Action) bool {
			a.Moment = b.Moment
			return a == b
		})
		for _, a := range last(actions, 5) {
			short, long := "- "+n.action(a, 90), "- "+n.action(a, 300)
			switch {
			case a.Waiting && a.Kind == transcript.AskUser:
				b.addNewer(form{open, long + " (unanswered)"})
			case a.Waiting:
				b.addNewer(form{open, short + " (no result recorded)"}, form{core, long + " (no result recorded)"})
			case a.Failed:
				b.addNewer(form{useful, short + " (failed)"})
			default:
				b.addNewer(form{useful, short})
			}
		}
	}
	for _, job := range n.runningJobs() {
		n.block(handover.SectionUnresolved, jobsHeading).addNewer(form{rules, "- Subagent: " + head(inline(job.Name), 100)})
	}
}

func (n *note) runningJobs() []transcript.Job {
	return without(n.Jobs, func(job transcript.Job) bool { return !job.Running || job.Offset < n.turnStart(recent) })
}

// turnStart returns the offset of the kth last prompt that began a turn.
func (n *note) turnStart(k int) int64 {
	for _, p := range slices.Backward(n.Prompts) {
		if p.Kind == transcript.Typed {
			if k--; k == 0 {
				return p.Offset
			}
		}
	}
	return 0
}

func (n *note) action(a transcript.Action, length int) string {
	target := head(inline(n.shortPaths(a.Target)), length)
	switch a.Kind {
	case transcript.RunCommand:
		return "Run " + n.command(noiseless(a.Target), length)
	case transcript.EditFile:
		return "Edit " + code(n.relative(a.Target))
	case transcript.ViewFile:
		return "Read " + code(n.relative(a.Target))
	case transcript.Search:
		return "Search for " + code(target)
	case transcript.Delegate:
		return "Start a subagent: " + target
	case transcript.AskUser:
		return "Ask the user: " + target
	case transcript.ProposePlan:
		return "Propose the plan " + code(target)
	default:
		return "Use " + code(target)
	}
}

func (n *note) refusals() {
	b := n.list(handover.SectionNotes, refusalsHeading)
	for i, a := range n.Refusals {
		first := useful
		if len(n.Refusals)-i <= 2 {
			first = rules
		}
		then := ""
		if next := slices.IndexFunc(n.Prompts, func(p transcript.Prompt) bool { return p.Offset > a.Offset }); next >= 0 {
			then = ". The user's next words: “" + head(inline(n.Prompts[next].Text), 80) + "”"
		}
		b.addNewer(form{first, "- " + n.action(a, 100)}, form{fuller, "- " + n.action(a, 160) + then})
	}
}

// The advice that priorities can give.
const (
	adviceStopped  = "The user stopped the last step. Ask before taking it up again."
	adviceWaiting  = "The model was waiting for the user's answer."
	adviceFinish   = "Finish the latest request. Look at the working tree first, as part of it may be done."
	adviceQuestion = "The last reply ends with a question that the user has not answered."
	adviceFailing  = "Deal with what fails under Unresolved Issues."
	adviceTask     = "Next task: "
)

func isOwnPriority(line string) bool {
	return hasAnyPrefix(strings.TrimPrefix(line, "- "), adviceStopped, adviceWaiting, adviceFinish, adviceQuestion, adviceFailing, adviceTask)
}

// priorities names only what the log shows to be open.
func (n *note) priorities() {
	b := n.block(handover.SectionPriorities, "")
	say := func(s string) { b.add(form{useful, "- " + s}) }
	waiting := slices.ContainsFunc(last(n.Actions, 1), func(a transcript.Action) bool {
		return a.Waiting && (a.Kind == transcript.AskUser || a.Kind == transcript.ProposePlan)
	})
	switch {
	case n.Ending == transcript.Interrupted || n.Ending == transcript.Refused:
		say(adviceStopped)
	case n.MidWork() && waiting:
		say(adviceWaiting)
	case n.MidWork():
		say(adviceFinish)
	case len(n.Remarks) > 0 && asks(n.Remarks[len(n.Remarks)-1].Text):
		say(adviceQuestion)
	}
	if slices.ContainsFunc(n.Commands, n.isCritical) {
		say(adviceFailing)
	}
	if next := n.nextTask(); next != "" && !n.tasksAreOld() {
		say(adviceTask + head(inline(next), 120))
	}
}
