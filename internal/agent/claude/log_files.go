package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"takeover/internal/agent"
	"takeover/internal/conversation"
	"takeover/internal/conversation/logtext"
	"takeover/internal/safefile"
	"takeover/internal/text"
)

const (
	logSuffix = ".jsonl"
	maxSlug   = 200 // Claude Code cuts a longer one here, and adds a hash
)

// logs are the transcripts, in projects/SLUG/ID.jsonl.
type logs struct{}

func (logs) Agent() string                        { return agentName }
func (logs) NewReader() conversation.Reader       { return &logReader{} }
func (logs) Parents(string) []conversation.Parent { return nil }

// ID trusts the file's name, since a fork may begin with its parent's records.
func (logs) ID(log string) string {
	if name := strings.TrimSuffix(filepath.Base(log), logSuffix); logtext.IsUUID(name) {
		return name
	}
	return ""
}

// Subagents looks in the conversation's folder or, as before Claude Code 2.1, beside its log.
func (logs) Subagents(log, id string) []string {
	folder := filepath.Join(strings.TrimSuffix(log, logSuffix), "subagents")
	if id != "" {
		return []string{filepath.Join(folder, "agent-"+id+logSuffix), filepath.Join(filepath.Dir(log), "agent-"+id+logSuffix)}
	}
	var paths []string
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(entry.Name(), logSuffix) {
			paths = append(paths, path)
		}
		return nil // most conversations have no such folder
	})
	return paths
}

// projectFolders returns those whose name could stem from one of roots; with no roots, all.
func projectFolders(roots []string) []string {
	projects, err := Dir("projects")
	if err != nil {
		return nil
	}
	var slugs, folders []string
	for _, root := range roots {
		slugs = append(slugs, slug(filepath.Clean(root)))
		if real, err := filepath.EvalSymlinks(root); err == nil {
			slugs = append(slugs, slug(real))
		}
	}
	entries, _ := os.ReadDir(projects) // none is an answer
	for _, entry := range entries {
		name := strings.ToLower(entry.Name()) + "-"
		if len(roots) == 0 || slices.ContainsFunc(slugs, func(s string) bool { return strings.HasPrefix(name, strings.TrimSuffix(s, "-")+"-") }) {
			folders = append(folders, filepath.Join(projects, entry.Name()))
		}
	}
	return folders
}

// slug is the name of a launch folder's project folder, in lower case.
func slug(folder string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(folder)) {
		if (unit < 'a' || unit > 'z') && (unit < 'A' || unit > 'Z') && (unit < '0' || unit > '9') {
			unit = '-'
		}
		out = append(out, byte(unit))
	}
	return strings.ToLower(string(out[:min(len(out), maxSlug)]))
}

func (logs) List(roots []string, since time.Time) []agent.Log {
	var found []agent.Log
	for _, folder := range projectFolders(roots) {
		entries, _ := os.ReadDir(folder) // an unreadable one holds nothing for us
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, logSuffix) && !strings.HasPrefix(name, "agent-") {
				found = agent.AppendLog(found, filepath.Join(folder, name), since)
			}
		}
	}
	return found
}

func (logs) Locate(id string) (string, bool) {
	if id == "" || logtext.Identifier(id) != id {
		return "", false
	}
	var found []agent.Log
	for _, folder := range projectFolders(nil) {
		found = agent.AppendLog(found, filepath.Join(folder, id+logSuffix), time.Time{})
	}
	return agent.Newest(found)
}

func (logs) KeepDays() int {
	const maxSettings = 4 << 20
	path, err := Dir("settings.json")
	if err != nil {
		return 0
	}
	data, _ := safefile.ReadString(path, maxSettings) // with no settings, nothing was said
	settings, _ := text.Decode(data)
	if days := gjson.Get(settings, "cleanupPeriodDays"); days.Type == gjson.Number {
		return max(1, int(days.Int())) // 0 asks for the least
	}
	return 0
}
