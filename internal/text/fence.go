package text

import "strings"

// Fence follows Markdown's fenced code blocks through the lines of a text.
// The zero value is outside any.
type Fence struct{ open string }

// Open returns the backticks or tildes that would close the current block, or "" outside one.
func (f *Fence) Open() string { return f.open }

// Read takes the next line, and reports whether it belongs to a code block, fences included.
// Any indent is accepted, because blocks sit inside list items.
func (f *Fence) Read(line string) (code bool) {
	if f.open != "" {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, f.open) && strings.Trim(line, f.open[:1]) == "" {
			f.open = ""
		}
		return true
	}
	f.open, _ = CutFence(strings.TrimLeft(line, "\ufeff \t-+*.)0123456789")) // a block may begin on an item's first line
	return f.open != ""
}

// CutFence splits a line that begins with a fence into its marks and the rest. Other lines have no marks.
func CutFence(line string) (marks, label string) {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	label = strings.TrimLeft(line, line[:1])
	if strings.Contains(label, line[:1]) { // ```a span``` or ~~~struck out~~~
		return "", ""
	}
	return line[:len(line)-len(label)], label
}
