package handover

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"takeover/internal/text"
)

// flag is the value of one "read" key, and the bytes that marking replaces.
type flag struct {
	word string
	extent
	lead string // what must precede a new word there
}

// flagOf finds the least that must change in s to give a pair another value.
func flagOf(s string, p pair) flag {
	const padding = " \t\n\u00a0\u3000“”‘’" // word processors add these
	word := strings.Trim(target(p.value).Value, padding)
	start := min(p.valueStart, p.end)
	if at := strings.Index(s[start:p.end], word); p.value.Kind == yaml.ScalarNode && word != "" && at >= 0 {
		return flag{word: word, extent: extent{start + at, start + at + len(word)}}
	}
	line, _ := lineAt(s[:p.end], p.start)
	key, rest, hasColon := strings.Cut(line, ":")
	if rest, _, _ = strings.Cut(rest, " #"); hasColon && strings.TrimSpace(rest) == "" && p.value.ShortTag() == "!!null" && p.value.Anchor == "" {
		at := p.start + len(key+":")
		return flag{extent: extent{at, at}, lead: " "}
	}
	// A list, an alias or a value of several lines goes whole.
	whole := strings.TrimRight(s[p.start:p.end], " \t\r\n")
	if target(p.value).Kind != yaml.ScalarNode {
		_, value, _ := strings.Cut(whole, ":")
		word = text.OneLine(value)
	}
	indent := len(whole) - len(strings.TrimLeft(whole, " "))
	return flag{word: word, extent: extent{p.start + indent, p.start + len(whole)}, lead: "read: "}
}

// decideRead sets Read if there is a flag and every flag says yes.
func (f *frontMatter) decideRead() {
	f.Read = len(f.flags) > 0
	for _, flag := range f.flags {
		switch strings.ToLower(flag.word) {
		case "true", "yes", "y", "on", "1":
		case "false", "no", "n", "off", "0", "", "null", "~":
			f.Read = false
		default:
			f.Read, f.Undecided = false, true
			f.fault, f.faultAt = fmt.Sprintf("read is %q; write true or false", text.Clip(flag.word, titleLength)), flag.start
		}
	}
}
