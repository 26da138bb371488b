package repo

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"takeover/internal/safefile"
)

const npmManifest = "package.json"

func (r Repo) npmRemedies(name string) []remedy {
	var manifest struct {
		Name, Version string
		Private       bool
		Files         []string
		Engines       struct{ VSCode string }
	}
	// A field of another type is left empty, and the rest is still read.
	_ = json.Unmarshal([]byte(r.projectFile(npmManifest)), &manifest)
	isExtension := manifest.Engines.VSCode != "" // which vsce packs even if it is private
	switch {
	case manifest.Name == "" || manifest.Version == "" || manifest.Private && !isExtension:
		return nil
	case manifest.Files != nil: // it outranks the root's ignore files
		return r.npmFilesRemedies(manifest.Files, name)
	case isExtension:
		if r.ruling(".vscodeignore", name).needsRule() {
			return []remedy{{file: ".vscodeignore", line: name}}
		}
		return nil
	case exists(r.Root, ".npmignore"):
		return r.ignoreIn(".npmignore", name)
	}
	// Never a new .npmignore: npm would stop reading .gitignore, now or once there is one.
	return r.ignoreIn(".gitignore", name)
}

func (r Repo) npmFilesRemedies(files []string, name string) []remedy {
	var patterns []string
	for _, pattern := range files {
		if pattern == "!"+name { // npm obeys it wherever it stands
			return nil
		}
		patterns = append(patterns, expandBraces(pattern)...)
	}
	if judge(patterns, name, treePattern) != matched {
		return nil
	}
	data, _ := safefile.ReadLimited(filepath.Join(r.Root, npmManifest), maxProjectFile)
	body := bytes.TrimPrefix(data, []byte("\ufeff"))
	document, err := hujson.Parse(body)
	if err != nil {
		return []remedy{{advice: err}}
	}
	found := document.Find("/files")
	if found == nil {
		return nil
	}
	list, ok := found.Value.(*hujson.Array)
	if !ok || len(list.Elements) == 0 {
		return nil
	}
	last := list.Elements[len(list.Elements)-1]
	end := len(data) - len(body) + last.EndOffset
	addition := "," + string(last.BeforeExtra) + strconv.Quote("!"+name)
	return []remedy{{file: npmManifest, content: slices.Concat(data[:end], []byte(addition), data[end:])}}
}

// expandBraces expands the first group, as in "*.{js,md}".
func expandBraces(pattern string) []string {
	before, rest, _ := strings.Cut(pattern, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed {
		return []string{pattern}
	}
	var patterns []string
	for choice := range strings.SplitSeq(choices, ",") {
		patterns = append(patterns, before+choice+after)
	}
	return patterns
}
