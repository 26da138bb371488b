package install

import "strings"

// PowerShell takes the typographic apostrophe for a quote too.
var powerShellQuotes = []string{"'", "’"}

// ShellLine spells a command for a POSIX shell. Its arguments must need no quotes.
func ShellLine(program string, args ...string) string {
	return ShellQuote(program) + " " + strings.Join(args, " ")
}

// PowerShellLine is ShellLine for PowerShell, where a quoted path is only a string unless & comes first.
func PowerShellLine(program string, args ...string) string {
	if ShellQuote(program) == program {
		return ShellLine(program, args...)
	}
	for _, quote := range powerShellQuotes {
		program = strings.ReplaceAll(program, quote, quote+quote)
	}
	return "& '" + program + "' " + strings.Join(args, " ")
}

// commandWords undoes ShellLine and PowerShellLine.
func commandWords(line string) []string {
	quoted, isPowerShell := strings.CutPrefix(line, "& '")
	end := strings.LastIndex(quoted, "' ")
	if !isPowerShell || end < 0 {
		return shellWords(line)
	}
	program := quoted[:end]
	for _, quote := range powerShellQuotes {
		program = strings.ReplaceAll(program, quote+quote, quote)
	}
	return append([]string{program}, shellWords(quoted[end+1:])...)
}

// ShellQuote spells word so that a POSIX shell reads it as one word.
func ShellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:+"
	if strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// shellWords splits a simple command. It returns nil for a pipeline, a list or an open quote.
func shellWords(command string) []string {
	var words []string
	var word strings.Builder
	var quote rune
	escaped := false
	for _, r := range command + " " {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '\'' || r == '"':
			quote = r
		case r == '\\':
			escaped = true
		case strings.ContainsRune(";&|<>`(\n", r):
			return nil
		case r != ' ' && r != '\t':
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	if word.Len() > 0 {
		return nil
	}
	return words
}
