// Package tomledit adds, changes and removes one table of a TOML file that belongs
// to someone else. It works on lines, so every other byte stays, and has a parser
// confirm that nothing else has changed its meaning.
package tomledit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// MaxBytes is far above any file of settings.
const MaxBytes = 1 << 20

// Decode reads a file into v. An error gives the line.
func Decode(file string, v any) error {
	if len(file) > MaxBytes {
		return fmt.Errorf("the file is over the limit of %d MiB", MaxBytes>>20)
	}
	_, err := toml.Decode(file, v)
	if parse, ok := errors.AsType[toml.ParseError](err); ok {
		return fmt.Errorf("line %d, column %d: %s", parse.Position.Line, parse.Position.Col, parse.Message)
	}
	return err
}

// Line spells key = value. It panics on a value that has no TOML form, which is a fault in the caller.
func Line(key string, value any) string {
	spelled, err := toml.Marshal(struct{ V any }{value})
	if err != nil {
		panic(err)
	}
	return key + strings.TrimSpace(string(spelled))[len("V"):]
}

// Table is the path of a table, in keys that need no quotes.
type Table []string

// Append adds the table, which holds lines, to the end of a file.
func (t Table) Append(file string, lines ...string) (string, error) {
	newline := newlineOf(file)
	edited := file
	if file != "" {
		edited += newline // a blank line, or the end of an unfinished one
	}
	edited += strings.Join(append([]string{t.String()}, lines...), newline) + newline
	// The parser lets a header add to an inline table, which TOML forbids.
	top := splitLines(file)
	for _, line := range top[:append(headers(top), len(top))[0]] {
		if key, _, isPair := strings.Cut(line, "="); isPair && bare(key) == t[0] {
			return "", t.cannotEdit()
		}
	}
	return edited, t.confirm(file, edited)
}

// Set gives a key of the table a new value.
func (t Table) Set(file, key string, value any) (string, error) {
	lines := splitLines(file)
	for _, section := range t.sections(lines) {
		for at := section.start + 1; at < section.end && section.own; at++ {
			if name, _, isPair := strings.Cut(lines[at], "="); isPair && bare(name) == key {
				lines[at] = Line(key, value) + lines[at][len(strings.TrimRight(lines[at], "\r\n")):]
				edited := strings.Join(lines, "")
				return edited, t.confirm(file, edited)
			}
		}
	}
	return "", t.cannotEdit()
}

// Remove undoes Append, and takes the tables beneath this one too.
func (t Table) Remove(file string) (string, error) {
	lines := splitLines(file)
	sections := t.sections(lines)
	if len(sections) == 0 {
		return "", t.cannotEdit()
	}
	for _, section := range slices.Backward(sections) {
		if before := section.start - 1; before >= 0 && strings.Trim(lines[before], "\r\n") == "" {
			section.start = before
		} else if before >= 0 && strings.Join(lines[section.end:], "") == "" {
			lines[before] = strings.TrimSuffix(lines[before], newlineOf(file))
		}
		lines = slices.Delete(lines, section.start, section.end)
	}
	edited := strings.Join(lines, "")
	return edited, t.confirm(file, edited)
}

func (t Table) String() string { return "[" + strings.Join(t, ".") + "]" }

func (t Table) cannotEdit() error {
	return fmt.Errorf("%s is laid out in a way that cannot be edited safely; give each table under %s a header of its own", t, t[0])
}

// section is a header and the lines under it, without the comments that lead to the next.
type section struct {
	start, end int
	own        bool // not a table beneath
}

func (t Table) sections(lines []string) (found []section) {
	starts, name := headers(lines), strings.Join(t, ".")
	for n, start := range starts {
		header, _, _ := strings.Cut(bare(lines[start]), "]")
		if header = strings.TrimLeft(header, "["); header != name && !strings.HasPrefix(header, name+".") {
			continue
		}
		end := append(starts, len(lines))[n+1]
		for last := bare(lines[end-1]); last == "" || last[0] == '#'; last = bare(lines[end-1]) {
			end--
		}
		found = append(found, section{start, end, header == name})
	}
	return found
}

// headers lists the lines that look like one. confirm catches those that stand inside a value.
func headers(lines []string) (found []int) {
	for at, line := range lines {
		if strings.HasPrefix(strings.TrimLeft(line, "\ufeff \t"), "[") {
			found = append(found, at)
		}
	}
	return found
}

// confirm checks that two files differ only in this table.
func (t Table) confirm(before, after string) error {
	var was, is map[string]any
	if err := Decode(before, &was); err != nil {
		return err
	}
	// Printed, since a NaN equals nothing.
	if Decode(after, &is) != nil || fmt.Sprintf("%q", t.without(was)) != fmt.Sprintf("%q", t.without(is)) {
		return t.cannotEdit()
	}
	return nil
}

// without drops the table from data, with each table above it that is then empty.
func (t Table) without(data map[string]any) map[string]any {
	if child, isTable := data[t[0]].(map[string]any); len(t) == 1 || isTable && t[1:].without(child) == nil {
		delete(data, t[0])
	}
	if len(data) == 0 {
		return nil
	}
	return data
}

func splitLines(file string) []string { return strings.SplitAfter(file, "\n") }

func newlineOf(file string) string {
	if strings.Contains(file, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// bare drops white space and quotes, which do not change a key.
func bare(s string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("\ufeff \t\r\n\"'", r) {
			return -1
		}
		return r
	}, s)
}
