package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"takeover/internal/config"
)

// statePatterns match all that takeover has ever put in the state folder.
func statePatterns() []string {
	return []string{
		"archive", "audit", "backups", "compactions.json", "failures", "hooks.jsonl", "hooks.jsonl.[0-9]", "hooks.jsonl.lock", "launches", "pruned",
		"pruning.json", "repos", "serve", "sessions", "slack", "store", "unreadable", "worktrees",
	}
}

// Purge erases takeover's data in the state folder, and adds that to report. The settings stay.
func Purge(report *Report, dryRun bool) error {
	dir, err := config.StateDir()
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	settings, _ := config.File()
	var left []string
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case path == settings:
		case !isOurData(entry):
			left = append(left, entry.Name())
		default:
			if !dryRun {
				if err := os.RemoveAll(path); err != nil {
					return fmt.Errorf("%w; put that right and run the command again", err)
				}
			}
			report.Changes = append(report.Changes, Change{Removed, "data", path})
		}
	}
	if len(left) > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("These in %s do not look like takeover's own, and were left: %s.", dir, strings.Join(left, ", ")))
	}
	if Exists(settings) {
		report.Notes = append(report.Notes, fmt.Sprintf("Your settings stay in %s.", settings))
	}
	if !dryRun {
		removeIfEmpty(dir)
	}
	return nil
}

// isOurData takes all of the default folder for ours. TAKEOVER_HOME may name one that holds other things,
// even an "archive", so there an entry needs one of our names, and the private mode that we give it.
func isOurData(entry fs.DirEntry) bool {
	info, err := entry.Info()
	if err != nil || info.Mode()&fs.ModeSymlink != 0 { // deleting a link would erase nothing
		return false
	}
	private := info.Mode().Perm()&0o077 == 0 || runtime.GOOS == "windows"
	known := slices.ContainsFunc(statePatterns(), func(pattern string) bool {
		matches, _ := filepath.Match(pattern, entry.Name())
		return matches
	})
	return os.Getenv("TAKEOVER_HOME") == "" || private && known
}
