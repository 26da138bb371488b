package brief

import (
	"fmt"
	"strings"

	"takeover/internal/text"
)

const (
	shownCommits = 3
	shownFiles   = 5
	listLength   = 240
)

// Drift is what has moved since an entry was made.
type Drift struct {
	Checked  bool     // false for an entry of another project
	Branch   string   // the current one, if it is another
	Detached bool     // the entry was made on a branch, and HEAD is on none
	Moved    bool     // HEAD is another commit
	Commits  []string // the new ones, newest first
	More     bool     // there are further commits
	Changed  []string // files that the entry names
	Gone     []string
}

// Summary is the drift in a few words, or "" if there is none.
func (d Drift) Summary() string { return strings.Join(d.parts(false), ", ") }

func (d Drift) describe() string {
	parts := d.parts(true)
	switch {
	case !d.Checked:
		return "Whether anything has changed since was not checked."
	case len(parts) == 0:
		return "Since then: no change seen."
	}
	return "Since then: " + strings.Join(parts, "; ") + "."
}

func (d Drift) parts(named bool) []string {
	var parts []string
	add := func(what string, items []string, shown int) {
		if len(items) > 0 && named {
			parts = append(parts, what+" ("+firstOf(items, shown)+")")
		} else if len(items) > 0 {
			parts = append(parts, what)
		}
	}
	if d.Branch != "" {
		parts = append(parts, "the branch is now "+label(d.Branch))
	}
	if d.Detached {
		parts = append(parts, "HEAD is now detached")
	}
	if d.Moved && len(d.Commits) == 0 {
		parts = append(parts, "HEAD is another commit")
	}
	commits := text.Count(len(d.Commits), "new commit", "new commits")
	if d.More {
		commits = "at least " + commits
	}
	add(commits, d.Commits, shownCommits)
	add(text.Count(len(d.Changed), "file", "files")+" changed", d.Changed, shownFiles)
	add(text.Count(len(d.Gone), "file", "files")+" gone", d.Gone, shownFiles)
	return parts
}

func firstOf(items []string, shown int) string {
	var labels []string
	for _, item := range items[:min(len(items), shown)] {
		labels = append(labels, label(item))
	}
	joined := text.Clip(strings.Join(labels, ", "), listLength)
	if len(items) > shown {
		joined += fmt.Sprintf(" and %d more", len(items)-shown)
	}
	return joined
}
