package handover

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"takeover/internal/text"
)

const createdLayout = "2006-01-02T15:04:05.000Z07:00"

// Format returns the entry as it is stored. Parsing that gives exactly one
// entry, whatever the body holds and whatever follows it.
func (e Entry) Format() string {
	return e.frontMatter() + "\n" + keepInside(e.Body, e.ID != "") + "\n"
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

// keepInside keeps a body inside its entry. It closes an open fence, and indents by
// one space any line that would begin another entry or a merge conflict.
func keepInside(body string, hasID bool) string {
	const nextEntry = "\n\n---\nread: true\n---\n"
	body = closeFence(tidy(body))
	for {
		found := split(body+nextEntry, hasID)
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
