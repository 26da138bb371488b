package handover

import (
	"slices"
	"strings"
	"unicode"

	"github.com/adrg/frontmatter"
	"gopkg.in/yaml.v3"

	"takeover/internal/text"
)

const (
	titleLength     = 80
	titleSeparators = " -–—:："
)

// Title returns a few words that tell a body from others: its own title, else
// its first line of content. Redact the body first, since the words are cut.
func Title(body string) string {
	inSections := false // below the handover's own heading, any other names a section
	for line := range strings.Lines(withoutFrontMatter(body)) {
		line = strings.TrimSpace(line)
		if rest, ok := cutHeading(line); ok {
			inSections = true
			if line = strings.TrimLeft(rest, titleSeparators); strings.HasPrefix(line, "session_") {
				continue // the original format repeats the session ID here
			}
		} else if level := headingLevel(line); level > 2 || level == 2 && (inSections || slices.Contains(Sections[:], sectionNamed(line[level:]))) {
			continue
		}
		line = strings.TrimPrefix(strings.ReplaceAll(strings.TrimLeft(line, "#>-* \t"), "**", ""), "Goal: ")
		if line != "" && fenceIn(line).length == 0 {
			return text.Clip(text.OneLine(text.Printable(line)), titleLength)
		}
	}
	return "Untitled"
}

// cutHeading reports whether line is the heading of a handover, and what follows those words.
func cutHeading(line string) (rest string, ok bool) {
	words := Heading[len("# "):]
	level := headingLevel(line)
	if level != 1 && level != 2 {
		return "", false
	}
	line = strings.TrimLeftFunc(strings.ReplaceAll(line[level:], "\u00a0", " "), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(line) < len(words) || !strings.EqualFold(line[:len(words)], words) {
		return "", false
	}
	return strings.TrimSpace(line[len(words):]), true
}

// withoutFrontMatter drops another program's front matter, but for its title if the text has none.
func withoutFrontMatter(body string) string {
	if !strings.HasPrefix(body, "---") && !strings.HasPrefix(body, "+++") {
		return body
	}
	var keys struct{ Title string }
	isKeys := true
	rest, err := frontmatter.MustParse(strings.NewReader(body), &keys,
		frontmatter.NewFormat("+++", "+++", func([]byte, any) error { return nil }),
		frontmatter.NewFormat("---", "---", func(data []byte, v any) error {
			_ = yaml.Unmarshal(data, v) // broken YAML is no title either
			first, _ := lineAt(strings.TrimSpace(string(data)), 0)
			_, isKeys = keyOf(first)
			return nil
		}))
	if err != nil || !isKeys && keys.Title == "" {
		return body
	}
	if body = tidy(string(rest)); headingLevel(body) == 1 {
		return body
	}
	return keys.Title + "\n" + body
}
