package slack

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/config"
	"takeover/internal/rotate"
	"takeover/internal/safefile"
)

const (
	// Longer than a bridge that is closing keeps the lock.
	lockWait = flushWait + time.Second
	// Slack retries an event for about six minutes.
	rememberedEvents = 1000
	maxSeenBytes     = 32 << 10
)

// appDir returns the folder of one Slack app. An app can have several
// app-level tokens, all of the form xapp-1-APPID-....
func appDir(appToken string) (string, error) {
	if fields := strings.Split(appToken, "-"); len(fields) > 3 && isID(fields[2], "A") {
		return config.StateDir("slack", fields[2])
	}
	sum := sha256.Sum256([]byte(appToken))
	return config.StateDir("slack", fmt.Sprintf("%x", sum[:8]))
}

// lockApp makes this the app's only bridge. The system frees the lock of one that dies.
func lockApp(dir string) (unlock func(), err error) {
	ownerFile := filepath.Join(dir, "owner")
	unlock, err = safefile.Lock(dir, lockWait)
	if errors.Is(err, safefile.ErrLocked) {
		owner, _ := os.ReadFile(ownerFile)
		return nil, fmt.Errorf("this Slack app is in use by another takeover run (%s), and Slack would give each message "+
			"to only one of the two; end that one, or make a second app", owner)
	}
	if err != nil {
		return nil, err
	}
	project, _ := os.Getwd()
	_ = os.WriteFile(ownerFile, fmt.Appendf(nil, "process %d in %s", os.Getpid(), project), safefile.PrivateFile)
	return unlock, nil
}

// seenEvents remembers event ids on disk, since a retried !restart can reach the next launch.
type seenEvents struct {
	log rotate.Log
	ids []string
}

func loadSeenEvents(dir string) *seenEvents {
	s := &seenEvents{log: rotate.Log{Path: filepath.Join(dir, "seen"), MaxBytes: maxSeenBytes, Generations: 1}}
	_ = s.log.Reader().Read(func(id []byte) { s.remember(string(id)) }) // unreadable is as good as empty
	return s
}

func (s *seenEvents) first(id string) bool {
	if slices.Contains(s.ids, id) {
		return false
	}
	s.remember(id)
	_ = s.log.Append([]byte(id)) // memory still serves this launch
	return true
}

func (s *seenEvents) remember(id string) {
	s.ids = append(s.ids[max(0, len(s.ids)+1-rememberedEvents):], id)
}
