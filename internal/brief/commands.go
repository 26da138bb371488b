package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/handover"
	"takeover/internal/prose"
	"takeover/internal/text"
)

const (
	maxChecks  = 3
	maxCommits = 10
)

// command shows a command line, with a leading cd put into words.
func (s *story) command(line string, length int) string {
	where := ""
	if folder, rest, found := cutFolder(line); found {
		if below, inside := under(s.Root, folder); !inside || below != "" {
			where = " in " + code(prose.Head(s.relative(folder), nameLength))
		}
		line = rest
	}
	line = strings.ReplaceAll(s.shortPaths(strings.TrimSpace(line)), "\\\n", " ")
	return code(ends(prose.Inline(strings.ReplaceAll(line, "\n", " ⏎ ")), length)) + where
}

// cutFolder takes a leading `cd FOLDER &&` off a command line.
func cutFolder(line string) (folder, rest string, found bool) {
	end := strings.IndexAny(line, "&;\n")
	folder, isCd := strings.CutPrefix(line[:max(end, 0)], "cd ")
	bare := strings.Trim(folder, `"' `)
	return bare, strings.TrimLeft(line[max(end, 0):], "&;\n "), isCd && !strings.ContainsAny(bare, `"'`)
}

// noiseless drops redirections, and a last head or tail.
func noiseless(line string) string {
	line = strings.ReplaceAll(strings.ReplaceAll(line, " 2>&1", ""), " 2>/dev/null", "")
	if pipe := strings.LastIndex(line, " | "); pipe >= 0 && text.HasAnyPrefix(line[pipe+3:], "head", "tail") && !strings.ContainsAny(line[pipe:], ";&\n\"'") {
		return line[:pipe]
	}
	return line
}

func verdictOf(check *event) string {
	if check.Masked {
		return "showed no failure"
	}
	return "passed"
}

func tallyOf(check *event) string { return titled(": ", clipped(check.Output, 100)) }

// checksIn leaves of a long command line only its checks.
func (s *story) checksIn(line string, checks []conversation.Step) string {
	const short = 80
	if line = noiseless(line); len(line) <= short || len(checks) == 0 {
		return s.command(line, short)
	}
	var shown []string
	for _, step := range checks {
		shown = append(shown, s.command(step.Verb+" "+strings.Join(step.Args, " "), short))
	}
	return strings.Join(tail(shown, maxChecks), ", ")
}

// checks gives the last outcome of the latest checks that passed, and of failures that are in doubt.
func (s *story) checks() list {
	l := list{section: handover.SectionCommands, share: 900, newest: true}
	doubted := map[int]failure{}
	for _, f := range s.standingFailures() {
		if !f.critical {
			doubted[f.at] = f
		}
	}
	lastEdit, steps := s.last(isEdit), s.stepsFrom()
	var later []conversation.Step
	for at, passed := len(s.events)-1, 0; at >= s.since && passed < maxChecks; at-- {
		e := &s.events[at]
		if f, found := doubted[at]; found {
			l.items = append(l.items, "- "+s.failed(f, 2))
		}
		if !isOwnCommand(e) || e.Role != conversation.Checks || e.Outcome != conversation.Passed {
			continue
		}
		own := suspects(conversation.Steps(e.Text))
		if passed++; at < steps && len(uncovered(own, later)) > 0 {
			line := "- " + s.checksIn(e.Text, own) + " " + verdictOf(e) + s.inTurn(at)
			if at < lastEdit {
				line += ", before later edits"
			}
			l.items = append(l.items, line+tallyOf(e))
		}
		later = append(later, own...)
	}
	return l
}

func (s *story) commits() list {
	l := list{section: handover.SectionCommands, share: 520, newest: true}
	var links []string
	for at := len(s.events) - 1; at >= 0 && len(l.items) < maxCommits; at-- {
		switch e := &s.events[at]; {
		case isLink(e) && len(links) < 2 && !s.isTold(at, e.Text):
			links = append(links, "- Pull request: "+clipped(e.Text, 120))
		case isCommit(e) && at >= s.since:
			l.items = append(l.items, fmt.Sprintf("- Committed%s%s: %s", titled(" ", clipped(e.Name, 12)), s.inTurn(at), clipped(e.Text, 90)))
		}
	}
	pushed := s.last(func(e *event) bool {
		return isOwnCommand(e) && e.Outcome == conversation.Passed && strings.Contains(e.Text, "git push")
	})
	if pushed >= s.since {
		links = append(links, "- Last `git push`"+cmp.Or(s.inTurn(pushed), " ran")+afterPush(s.last(isCommit), pushed, s.events))
	}
	l.items = slices.Concat(links, l.items)
	return l
}

func afterPush(commit, pushed int, events []event) string {
	// A commit made by the pushing command itself is recorded just after it.
	if commit > pushed && slices.ContainsFunc(events[pushed+1:commit], func(e event) bool { return isOwnCommand(&e) }) {
		return ", before the last commit"
	}
	return ""
}
