package claude

import (
	"strings"
	"unicode"

	"takeover/internal/text"
)

// Claude Code folds a paste of over 800 characters or two line breaks into a
// quotation, which the model does not take for the person's own words.
const maxPieceBytes = 700

// Inert returns message in a form on which the prompt box does not act. The
// caller makes sure that it does not begin with "!" or "/".
func Inert(message string) string {
	var out strings.Builder
	previous := ' '
	for _, r := range text.Printable(strings.ReplaceAll(message, "\r\n", "\n")) {
		// @name attaches a file, except inside a word, as in an e-mail address.
		// Invisible characters cannot stop that: the client removes them.
		if r == '@' && (previous > unicode.MaxASCII || !unicode.IsLetter(previous) && !unicode.IsDigit(previous)) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		previous = r
	}
	return out.String()
}

// Pastes returns the bracketed pastes that put line into the prompt box.
func Pastes(line string) []byte {
	// Without the space, Enter would pick a completion, or follow a backslash as a new line.
	line += " "
	var out []byte
	start := 0
	paste := func(end int) {
		out = append(append(append(out, "\x1b[200~"...), line[start:end]...), "\x1b[201~"...)
		start = end
	}
	for i, r := range line {
		// A pasted path of an image attaches the image, so no piece holds an extension.
		if i > 0 && (line[i-1] == '\n' || line[i-1] == '.' && unicode.IsLetter(r) || i-start >= maxPieceBytes) {
			paste(i)
		}
	}
	paste(len(line))
	return out
}
