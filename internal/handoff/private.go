package handoff

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/handoff/audit"
	"takeover/internal/safefile"
)

const privatePrefix = "takeover-private-"

// OpenPrivate returns a store that only this process uses and that discard
// erases. Those that killed processes left behind are erased too.
func OpenPrivate(limits Limits, log *audit.Log) (s *Store, discard func(), err error) {
	discardAbandoned()
	dir, err := os.MkdirTemp("", privatePrefix)
	if err != nil {
		return nil, nil, err
	}
	unlock, err := safefile.Lock(dir, lockWait) // held as a sign of life
	if err != nil {
		return nil, nil, err
	}
	s = Open(filepath.Join(dir, "store"), limits, log)
	s.durable, s.private = false, true
	return s, func() {
		_ = os.RemoveAll(dir)
		unlock()
	}, nil
}

func discardAbandoned() {
	const timeToLock = time.Minute // a younger folder's owner may be about to lock it
	files, _ := os.ReadDir(os.TempDir())
	for _, file := range files {
		if !file.IsDir() || !strings.HasPrefix(file.Name(), privatePrefix) {
			continue
		}
		if info, err := file.Info(); err != nil || time.Since(info.ModTime()) < timeToLock {
			continue
		}
		dir := filepath.Join(os.TempDir(), file.Name())
		if unlock, err := safefile.Lock(dir, 0); err == nil {
			_ = os.RemoveAll(dir)
			unlock()
		}
	}
}
