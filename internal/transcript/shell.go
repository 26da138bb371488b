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
	Role    Role   `json:",omitempty"`
	Steps   []Step `json:",omitempty"`
	Folder  uint16 `json:",omitempty"`
	Masked  bool   `json:",omitempty"` // a pipe or a later command hides a check's exit status
	Asks    bool   `json:",omitempty"` // it ends in a search or comparison, where status 1 means no
	Commits bool   `json:",omitempty"`
}

// A Step is one program run by a command line. It holds short hashes in place
// of words, which could be secrets.
type Step struct {
	Verb   uint32   // the program and its subcommand
	Args   []uint16 `json:",omitempty"` // none means everything
	Folder uint16   `json:",omitempty"`
	Check  bool     `json:",omitempty"`
	Narrow bool     `json:",omitempty"` // a filter picks some of the tests
}

// covers reports whether the success of s shows that failed would pass now.
func (s Step) covers(failed Step) bool {
	switch {
	case s.Verb != failed.Verb || s.Folder != failed.Folder && s.Folder != 0 && failed.Folder != 0:
		return false
	case slices.Equal(s.Args, failed.Args):
		return true
	case !s.Check || s.Narrow:
		return false
	}
	missing := func(arg uint16) bool { return !slices.Contains(s.Args, arg) }
	targets := failed.Args
	if failed.Narrow {
		targets = targets[:len(targets)-1]
	}
	return len(s.Args) == 0 || len(targets) > 0 && !slices.ContainsFunc(targets, missing)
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
		sh.Masked = sh.Masked || sh.Role == Check && part.joint != '&'
		sh.Asks = asksQuestion(words)
		if words[0] == "cd" && len(words) > 1 {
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
		sh.Steps = append(sh.Steps, newStep(verb, args, role, folder))
	}
	return sh
}

func newStep(verb string, args []string, role Role, folder uint16) Step {
	step := Step{Verb: hash(verb), Folder: folder, Check: role == Check}
	if hasAnyPrefix(verb, "git ", "gh ") {
		return step // a retry seldom has the same message or flags
	}
	var filter string
	for i := 0; i < len(args); i++ {
		switch flag, attached, _ := strings.Cut(args[i], "="); {
		case step.Check && isFilter(flag):
			if filter = attached; filter == "" && i+1 < len(args) {
				i++
				filter = args[i]
			}
		case strings.HasPrefix(flag, "-"), step.Check && (flag == "." || flag == "./..." || number(flag) != 0):
		default:
			step.Args = append(step.Args, uint16(hash(strings.Trim(args[i], "./"))))
		}
	}
	if step.Narrow = filter != ""; step.Narrow {
		step.Args = append(step.Args, uint16(hash(filter)))
	}
	return step
}

// A simpleCommand is the words between two operators.
type simpleCommand struct {
	words  []string
	joint  byte // what precedes it: '&' for &&, '|' for a pipe, else ';'
	writes bool // to a file
}

// splitShell follows quotes and here-documents, and no other shell grammar.
func splitShell(line string) []simpleCommand {
	var (
		commands []simpleCommand
		current  = simpleCommand{joint: '&'}
		heredoc  string
	)
	flush := func(joint byte) {
		if len(current.words) > 0 {
			commands = append(commands, current)
			current = simpleCommand{joint: joint}
		}
	}
	for line != "" && len(commands) < 4*maxSteps {
		switch b := line[0]; {
		case hasAnyPrefix(line, "\\\n"):
			line = line[2:]
		case b == ' ' || b == '\t' || b == '\r' || b == '(' || b == ')':
			line = line[1:]
		case b == '#':
			line = line[len(line)-len(strings.TrimLeftFunc(line, func(r rune) bool { return r != '\n' })):]
		case b == '\n' && heredoc != "":
			line, heredoc = after(line, "\n"+heredoc), ""
			flush(';')
		case strings.HasPrefix(line, "&&"):
			line = line[2:]
			flush('&')
		case strings.HasPrefix(line, "||"):
			line = line[2:]
			flush(';')
		case b == '|':
			line = line[1:]
			flush('|')
		case b == ';' || b == '\n' || b == '&' && !strings.HasPrefix(line, "&>"):
			line = line[1:]
			flush(';')
		case b == '<' || b == '>' || b == '&' || hasAnyPrefix(line, "2>", "1>"):
			rest := strings.TrimLeft(line[1:], "<>&-")
			var target string
			operator := line[:len(line)-len(rest)]
			target, line = cutWord(strings.TrimLeft(rest, " "))
			if operator == "<<" || operator == "<<-" {
				heredoc = target
			}
			current.writes = current.writes || b == '>' && !strings.Contains(operator, "&") && !hasAnyPrefix(target, "/dev/", "/tmp/")
		default:
			var word string
			if word, line = cutWord(line); len(current.words) < maxStepWords {
				current.words = append(current.words, word)
			}
		}
	}
	flush(';')
	return commands
}

// cutWord takes one word, with any quotes and substitutions inside it, off the front of line.
func cutWord(line string) (word, rest string) {
	var quote byte
	depth, i := 0, 0
	for ; i < len(line); i++ {
		switch b := line[i]; {
		case b == '\\' && quote != '\'':
			i++
		case quote == '"' && strings.HasPrefix(line[i:], "$(cat <<"):
			// The usual way to give a commit message, in which quotes need not pair up.
			marker := identifier(strings.TrimLeft(line[i+len("$(cat <<"):], `-'" `))
			i += max(0, strings.Index(line[i:], "\n"+marker))
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '\'' || b == '"':
			quote = b
		case b == '(':
			depth++
		case b == ')' && depth > 0:
			depth--
		case depth == 0 && strings.IndexByte(" \t\r\n;&|<>)", b) >= 0:
			return strings.Trim(line[:i], `'"`), line[i:]
		}
	}
	return strings.Trim(line, `'"`), ""
}
