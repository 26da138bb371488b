package conversation

import (
	"strings"

	"takeover/internal/conversation/logtext"
	"takeover/internal/text"
)

// A simpleCommand is the words between two operators.
type simpleCommand struct {
	words  []string
	joint  byte   // what precedes it: '&' for &&, '|' for a pipe, else ';'
	writes bool   // to a file
	input  string // its here-document
}

// splitShell follows quotes and here-documents, and no other shell grammar.
func splitShell(line string) []simpleCommand {
	var (
		commands []simpleCommand
		current  = simpleCommand{joint: '&'}
		heredoc  string // the marker that will end one
		reader   int    // which command takes it
	)
	flush := func(joint byte) {
		if len(current.words) > 0 {
			commands = append(commands, current)
			current = simpleCommand{joint: joint}
		}
	}
	for line != "" && len(commands) < maxSteps {
		switch b := line[0]; {
		case text.HasAnyPrefix(line, "\\\n"):
			line = line[2:]
		case b == ' ' || b == '\t' || b == '\r' || b == '(' || b == ')':
			line = line[1:]
		case b == '#':
			line = line[len(line)-len(strings.TrimLeftFunc(line, func(r rune) bool { return r != '\n' })):]
		case b == '\n' && heredoc != "":
			flush(';')
			var input string
			input, line = cutHeredoc(line[1:], heredoc)
			if heredoc = ""; reader < len(commands) {
				commands[reader].input = input
			}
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
		case b == '<' || b == '>' || b == '&' || text.HasAnyPrefix(line, "2>", "1>"):
			rest := strings.TrimLeft(line[1:], "<>&-")
			var target string
			operator := line[:len(line)-len(rest)]
			target, line = cutWord(strings.TrimLeft(rest, " "))
			if operator == "<<" || operator == "<<-" {
				heredoc, reader = target, len(commands)
			}
			current.writes = current.writes || b == '>' && !strings.Contains(operator, "&") && !text.HasAnyPrefix(target, "/dev/", "/tmp/")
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
			marker := logtext.Identifier(strings.TrimLeft(line[i+len("$(cat <<"):], `-'" `))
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
			return unquote(line[:i]), line[i:]
		}
	}
	return unquote(line), ""
}

func unquote(word string) string {
	if n := len(word); n >= 2 && word[0] == word[n-1] && (word[0] == '"' || word[0] == '\'') {
		return word[1 : n-1]
	}
	return word
}

// cutHeredoc splits s at the line that holds only marker.
func cutHeredoc(s, marker string) (body, rest string) {
	at := 0
	for line := range strings.Lines(s) {
		if strings.TrimSpace(line) == marker {
			return s[:at], s[at+len(line):]
		}
		at += len(line)
	}
	return s, ""
}
