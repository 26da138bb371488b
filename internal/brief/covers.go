package brief

import (
	"slices"
	"strings"

	"takeover/internal/conversation"
	"takeover/internal/text"
)

// suspects returns the steps that may have made a command fail: its checks or, if it has none, its last.
func suspects(steps []conversation.Step) []conversation.Step {
	checks := slices.DeleteFunc(slices.Clone(steps), func(s conversation.Step) bool { return s.Role != conversation.Checks })
	if len(checks) == 0 {
		return tail(steps, 1)
	}
	return checks
}

// uncovered returns those of steps about which the success of passed says nothing.
func uncovered(steps, passed []conversation.Step) []conversation.Step {
	if len(passed) == 0 {
		return steps
	}
	return slices.DeleteFunc(slices.Clone(steps), func(step conversation.Step) bool {
		return slices.ContainsFunc(passed, func(p conversation.Step) bool { return covers(p, step) })
	})
}

// covers holds for the same program and subcommand, with the same or wider targets.
func covers(passed, failed conversation.Step) bool {
	if passed.Verb != failed.Verb {
		// Tests that ran were compiled, and a commit concludes a merge that stopped at a conflict.
		program, action, _ := strings.Cut(failed.Verb, " ")
		return passed.Verb == "git commit" && (action == "merge" || action == "cherry-pick") ||
			passed.Verb == program+" test" && (action == "build" || action == "check" && program == "cargo") && len(scopeOf(passed).targets) == 0
	}
	if text.HasAnyPrefix(failed.Verb, "git ", "gh ") {
		return true // a retry seldom has the same message or flags
	}
	p, f := scopeOf(passed), scopeOf(failed)
	switch {
	case failed.Role != conversation.Checks:
		return slices.Equal(p.targets, f.targets)
	case p.filter != "" && p.filter != f.filter, slices.ContainsFunc(f.strict, func(flag string) bool { return !slices.Contains(p.strict, flag) }):
		return false
	case len(p.targets) == 0 || len(f.targets) == 0:
		return len(p.targets) == 0
	}
	return !slices.ContainsFunc(f.targets, func(target string) bool {
		return !slices.ContainsFunc(p.targets, func(own string) bool { return strings.Contains(target, own) })
	})
}

// isNarrower reports whether passed is one of the failed programs, run on something else.
func isNarrower(passed conversation.Step, failed []conversation.Step) bool {
	return slices.ContainsFunc(failed, func(f conversation.Step) bool { return f.Verb == passed.Verb && !covers(passed, f) })
}

// A scope is how much a step does.
type scope struct {
	targets []string // as "/api/login/"; none means everything
	filter  string   // picks some of the tests
	strict  []string // flags that find more
}

func scopeOf(step conversation.Step) (s scope) {
	for i := 0; i < len(step.Args); i++ {
		flag, value, _ := strings.Cut(step.Args[i], "=")
		switch flag {
		case "-run", "-skip", "-list", "-k", "-m", "-t", "-g", "--grep", "--filter", "--testNamePattern", "--tests", "-Dtest", "--deselect", "--ignore":
			if value == "" && i+1 < len(step.Args) {
				i++
				value = step.Args[i]
			}
			s.filter += value
		case "-short", "--lib", "--doc", "--no-run", "--collect-only", "--co", "--list", "--listTests", "--dry-run", "-DskipTests":
			s.filter += flag
		case "-race", "-tags", "--features", "--all-features", "--all-targets", "--strict":
			s.strict = append(s.strict, flag)
		case "-o", "-timeout", "--timeout", "-count":
			if value == "" {
				i++
			}
		default:
			parts := strings.FieldsFunc(step.Args[i], func(r rune) bool { return r == '/' || r == '\\' || r == ':' })
			parts = slices.DeleteFunc(parts, func(part string) bool { return strings.Trim(part, ".0123456789") == "" })
			if !strings.HasPrefix(flag, "-") && len(parts) > 0 {
				s.targets = append(s.targets, "/"+strings.Join(parts, "/")+"/")
			}
		}
	}
	return s
}
