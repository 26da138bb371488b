package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"takeover/internal/handover"
	"takeover/internal/transcript"
)

const (
	maxChecks  = 5
	maxChanges = 5
	maxFailing = 8 // any more take only the space that is left
	maxCommits = 15
)

// command shows a command line, with a leading cd put into words.
func (n *note) command(line string, length int) string {
	where := ""
	if folder, rest, found := cutFolder(line); found {
		if below, inside := under(n.Root, folder); !inside || below != "" {
			where = " in " + code(n.relative(folder))
		}
		line = rest
	}
	if body := strings.Index(line, "<<"); body > enoughLetters && strings.Contains(line[body:], "\n") {
		line = line[:body] + "<<…"
	}
	line = inline(strings.ReplaceAll(strings.ReplaceAll(n.shortPaths(strings.TrimSpace(line)), "\\\n", " "), "\n", " ⏎ "))
	return code(atLeastOpening(line, length)) + where
}

// cutFolder takes a leading `cd FOLDER &&` off a command line.
func cutFolder(line string) (folder, rest string, found bool) {
	folder, rest, found = strings.Cut(line, " && ")
	folder, isCd := strings.CutPrefix(folder, "cd ")
	bare := strings.Trim(folder, `"' `)
	return bare, rest, found && isCd && !strings.ContainsAny(bare, "\"'\n;") && (bare != folder || !strings.Contains(bare, " "))
}

// coreOf returns a command as someone would name it in prose: without a cd, redirections or pipes.
func coreOf(line string) string {
	if _, rest, found := cutFolder(line); found {
		line = rest
	}
	for _, end := range []string{"\n", " 2>", " |"} {
		line, _, _ = strings.Cut(line, end)
	}
	return strings.TrimSpace(line)
}

// noiseless drops what only shaped a command's output: redirections, head, tail and banners.
func noiseless(line string) string {
	if strings.Contains(line, "\n") {
		return line
	}
	var kept []string
	for part := range strings.SplitSeq(line, " && ") {
		part = strings.ReplaceAll(strings.ReplaceAll(part, " 2>&1", ""), " 2>/dev/null", "")
		if command, filter, piped := strings.Cut(part, " | "); piped && hasAnyPrefix(filter, "head", "tail") && !strings.ContainsAny(filter, `;|"'`) {
			part = command
		}
		if !hasAnyPrefix(part, `echo "==`, `echo "--`) || strings.Contains(part, ";") {
			kept = append(kept, part)
		}
	}
	return cmp.Or(strings.Join(kept, " && "), line)
}

// isFailing reports whether a command failed and nothing has put that right. Long
// after, one that is no check counts only if its program never worked again.
func (n *note) isFailing(c transcript.Command) bool {
	return c.Outcome == transcript.Failing && c.Role != transcript.Look && (n.isCritical(c) || !n.variantPassed(c))
}

// isCritical reports whether a failure is a check's, or recent.
func (n *note) isCritical(c transcript.Command) bool {
	return c.Outcome == transcript.Failing && c.Role != transcript.Look &&
		(c.Role == transcript.Check || c.Offset >= n.turnStart(2) || c.Offset == n.Commands[len(n.Commands)-1].Offset)
}

func (n *note) failures() {
	b := n.list(handover.SectionUnresolved, "")
	newer := 0
	for _, c := range slices.Backward(n.Commands) {
		if !n.isFailing(c) {
			continue
		}
		mark, outcome := handover.Critical, n.failed(c)
		if c.Offset < n.turnStart(recent) {
			outcome += " several turns ago"
		}
		named, shown, detailed := open, core, useful
		switch {
		case !n.isCritical(c):
			mark, named, shown, detailed = handover.Important, fuller, fuller, spare
		case newer >= maxFailing:
			named, shown, detailed = useful, spare, spare
		case newer >= 2:
			named, shown, detailed = rules, useful, background
		}
		if mark == handover.Critical {
			newer++
		}
		line := func(length int) string {
			return "- " + string(mark) + " " + n.command(c.Text, length) + " " + outcome + n.since(c)
		}
		b.add(form{named, line(100)}, form{shown, line(160) + n.output(c, 3)}, form{detailed, line(300) + n.output(c, 8)}).urge = -len(b.items)
	}
	slices.Reverse(b.items)
}

func (n *note) failed(c transcript.Command) string {
	if c.Exit > 0 {
		return fmt.Sprintf("failed (exit %d)", c.Exit)
	}
	return "failed"
}

