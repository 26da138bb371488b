package handover

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// maxRootNames bounds the cost of a start in a folder of very many files.
const maxRootNames = 2000

// OtherFiles returns the names of the files in root that are plainly handovers
// under a name that is not ours, such as HANDOFF.md or session-handover-0412.md.
func OtherFiles(root string) []string {
	dir, err := os.Open(root)
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	files, _ := dir.ReadDir(maxRootNames)
	var names []string
	for _, file := range files {
		if !isHandoverName(file.Name()) {
			continue
		}
		info, err := os.Stat(filepath.Join(root, file.Name()))
		if ours, _ := os.Stat(PathIn(root)); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !os.SameFile(info, ours) {
			names = append(names, file.Name())
		}
	}
	slices.Sort(names)
	return names
}

// isHandoverName leaves out names such as handover-format.md, which are about handovers.
func isHandoverName(name string) bool {
	name = strings.ToLower(name)
	extension := filepath.Ext(name)
	if !slices.Contains([]string{".md", ".markdown", ".txt"}, extension) {
		return false
	}
	rest := strings.Join(strings.FieldsFunc(strings.TrimSuffix(name, extension), func(r rune) bool { return !unicode.IsLetter(r) }), "")
	for _, word := range []string{"handover", "handoff", "nextsession", "引き継ぎ", "引継ぎ", "交接"} {
		if before, after, found := strings.Cut(rest, word); found {
			return after != "s" && !slices.ContainsFunc([]string{"format", "template", "protocol", "guide", "spec", "design", "example", "sample", "skill", "command"},
				func(about string) bool { return strings.Contains(before+" "+after, about) })
		}
	}
	return false
}
