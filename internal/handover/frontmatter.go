package handover

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/adrg/frontmatter"
	"gopkg.in/yaml.v3"
)

// frontMatter is what a header says.
type frontMatter struct {
	Entry
	flags   []flag
	fault   string
	faultAt int
}

// pair is a key with its value, and where in the text both lie.
type pair struct {
	key, value *yaml.Node
	extent         // from the key to the next one
	valueStart int // at or before the value's first character
}

// decodeHeader reads the YAML that lies at keys in s, as far as it can.
func decodeHeader(s string, keys extent) *frontMatter {
	f := &frontMatter{}
	pairs, err := decodePairs(s[keys.start:keys.end], keys.start)
	if err != nil {
		pairs = soundPairs(s, keys) // or a typo would lose the branch
	}
	unknown := yaml.Node{Kind: yaml.MappingNode}
	for _, p := range pairs {
		if key := normalKey(p.key.Value); key == "read" {
			f.flags = append(f.flags, flagOf(s, p))
		} else if err := f.set(key, target(p.value)); errors.Is(err, errUnknownKey) {
			unknown.Content = append(unknown.Content, p.key, p.value)
		} else if err != nil {
			f.fault, f.faultAt = err.Error(), p.start
		}
	}
	if err != nil {
		// The library's lines count from 1, at the first key.
		message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
		if _, scanErr := fmt.Sscanf(message, "line %d:", &line); scanErr == nil {
			_, message, _ = strings.Cut(message, ": ")
		}
		starts := lineStarts(s[keys.start:keys.end])
		f.fault, f.faultAt = "the front matter is not valid YAML: "+message, keys.start+starts[min(max(line, 1), len(starts))-1]
	} else if len(unknown.Content) > 0 {
		extra, _ := yaml.Marshal(&unknown) // it was parsed, so it can be written
		f.Extra = string(extra)
	}
	f.decideRead()
	return f
}

// decodePairs parses source, which lies at offset in the text.
func decodePairs(source string, offset int) ([]pair, error) {
	// The library would take a plain rule for the end even where it is indented, inside a value.
	const end = "--- # end of the keys"
	var document yaml.Node
	framed := strings.NewReader("---\n" + strings.TrimSuffix(source, "\n") + "\n" + end + "\n")
	if _, err := frontmatter.MustParse(framed, &document, frontmatter.NewFormat("---", end, unmarshalWhole)); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode || document.Content[0].Style == yaml.FlowStyle {
		return nil, errors.New(`expected lines of "key: value"`)
	}
	starts := lineStarts(source)
	lineOf := func(node *yaml.Node) int { return offset + starts[min(node.Line, len(starts))-1] }
	var pairs []pair
	for nodes := range slices.Chunk(document.Content[0].Content, 2) {
		p := pair{key: nodes[0], value: nodes[1], extent: extent{lineOf(nodes[0]), offset + len(source)}}
		p.valueStart = min(lineOf(p.value)+p.value.Column-1, p.end)
		if len(pairs) > 0 {
			pairs[len(pairs)-1].end = p.start
		}
		pairs = append(pairs, p)
	}
	return pairs, nil
}

// unmarshalWhole is yaml.Unmarshal, but that would ignore the keys after a stray indent.
func unmarshalWhole(data []byte, v any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(v); err != nil {
		return err
	}
	if err := decoder.Decode(&yaml.Node{}); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("it holds a second document"))
	}
	return nil
}

// lineStarts returns the offset of each line, as YAML counts them.
func lineStarts(source string) []int {
	starts := []int{0}
	for i, r := range source {
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(source[i:], "\r\n") {
			starts = append(starts, i+len(string(r)))
		}
	}
	return starts
}

// soundPairs decodes each key of a broken header by itself.
func soundPairs(s string, keys extent) (pairs []pair) {
	s = s[:keys.end]
	for start, end := keys.start, 0; start < keys.end; start = end {
		var line string
		line, end = lineAt(s, start)
		key, ok := keyOf(line)
		if !ok {
			continue
		}
		for strings.HasSuffix(strings.TrimSpace(line), ":") && end < len(s) && s[end] == ' ' {
			_, end = lineAt(s, end) // its value is below it
		}
		// The commonest typo is a missing space after the colon.
		colon := start + strings.IndexByte(line, ':')
		found, err := decodePairs("k: "+s[colon+1:end], colon+1-len("k: "))
		if err != nil && key != "read" {
			continue
		}
		p := pair{value: &yaml.Node{}}
		if err == nil {
			p = found[0]
		}
		p.key, p.extent = &yaml.Node{Value: key}, extent{start, end}
		p.valueStart = max(p.valueStart, colon+1)
		pairs = append(pairs, p)
	}
	return pairs
}

// target returns the node that an alias stands for.
func target(value *yaml.Node) *yaml.Node {
	if value.Alias != nil {
		return value.Alias
	}
	return value
}

var errUnknownKey = errors.New("unknown key")

func (e *Entry) set(key string, value *yaml.Node) (err error) {
	switch key {
	case "created":
		if value.Value != "" {
			e.Created, err = ParseDate(value.Value)
		}
	case "session_id":
		e.SessionID = value.Value
	case "branch":
		e.Branch = value.Value
	case "commit":
		e.Commit = value.Value
	case keyID:
		if isID(value.Value) {
			e.ID = value.Value
		}
	case "takeover_outcome":
		if outcome := Outcome(value.Value); outcome.IsOpen() || outcome == Edited || outcome == Talked {
			e.Outcome = outcome
		}
	case "takeover_root":
		e.Root = value.Value
	case "takeover_folder":
		if folder := path.Clean(value.Value); folder != "." && fs.ValidPath(folder) {
			e.Folder = folder
		}
	case "takeover_agent":
		e.Agent = value.Value
	case "takeover_files":
		e.Files = []string{}
		for _, file := range value.Content {
			e.Files = append(e.Files, file.Value)
		}
	default:
		return errUnknownKey
	}
	return err
}

// isID keeps a stored ID safe as a file name and in a command line.
func isID(s string) bool {
	return (len(s) == 2*idBytes || len(s) == 2*idBytes+versionDigits) && strings.Trim(s, "0123456789abcdef") == ""
}
