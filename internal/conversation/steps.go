package conversation

// A Step is one program that a command line runs.
type Step struct {
	Verb string // the program and any subcommand, such as "go test"
	Args []string
	Role Role
}

// Steps returns the steps of a command line that do more than look or filter.
func Steps(line string) (steps []Step) {
	for _, part := range splitShell(line) {
		words := withoutWrappers(part.words)
		if len(words) == 0 {
			continue
		}
		verb, args := verbOf(words)
		if role := roleOf(verb, args); role == Checks || (role == Acts || part.writes) && part.joint != '|' {
			steps = append(steps, Step{verb, args, role})
		}
	}
	return steps
}
