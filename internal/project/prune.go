package project

import (
	"os"
	"path/filepath"
	"time"

	"takeover/internal/config"
	"takeover/internal/safefile"
	"takeover/internal/session"
)

const (
	keepAutomatic = 30 * 24 * time.Hour
	pruneEvery    = 24 * time.Hour
	pruneTime     = 150 * time.Millisecond
)

// Prune removes automatic entries and session records that nothing has touched
// for a month. It runs once a day, and never enters the archive.
func Prune(now time.Time) {
	stamp, err := config.StateDir("pruned")
	if err != nil {
		return
	}
	if info, err := os.Stat(stamp); err == nil && now.Sub(info.ModTime()).Abs() < pruneEvery {
		return
	}
	sessions, _ := session.Dir()
	deadline := time.Now().Add(pruneTime)
	for _, dir := range append(shelvesIn(worktreeFolder), shelf(sessions)) {
		files, _ := os.ReadDir(string(dir))
		for _, file := range files {
			if time.Now().After(deadline) {
				return // with no stamp, the next call goes on
			}
			if info, err := file.Info(); err == nil && now.Sub(info.ModTime()) > keepAutomatic && file.Name() != ledgerName {
				_ = os.Remove(filepath.Join(string(dir), file.Name()))
			}
		}
	}
	_ = os.WriteFile(stamp, []byte(now.UTC().Format(time.RFC3339)+"\n"), safefile.PrivateFile)
}
