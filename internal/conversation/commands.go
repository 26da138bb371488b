package conversation

import (
	"cmp"
	"slices"
	"strings"

	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

// UnknownExit stands for a failure whose status the log does not give.
const UnknownExit = -1

// A shell is what has to be known of a command line to judge its output.
type shell struct {
	Asks     bool   `json:",omitempty"` // it ends in a search or comparison, where status 1 means no
	Proposes bool   `json:",omitempty"` // it opens a pull request
	Commits  bool   `json:",omitempty"`
	Amends   bool   `json:",omitempty"`
	Switches bool   `json:",omitempty"` // it may check out another branch
	Target   string `json:",omitempty"` // which, if the line says
	Ours     bool   `json:",omitempty"` // it runs takeover, whose output is made from records
}

// NeedsOutput reports whether anything is to be learnt from the output of a command that succeeds.
func (c *Call) NeedsOutput() bool {
	return c.Role == Checks || c.Masked || c.Shell.Commits || c.Shell.Proposes || c.Shell.Switches
}

// Shell is the call that runs a command line in dir or, given none, in the launch folder.
func (r *Recorder) Shell(line, dir string) Call {
	c := Call{Event: Event{Kind: Command, Text: line, Role: Looks}}
	at := place{home: r.Folder, dir: cmp.Or(dir, r.Folder)}
	for _, part := range splitShell(line) {
		words := withoutWrappers(part.words)
		if len(words) == 0 {
			continue
		}
		c.Masked = c.Masked || c.Role == Checks && part.joint != '&' || c.Role == Acts && part.joint == '|'
		c.Shell.Asks = asksQuestion(words)
		verb, args := verbOf(words)
		c.Shell.Ours = c.Shell.Ours || strings.HasPrefix(verb, "takeover ")
		at.follow(&c, verb, args, words, part.input)
		if part.input != "" && (verb == "cat" || verb == "tee" || verb == "apply_patch" || c.Shell.Ours) {
			c.Text = strings.Replace(c.Text, part.input, gap[1:], 1) // the contents of a file
		}
		switch role := roleOf(verb, args); {
		case role == Checks:
			c.Role = Checks
		case (role == Acts || part.writes) && part.joint != '|' && c.Role == Looks:
			c.Role = Acts
		}
	}
	return c
}

// Exited judges a command by its status and, where a pipe hides that, by its output.
func (r *Recorder) Exited(c *Call, exit int, output string) {
	if output = c.Printed + output; c.Shell.Ours && !c.Shell.Commits {
		output = ""
	}
	whole := output
	if len(output) > 2*judgedOutput {
		output = output[:judgedOutput] + gap + lastLines(output, judgedOutput)
	}
	answeredNo := c.Shell.Asks && (exit == 1 || exit == UnknownExit) &&
		(c.Role == Looks || c.Masked && c.Role == Checks || !mentionsError(output))
	// Other programs than checks may well print failures that are not their own.
	hidden := c.Masked && (reportsCrash(output) || c.Role == Checks && reportsFailure(output))
	outcome := Passed
	switch c.Exit = max(exit, 0); {
	case hidden, exit != 0 && !answeredNo:
		outcome, c.Output = Failed, errorLines(r.clean(whole, 2*judgedOutput))
	case answeredNo:
		outcome = NoMatch
	case c.Role == Checks:
		c.Output = r.clean(tally(output), lineText)
	}
	if c.Shell.Ours {
		c.Output = ""
	}
	r.Settle(c, outcome)
	if c.Shell.Switches && !c.Delegated {
		r.switched(c, outcome, output)
	}
	if c.Shell.Commits {
		r.committed(c, outcome, output)
	}
	if exit == 0 && c.Shell.Proposes {
		for word := range strings.FieldsSeq(output) {
			if strings.HasPrefix(word, "https://") && strings.Contains(word, "/pull/") && !strings.Contains(word, "/pull/new/") {
				r.Proposed(word)
			}
		}
	}
}

// switched follows git's own word for it or, if git was quiet, the command's.
func (r *Recorder) switched(c *Call, outcome Outcome, output string) {
	branch := ""
	if outcome == Passed && !text.ContainsAny(output, "fatal: ", "error: ") {
		branch = c.Shell.Target
	}
	for line := range strings.Lines(output) {
		if text.HasAnyPrefix(line, "Switched to ", "Already on '", "Reset branch '") {
			branch, _, _ = strings.Cut(text.After(line, "'"), "'")
		}
	}
	r.OnBranch(branch)
}

// A commit was told already.
type commit struct {
	Key  uint32
	Seq  int
	Link bool `json:",omitempty"`
}

// committed records the commits that git announced as "[main 1a2b3c4] Subject".
// Quiet ones are known only from the command.
func (r *Recorder) committed(c *Call, outcome Outcome, output string) {
	var made []Event
	for line := range strings.Lines(output) {
		head, subject, found := strings.Cut(line, "] ")
		space := strings.LastIndexByte(head, ' ')
		if hash := head[space+1:]; found && space > 0 && head[0] == '[' && isCommitHash(hash) {
			if branch := strings.TrimSuffix(head[1:space], " (root-commit)"); !c.Delegated && c.Shell.Target == "" && !strings.Contains(branch, " ") {
				r.OnBranch(branch)
			}
			made = append(made, Event{Kind: Commit, Name: strings.Clone(hash), Text: r.clean(strings.TrimSpace(subject), lineText)})
		}
	}
	if outcome == Passed && !strings.Contains(output, "nothing to commit") {
		for _, e := range c.Effects {
			if e.Kind == Commit && !slices.ContainsFunc(made, func(known Event) bool { return known.Text == e.Text }) {
				made = append(made, e)
			}
		}
	}
	for i, e := range made {
		if n := len(r.Commits); i == 0 && c.Shell.Amends && !c.Delegated && n > 0 && !r.Commits[n-1].Link {
			r.withdraw(r.Commits[n-1].Seq)
			r.Commits = r.Commits[:n-1]
		}
		e.Delegated = c.Delegated
		r.once(e, false)
	}
}

// Proposed records the address of a pull request.
func (r *Recorder) Proposed(address string) {
	if address != "" {
		r.once(Event{Kind: Commit, Text: r.clean(address, lineText)}, true)
	}
}

func (r *Recorder) once(e Event, link bool) {
	key := logtext.Hash(e.Name + e.Text)
	if !slices.ContainsFunc(r.Commits, func(old commit) bool { return old.Key == key }) && r.emit(e) {
		r.Commits = push(r.Commits, commit{key, r.Seq, link}, maxCommits)
	}
}

func isCommitHash(s string) bool {
	return len(s) >= 7 && len(s) <= 64 && strings.Trim(s, "0123456789abcdef") == ""
}
