package events

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"takeover/internal/config"
	"takeover/internal/redact"
	"takeover/internal/safefile"
	"takeover/internal/text"
)

const (
	keptFailures  = 20
	keptFor       = 7 * 24 * time.Hour
	repeatAfter   = 24 * time.Hour
	messageLength = 500
	lockWait      = 100 * time.Millisecond

	failuresName = "log.jsonl"
	unshownName  = "unshown.jsonl"
)

// Failure is one thing that went wrong inside a hook, which cannot fail aloud.
type Failure struct {
	At      time.Time `json:"at"`
	Where   string    `json:"where"`
	Message string    `json:"message"`
}

type failureList struct {
	Version  int       `json:"v"`
	Failures []Failure `json:"failures"`
}

// NewFailure words an error for the log and the screen.
func NewFailure(where string, err error) Failure {
	message, _ := redact.Text(text.Printable(err.Error()))
	return Failure{At: time.Now(), Where: where, Message: text.Clip(text.OneLine(message), messageLength)}
}

// LogFailure records a failure and queues it for TakeUnshownFailures, unless the same one was logged lately.
func LogFailure(failure Failure) error {
	return withFailures(func(dir string) error {
		logged, _ := safefile.ReadJournal[failureList](filepath.Join(dir, failuresName))
		if slices.ContainsFunc(logged.Failures, func(old Failure) bool {
			return old.Message == failure.Message && failure.At.Sub(old.At).Abs() < repeatAfter
		}) {
			return nil
		}
		return errors.Join(addFailure(filepath.Join(dir, failuresName), failure), addFailure(filepath.Join(dir, unshownName), failure))
	})
}

func addFailure(path string, failure Failure) error {
	old, _ := safefile.ReadJournal[failureList](path) // a damaged log starts afresh
	all := slices.Concat(old.Failures, []Failure{failure})
	return safefile.WriteJournal(path, failureList{Version: 1, Failures: all[max(0, len(all)-keptFailures):]})
}

// TakeUnshownFailures returns the failures that the person has not seen, once.
func TakeUnshownFailures() []Failure {
	path, err := config.StateDir("failures", unshownName)
	if err != nil {
		return nil
	}
	if _, err := os.Stat(path); err != nil {
		return nil
	}
	var unshown failureList
	if withFailures(func(string) error {
		unshown, _ = safefile.ReadJournal[failureList](path)
		return os.Remove(path)
	}) != nil {
		return nil
	}
	return unshown.Failures
}

// RecentFailures returns the failures of the last week, oldest first.
func RecentFailures() ([]Failure, error) {
	path, err := config.StateDir("failures", failuresName)
	if err != nil {
		return nil, err
	}
	logged, err := safefile.ReadJournal[failureList](path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(logged.Failures, func(f Failure) bool { return time.Since(f.At) > keptFor }), err
}

func withFailures(work func(dir string) error) error {
	dir, err := config.StateDir("failures")
	if err != nil {
		return err
	}
	unlock, err := safefile.Lock(dir, lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	return work(dir)
}
