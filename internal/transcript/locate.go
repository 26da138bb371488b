package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"takeover/internal/config"
)

const (
	logSuffix = ".jsonl"
	maxSlug   = 200 // Claude Code cuts a longer one here, and adds a hash
)

// ErrNoConversation means that Latest found none.
var ErrNoConversation = errors.New("no Claude Code conversation")

// Latest returns the log of the newest Claude Code conversation that has a
// prompt and was launched in the worktree at root.
func Latest(root string) (path string, err error) {
	projects, err := config.ClaudeDir("projects")
	if err != nil {
		return "", err
	}
	roots := []string{filepath.Clean(root)}
	if real, err := filepath.EvalSymlinks(root); err == nil && real != roots[0] {
		roots = append(roots, real)
	}
	logs, err := logsUnder(projects, roots)
	if err != nil {
		return "", err
	}
	slices.SortFunc(logs, func(a, b datedLog) int { return b.modified.Compare(a.modified) })
	for _, log := range logs {
		// Different folders can share a slug, so the log itself decides.
		cwd, spoken := launchFolder(log.path)
		if spoken && slices.ContainsFunc(roots, func(root string) bool { return inWorktree(cwd, root) }) {
			return log.path, nil
		}
	}
	return "", fmt.Errorf("%w was started in %s; name a transcript file", ErrNoConversation, root)
}

// Locate finds the log of a Claude Code session, wherever it was launched.
func Locate(sessionID string) (path string, ok bool) {
	projects, err := config.ClaudeDir("projects")
	if err != nil || sessionID == "" || identifier(sessionID) != sessionID {
		return "", false
	}
	folders, _ := os.ReadDir(projects) // none is an answer
	var newest time.Time
	for _, folder := range folders {
		candidate := filepath.Join(projects, folder.Name(), sessionID+logSuffix)
		if info, err := os.Stat(candidate); err == nil && (path == "" || info.ModTime().After(newest)) {
			path, newest = candidate, info.ModTime()
		}
	}
	return path, path != ""
}

type datedLog struct {
	path     string
	modified time.Time
}

// logsUnder lists the logs in every project folder whose name could stem from one of roots.
func logsUnder(projects string, roots []string) ([]datedLog, error) {
	folders, err := os.ReadDir(projects)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var logs []datedLog
	for _, folder := range folders {
		name := strings.ToLower(folder.Name())
		if !slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(name, strings.ToLower(slug(root))) }) {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(projects, folder.Name())) // an unreadable one holds nothing for us
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), logSuffix) {
				logs = append(logs, datedLog{filepath.Join(projects, folder.Name(), entry.Name()), info.ModTime()})
			}
		}
	}
	return logs, nil
}

func slug(folder string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(folder)) {
		if unit > 'z' || unit == '_' || !isWordByte(byte(unit)) {
			unit = '-'
		}
		out = append(out, byte(unit))
	}
	return string(out[:min(len(out), maxSlug)])
}

// launchFolder reads a log up to its first prompt. A conversation in an unknown
// format counts, so that it is reported and not passed over for an older one.
func launchFolder(path string) (cwd string, spoken bool) {
	log, err := openLog(path)
	if err != nil {
		return "", false
	}
	defer log.close()
	c := &collector{}
	for line := range log.lines(0) {
		if c.addLine(line); c.Cwd == "" && c.Strange > 0 {
			c.Cwd = c.record.cwd.text()
		}
		if c.HasPrompt() && !c.Tentative || c.Stray > maxStrayLines {
			break
		}
	}
	return c.Cwd, c.HasPrompt() || c.Strange > 0
}

// inWorktree reports whether dir is root, or below it and in no nested worktree.
// A folder that is gone may have been one, so it does not count.
func inWorktree(dir, root string) bool {
	relative, err := filepath.Rel(root, dir)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	for ; relative != "."; relative = filepath.Dir(relative) {
		_, gone := os.Stat(filepath.Join(root, relative))
		if _, noGit := os.Lstat(filepath.Join(root, relative, ".git")); gone != nil || noGit == nil {
			return false
		}
	}
	return true
}
