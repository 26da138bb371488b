package handover

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/adrg/frontmatter"
	"gopkg.in/yaml.v3"

	"takeover/internal/text"
)

const createdLayout = "2006-01-02T15:04:05.000Z07:00"

// headerError is a fault in front matter, with its line counted from the opening rule.
type headerError struct {
	line    int
	message string
}

func (e *headerError) Error() string { return e.message }

// decodeKeys fills e from the YAML between an entry's rules, as far as it can.
func (e *Entry) decodeKeys(keys string) *headerError {
	var document yaml.Node
	source := strings.NewReader("---\n" + strings.TrimRight(keys, "\r\n") + "\n---\n")
	if _, err := frontmatter.MustParse(source, &document, frontmatter.NewFormat("---", "---", yaml.Unmarshal)); err != nil {
		// The sound lines still count, or a typo would lose the branch.
		if strings.Count(keys, "\n") > 1 {
			for line := range strings.Lines(keys) {
				_ = e.decodeKeys(line)
			}
			e.Extra = ""
		}
		return yamlError(err)
	}
	if len(document.Content) == 0 || document.Content[0].ShortTag() != "!!map" {
		return &headerError{1, `the front matter is not a list of "key: value" lines`}
	}
	var problem *headerError
	pairs := document.Content[0].Content
	unknown := *document.Content[0]
	unknown.Content = nil
	for i := 0; i+1 < len(pairs); i += 2 {
		key, value := pairs[i], pairs[i+1]
		switch err := e.set(normalKey(key.Value), value); {
		case errors.Is(err, errUnknownKey):
			unknown.Content = append(unknown.Content, key, value)
		case err != nil:
			problem = &headerError{key.Line, err.Error()}
		}
	}
	if len(unknown.Content) > 0 {
		if extra, err := yaml.Marshal(&unknown); err == nil {
			e.Extra = string(extra)
		}
	}
	return problem
}

var errUnknownKey = errors.New("unknown key")

func (e *Entry) set(key string, value *yaml.Node) (err error) {
	switch key {
	case "created":
		if value.Value != "" {
			e.Created, err = parseDate(value.Value)
		}
	case "session_id":
		e.SessionID = value.Value
	case "branch":
		e.Branch = value.Value
	case "commit":
		e.Commit = value.Value
	case "takeover_outcome":
		if outcome := Outcome(value.Value); outcome.IsOpen() || outcome == Edited || outcome == Talked {
			e.Outcome = outcome
		}
	case "takeover_root":
		e.Root = value.Value
	case "takeover_folder":
		e.Folder = value.Value
	case "takeover_agent":
		e.Agent = value.Value
	case "takeover_files":
		e.Files = []string{}
		for _, file := range value.Content {
			e.Files = append(e.Files, file.Value)
		}
	case "read", keyID: // the header's shape already gave these
	default:
		return errUnknownKey
	}
	return err
}

// yamlError moves the line number out of the message, as it is relative to the entry.
func yamlError(err error) *headerError {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if _, scanErr := fmt.Sscanf(message, "line %d:", &line); scanErr == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	return &headerError{line, "the front matter is not valid YAML: " + message}
}

// Format returns the entry as it is stored. Parsing that gives exactly one
// entry, whatever the body holds and whatever follows it.
func (e Entry) Format() string {
	return e.frontMatter() + "\n" + contain(e.Body) + "\n"
}

func (e Entry) frontMatter() string {
	var out strings.Builder
	add := func(key, value string) {
		if value != "" {
			out.WriteString(key + ": " + value + "\n")
		}
	}
	out.WriteString("---\n")
	if !e.Created.IsZero() {
		add("created", e.Created.UTC().Format(createdLayout))
	}
	add("read", strconv.FormatBool(e.Read))
	add("session_id", scalar(e.SessionID))
	add("branch", scalar(e.Branch))
	add("commit", scalar(e.Commit))
	add(keyID, scalar(e.ID))
	add("takeover_outcome", string(e.Outcome))
	add("takeover_root", scalar(e.Root))
	add("takeover_folder", scalar(e.Folder))
	add("takeover_agent", scalar(e.Agent))
	if e.Files != nil {
		files := make([]string, len(e.Files))
		for i, file := range e.Files {
			files[i] = strconv.Quote(file)
		}
		add("takeover_files", "["+strings.Join(files, ", ")+"]")
	}
	// Redaction can leave other keys as invalid YAML. A comment keeps their words.
	if extra := e.Extra; extra != "" && yaml.Unmarshal([]byte(extra), &yaml.Node{}) != nil {
		e.Extra = "# " + text.OneLine(extra) + "\n"
	}
	return out.String() + e.Extra + "---\n"
}

// scalar spells a string on one line, with quotes only where YAML needs them.
func scalar(value string) string {
	if value == "" {
		return ""
	}
	spelt, err := yaml.Marshal(value)
	if line := strings.TrimSuffix(string(spelt), "\n"); err == nil && !strings.Contains(line, "\n") {
		return line
	}
	return strconv.Quote(value)
}

// contain keeps a body inside its entry. It closes an open fence, and indents by
// one space any line that would begin another entry or a merge conflict.
func contain(body string) string {
	const nextEntry = "\n\n---\nread: true\n---\n"
	body = closeFence(tidy(body))
	for {
		found := split(body + nextEntry)
		strays := slices.Concat(found.conflicts, found.doubtful)
		for _, h := range found.headers {
			strays = append(strays, h.start)
		}
		strays = slices.DeleteFunc(strays, func(offset int) bool { return offset >= len(body) })
		if len(strays) == 0 {
			return body
		}
		edits := make([]edit, len(strays))
		for i, offset := range strays {
			edits[i] = edit{extent{offset, offset}, " "}
		}
		body = closeFence(strings.Join(splice(body, edits), ""))
	}
}
