package repo

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"takeover/internal/safefile"
)

// ruling is what the last matching pattern of a list says of a file at the root.
type ruling int

const (
	unmentioned ruling = iota
	matched
	matchedByName
	negated
	negatedByName
)

// needsRule reports whether an ignore file lets the file through without having asked for it.
func (r ruling) needsRule() bool { return r == unmentioned || r == negated }

// judge applies patterns in order. simplify turns one into a glob on the names at the root.
func judge(patterns []string, name string, simplify func(string) string) ruling {
	result := unmentioned
	for _, pattern := range patterns {
		pattern, isNegation := strings.CutPrefix(strings.TrimRight(pattern, " \r"), "!")
		switch pattern = simplify(pattern); {
		case pattern == name && isNegation:
			result = negatedByName
		case pattern == name:
			result = matchedByName
		case !globMatches(pattern, name):
		case isNegation:
			result = negated
		default:
			result = matched
		}
	}
	return result
}

func globMatches(pattern, name string) bool {
	ok, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return ok
}

// gitPattern follows gitignore(5), where a final slash means a folder and "./" matches nothing.
func gitPattern(pattern string) string {
	return strings.TrimPrefix(strings.TrimPrefix(pattern, "/"), "**/")
}

// pathPattern is for tools that tidy a pattern as a path first.
func pathPattern(pattern string) string {
	if pattern = strings.TrimSpace(pattern); pattern == "" || pattern[0] == '#' {
		return ""
	}
	return gitPattern(path.Clean(pattern))
}

// treePattern is pathPattern where naming the root means all that is in it.
func treePattern(pattern string) string {
	if pattern != "" && path.Clean("/"+pattern) == "/" {
		return "*"
	}
	return pathPattern(pattern)
}

// appendLine adds a line in the file's own line ending, and leaves every other byte.
func appendLine(file, line string) error {
	data, err := safefile.ReadLimited(file, maxProjectFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return fmt.Errorf("%s is not UTF-8, so its rules have no effect; save it as UTF-8", file)
	}
	ending := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		ending = "\r\n"
	}
	if len(data) > 0 && data[len(data)-1] != '\n' {
		line = ending + line
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = out.WriteString(line + ending)
	return errors.Join(err, out.Close())
}