// since says what could have changed an outcome after it was seen.
func (n *note) since(c transcript.Command) string {
	edited := slices.ContainsFunc(n.Edited, func(f transcript.File) bool { return f.Offset > c.Offset && !f.Time.Before(c.Time) })
	switch {
	case c.Outcome == transcript.Failing && n.variantPassed(c):
		return "; it has passed since only with other arguments"
	case c.Outcome == transcript.Failing && c.Role != transcript.Check:
		return ""
	case c.Outcome == transcript.Failing && edited:
		return "; files were edited afterwards, but it was not seen to pass"
	case c.Role == transcript.Check && edited:
		return ", before later edits"
	}
	return ""
}

func (n *note) variantPassed(failed transcript.Command) bool {
	return slices.ContainsFunc(n.Commands, func(c transcript.Command) bool {
		return c.Outcome == transcript.Passed && c.Offset > failed.Offset && slices.ContainsFunc(c.Steps, func(passed transcript.Step) bool {
			return slices.ContainsFunc(failed.Steps, func(s transcript.Step) bool {
				return (s.Check || failed.Role != transcript.Check) && s.Verb == passed.Verb
			})
		})
	})
}

func (n *note) output(c transcript.Command, lines int) string {
	said := passage(n.shortPaths(c.Errors(lines)))
	if said == "" {
		return ""
	}
	return "\n" + quoted("  ", said)
}

// commands lists the last checks and changes, other than those under Unresolved Issues.
func (n *note) commands() {
	b := n.block(handover.SectionCommands, "")
	left := map[transcript.Role]int{transcript.Check: maxChecks, transcript.Change: maxChanges}
	for i, c := range slices.Backward(n.Commands) {
		endedBadly := i == len(n.Commands)-1 && c.Outcome != transcript.Passed
		first := fuller
		switch {
		case n.isFailing(c):
			continue
		case endedBadly:
			first = open
		case left[c.Role] == 0 || c.Outcome == transcript.NoMatch || n.isRecordedElsewhere(c):
			continue
		case c.Role == transcript.Check && left[c.Role] > maxChecks-2:
			first = rules
		case c.Role == transcript.Check:
			first = useful
		case c.Offset < n.turnStart(recent):
			first = spare
		}
		left[c.Role]--
		forms := []form{{first, n.outcome(c, 110)}}
		if c.Outcome == transcript.Failing {
			forms = append(forms, form{max(first, useful), n.outcome(c, 200) + n.output(c, 2)})
		}
		b.add(forms...).urge = i
	}
	slices.Reverse(b.items)
}

// isRecordedElsewhere reports whether a command's result is among the commits or pull requests.
func (n *note) isRecordedElsewhere(c transcript.Command) bool {
	return c.Outcome == transcript.Passed && c.Role != transcript.Check && !strings.Contains(c.Text, "git push") &&
		(slices.ContainsFunc(n.Commits, func(commit transcript.Commit) bool { return commit.Offset == c.Offset }) ||
			len(n.Links) > 0 && strings.Contains(c.Text, "gh pr create"))
}

func (n *note) outcome(c transcript.Command, length int) string {
	switch c.Outcome {
	case transcript.Failing:
		return "- " + n.command(c.Text, length) + " " + n.failed(c)
	case transcript.NoMatch:
		return "- " + n.command(c.Text, length) + " ended with no match"
	case transcript.Unsettled:
		return "- " + n.command(c.Text, length) + " (outcome not recorded)"
	}
	shown, verdict := n.command(noiseless(c.Text), length), " passed"
	switch {
	case c.Role != transcript.Check:
		return "- " + shown
	case c.Masked:
		verdict = " showed no failure"
	}
	return "- " + string(handover.Info) + " " + shown + verdict + n.since(c) + strings.TrimSuffix(": "+inline(c.Output), ": ")
}

func (n *note) commits() {
	b := n.list(handover.SectionCommands, commitsHeading)
	b.missing = max(0, len(n.Commits)-maxCommits)
	commits := last(n.Commits, maxCommits)
	for i, c := range commits {
		first := fuller
		if len(commits)-i <= 3 {
			first = rules
		}
		b.addNewer(form{first, "- " + strings.TrimSpace(inline(c.Hash)+" “"+head(inline(c.Subject), 100)+"”")})
	}
	for _, link := range last(n.Links, maxCommits) {
		n.block(handover.SectionCommands, linksHeading).addNewer(form{history, "- " + unmarked(inline(link.Text))})
	}
}
