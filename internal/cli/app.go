package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"takeover/internal/text"
)

// app is the world that commands run in.
type app struct {
	stdin, stdout, stderr *os.File
	now                   func() time.Time
}

// printf writes data to stdout. Text from outside must be made printable first.
func (a *app) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(a.stdout, format, args...)
}

// say prints a paragraph for the person.
func (a *app) say(format string, args ...any) {
	a.printf("%s\n", a.hang(fmt.Sprintf(format, args...), ""))
}

// hang fits s to the terminal, when its first line begins after indent.
func (a *app) hang(s, indent string) string {
	return strings.ReplaceAll(wrapAtSpaces(s, a.width()-len(indent)), "\n", "\n"+indent)
}

// note writes a message for the person to stderr.
func (a *app) note(format string, args ...any) {
	_, _ = io.WriteString(a.stderr, "takeover: "+text.Printable(fmt.Sprintf(format, args...))+"\n")
}

func (a *app) noteAll(problems []string) {
	for _, problem := range problems {
		a.note("%s", problem)
	}
}

func addJSON(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

func (a *app) printJSON(v any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// paint colours s if stdout is a terminal that wants colour.
func paint(s string, attributes ...color.Attribute) string {
	return color.New(attributes...).Sprint(s)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// width is the number of columns of stdout, or 0 for a pipe, where nothing is wrapped.
func (a *app) width() int {
	columns, _, err := term.GetSize(int(a.stdout.Fd()))
	if err != nil {
		return 0
	}
	return columns
}
