package transcript

import "strings"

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
