package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"takeover/internal/brief"
	"takeover/internal/handover"
	"takeover/internal/repo"
)

const (
	maxNamedFiles = 40
	maxPathWords  = 120
	maxPathLength = 300
)

// driftMeter measures what has moved since an entry, asking git at most once about each thing.
type driftMeter struct {
	*Workspace
	histories   map[string]repo.History
	formerNames func() []string // of the branch that is checked out
	deadline    time.Time
}

func (w *Workspace) driftMeter() *driftMeter {
	former := sync.OnceValue(func() []string { return w.FormerNames(w.Head().Branch) })
	return &driftMeter{w, map[string]repo.History{}, former, time.Now().Add(time.Second)}
}

func (w *driftMeter) drift(entry handover.Entry) brief.Drift {
	drift := brief.Drift{Checked: true}
	if entry.Branch != "" && entry.Branch != w.Head().Branch {
		drift.Branch, drift.Detached = w.Head().Branch, w.Head().Branch == "" && w.InGit()
	}
	var history repo.History
	if a, b := entry.Commit, w.Head().Commit; a != "" && b != "" && !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a) {
		history = w.history(a)
		drift.Moved, drift.Commits, drift.More = true, history.Commits, len(history.Commits) == repo.MaxCommits
	}
	// Only our own list says that a file existed; other words merely look like paths.
	files, existed := entry.Files, true
	if files == nil {
		files, existed = w.pathWords(entry.Body), false
	}
	since := entry.Created
	if since.Nanosecond() == 0 {
		since = since.Add(time.Second)
	}
	for _, file := range files[:min(len(files), maxPathWords)] {
		if !filepath.IsLocal(file) {
			continue
		}
		switch info, err := os.Stat(filepath.Join(w.Root, file)); {
		case err != nil:
			if existed || history.Touched[file] {
				drift.Gone = append(drift.Gone, file)
			}
		case info.Mode().IsRegular() && !entry.Created.IsZero() && info.ModTime().After(since):
			drift.Changed = append(drift.Changed, file)
		}
	}
	return drift
}

func (w *driftMeter) history(commit string) repo.History {
	history, known := w.histories[commit]
	if !known && time.Now().Before(w.deadline) {
		history, _ = w.Since(commit) // the brief still says that HEAD moved
		w.histories[commit] = history
	}
	return history
}

// namedFiles returns the files of the project that body names.
func (w *Workspace) namedFiles(body string) []string {
	files := slices.DeleteFunc(w.pathWords(body), func(word string) bool {
		info, err := os.Stat(filepath.Join(w.Root, word))
		return err != nil || !info.Mode().IsRegular()
	})
	return append([]string{}, files[:min(len(files), maxNamedFiles)]...)
}

// pathWords returns the words that could be paths in the project, those of the files section first.
func (w *Workspace) pathWords(body string) []string {
	var words []string
	seen := map[string]bool{}
	add := func(word string) {
		word = strings.TrimPrefix(strings.TrimRight(strings.ReplaceAll(word, `\`, "/"), ".!?"), "./")
		word = strings.TrimPrefix(word, filepath.ToSlash(w.Root)+"/")
		if len(words) < maxPathWords && len(word) < maxPathLength && !seen[word] &&
			filepath.IsLocal(word) && !strings.EqualFold(word, handover.FileName) {
			words, seen[word] = append(words, word), true
		}
	}
	_, listed, _ := strings.Cut(body, "## "+handover.SectionFiles)
	listed, _, _ = strings.Cut(listed, "\n## ")
	for line := range strings.Lines(listed) {
		// An item's first word may be a name with no dot, or in backticks one with spaces.
		if item, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			if quoted, ok := strings.CutPrefix(item, "`"); ok {
				item, _, _ = strings.Cut(quoted, "`")
			} else if end := strings.IndexFunc(item, endsPath); end >= 0 {
				item = item[:end]
			}
			add(item)
		}
	}
	for _, part := range []string{listed, body} {
		for word := range strings.FieldsFuncSeq(part, endsPath) {
			if strings.ContainsAny(strings.TrimRight(word, "."), "./") {
				add(word)
			}
		}
	}
	return words
}

func endsPath(r rune) bool {
	switch r {
	case '`', '"', '\'', '(', ')', '<', '>', ',', ';', ':', '*', '|', '、', '。', '（', '）', '「', '」', '：', '　':
		return true
	}
	return r <= ' '
}
