package repo

import (
	"strings"

	"takeover/internal/safefile"
)

// resolveLinks asks the system. To filepath.EvalSymlinks a junction is neither
// a link nor a folder, so it fails on any path below one.
func resolveLinks(path string) (string, error) {
	final, err := safefile.FinalPath(path)
	if share, ok := strings.CutPrefix(final, `\\?\UNC\`); ok {
		return `\\` + share, err
	}
	return strings.TrimPrefix(final, `\\?\`), err
}
