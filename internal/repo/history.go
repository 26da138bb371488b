package repo

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// RenamedTo returns what a branch of that name is called now, or "" if none was renamed from it.
func (r Repo) RenamedTo(former string) string {
	var names []string
	if r.usesReftable() {
		out, _ := r.gitLine("for-each-ref", "--format=%(refname:lstrip=2)", branchRefs)
		names = strings.Fields(out)
	}
	_ = fs.WalkDir(os.DirFS(filepath.Join(r.Common, "logs", branchRefs)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil // a branch whose reflog cannot be read was not renamed
	})
	for _, name := range names {
		if slices.Contains(r.FormerNames(name), former) {
			return name
		}
	}
	return ""
}

// Cloned returns a time by which this copy of the repository had been made, or zero if git does not say.
func (r Repo) Cloned() time.Time {
	first, _, _ := strings.Cut(readText(r.Common, "logs", "HEAD"), "\n")
	if log := parseReflog([]string{first}); r.InGit() && len(log) > 0 && strings.HasPrefix(log[0].message, "clone:") {
		return log[0].time.Add(time.Second)
	}
	return time.Time{}
}
