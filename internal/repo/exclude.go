package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/safefile"
)

// Exclude has git ignore these names at the root of every worktree, in this clone only.
func (r Repo) Exclude(names ...string) error {
	if !r.InGit() {
		return nil
	}
	path := filepath.Join(r.Common, "info", "exclude")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	unlock, err := safefile.Lock(filepath.Dir(path), gitWait)
	if err != nil {
		return err
	}
	defer unlock()
	data, err := safefile.ReadLimited(path, maxGitFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	content := string(data)
	for _, name := range names {
		if slices.Contains(strings.Fields(content), "/"+name) {
			continue
		}
		if content != "" && !strings.HasSuffix(content, "\n") {
			content += "\n"
		}
		content += "/" + name + "\n"
	}
	if len(content) == len(data) {
		return nil
	}
	return safefile.Replace(path, []byte(content), 0o644)
}
