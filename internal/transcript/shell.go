package transcript

import (
	"slices"
	"strings"
)

// A Role is what a command is for.
type Role int

// The roles, from least to most worth telling.
const (
	Look   Role = iota // it only shows something
	Change             // it may alter something
	Check              // a test, a build or a linter
)

// A shell is a command line, understood well enough to tell a later run of the same thing.
type shell struct {
	Role     Role   `json:",omitempty"`
	Steps    []Step `json:",omitempty"`
	Folder   uint16 `json:",omitempty"`
	Masked   bool   `json:",omitempty"` // a pipe or a later command hides an exit status that matters
	Asks     bool   `json:",omitempty"` // it ends in a search or comparison, where status 1 means no
	Proposes bool   `json:",omitempty"` // it opens a pull request
	Commits  bool   `json:",omitempty"`
}

// needsOutput reports whether anything is to be learnt from the output of a success.
func (sh shell) needsOutput() bool { return sh.Role == Check || sh.Masked || sh.Commits || sh.Proposes }

// A Step is one program run by a command line. It holds short hashes in place
// of words, which could be secrets.
type Step struct {
	Verb    uint32     // the program and its subcommand
	Targets [][]uint16 `json:",omitempty"` // each split like a path; none means everything
	Filter  uint16     `json:",omitempty"` // picks some of the tests
	Strict  uint16     `json:",omitempty"` // a bit for each flag that finds more
	Folder  uint16     `json:",omitempty"`
	Check   bool       `json:",omitempty"`
}

// covers reports whether the success of s shows that failed would pass now.
func (s Step) covers(failed Step) bool {
	switch {
	case s.Folder != failed.Folder && s.Folder != 0 && failed.Folder != 0:
		return false
	case s.Verb != failed.Verb:
		// A commit concludes a merge that stopped at a conflict.
		return s.Verb == hash("git commit") && (failed.Verb == hash("git merge") || failed.Verb == hash("git cherry-pick"))
	case s.Filter != 0 && s.Filter != failed.Filter, failed.Strict&^s.Strict != 0:
		return false
	case !s.Check || len(failed.Targets) == 0:
		return slices.EqualFunc(s.Targets, failed.Targets, slices.Equal)
	}
	return len(s.Targets) == 0 || !slices.ContainsFunc(failed.Targets, func(target []uint16) bool { return !s.reaches(target) })
}

// reaches reports whether one of the step's targets is target or a folder above it, from any working folder.
func (s Step) reaches(target []uint16) bool {
	for _, own := range s.Targets {
		for start := 0; start+len(own) <= len(target); start++ {
			if slices.Equal(own, target[start:start+len(own)]) {
				return true
			}
		}
	}
	return false
}

func folderMark(folder string) uint16 {
	if folder = baseName(strings.TrimRight(folder, `/\`)); folder == "" {
		return 0
	}
	return uint16(hash(folder)) | 1
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

func parseShell(line string, folder uint16) shell {
	var sh shell
	for _, part := range splitShell(line) {
		words := withoutWrappers(part.words)
		if len(words) == 0 {
			continue
		}
		sh.Masked = sh.Masked || sh.Role == Check && part.joint != '&' || sh.Role == Change && part.joint == '|'
		sh.Asks = asksQuestion(words)
		if (words[0] == "cd" || words[0] == "Set-Location") && len(words) > 1 {
			folder = folderMark(words[1])
		}
		verb, args := verbOf(words)
		role := roleOf(verb, args)
		if part.writes {
			role = max(role, Change)
		}
		if role == Look || part.joint == '|' && role != Check || len(sh.Steps) == maxSteps {
			continue
		}
		sh.Role = max(sh.Role, role)
		sh.Commits = sh.Commits || verb == "git commit"
		sh.Proposes = sh.Proposes || verb == "gh pr create"
		sh.Steps = append(sh.Steps, newStep(verb, args, role, folder))
	}
	return sh
}

func newStep(verb string, args []string, role Role, folder uint16) Step {
	step := Step{Verb: hash(verb), Folder: folder, Check: role == Check}
	if hasAnyPrefix(verb, "git ", "gh ") {
		return step // a retry seldom has the same message or flags
	}
	for i := 0; i < len(args); i++ {
		switch flag, filter, _ := strings.Cut(args[i], "="); {
		case step.Check && isFilter(flag):
			if filter == "" && i+1 < len(args) {
				i++
				filter = args[i]
			}
			step.Filter = uint16(hash(filter)) | 1
		case step.Check && runsLess(flag):
			step.Filter = uint16(hash(flag)) | 1
		case step.Check && findsMore(flag):
			step.Strict |= 1 << (hash(flag) % 16)
		case step.Check && (flag == "-o" || flag == "-timeout" || flag == "--timeout") && filter == "":
			i++
		case strings.HasPrefix(flag, "-"), step.Check && number(flag) != 0:
		default:
			if target := splitTarget(args[i]); len(target) > 0 {
				step.Targets = append(step.Targets, target)
			}
		}
	}
	return step
}

// splitTarget hashes the parts of a path or test id. "." and "./..." have none.
func splitTarget(word string) []uint16 {
	var parts []uint16
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '/' || r == '\\' || r == ':' }) {
		if strings.Trim(part, ".") != "" && len(parts) < maxStepWords {
			parts = append(parts, uint16(hash(part)))
		}
	}
	return parts
}
