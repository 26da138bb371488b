// Package failures keeps what went wrong inside hooks, which cannot fail aloud.
// Each failure is logged for doctor, and shown to the person once.
package failures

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
	kept          = 20
	keptFor       = 7 * 24 * time.Hour
	repeatAfter   = 24 * time.Hour
	messageLength = 500
	lockWait      = 100 * time.Millisecond

	logName     = "log.jsonl"
	unshownName = "unshown.jsonl"
)

// Failure is one thing that went wrong.
type Failure struct {
	At      time.Time `json:"at"`
	Where   string    `json:"where"`
	Message string    `json:"message"`
}

type list struct {
	Version  int       `json:"v"`
	Failures []Failure `json:"failures"`
}

// New words an error for the log and the screen.
func New(where string, err error) Failure {
	message, _ := redact.Text(text.Printable(err.Error()))
	return Failure{At: time.Now(), Where: where, Message: text.Clip(text.OneLine(message), messageLength)}
}

// Log records a failure and queues it for TakeUnshown, unless the same one was logged lately.
func Log(failure Failure) error {
	return locked(func(dir string) error {
		logged, _ := safefile.ReadJournal[list](filepath.Join(dir, logName))
		if slices.ContainsFunc(logged.Failures, func(old Failure) bool {
			return old.Message == failure.Message && failure.At.Sub(old.At).Abs() < repeatAfter
		}) {
			return nil
		}
		return errors.Join(add(filepath.Join(dir, logName), failure), add(filepath.Join(dir, unshownName), failure))
	})
}

func add(path string, failure Failure) error {
	old, _ := safefile.ReadJournal[list](path) // a damaged log starts afresh
	all := slices.Concat(old.Failures, []Failure{failure})
	return safefile.WriteJournal(path, list{Version: 1, Failures: all[max(0, len(all)-kept):]})
}

// TakeUnshown returns the failures that the person has not seen, once.
func TakeUnshown() []Failure {
	path, err := config.StateDir("failures", unshownName)
	if err != nil {
		return nil
	}
	if _, err := os.Stat(path); err != nil {
		return nil
	}
	var unshown list
	if locked(func(string) error {
		unshown, _ = safefile.ReadJournal[list](path)
		return os.Remove(path)
	}) != nil {
		return nil
	}
	return unshown.Failures
}

// Recent returns the failures of the last week, oldest first.
func Recent() ([]Failure, error) {
	path, err := config.StateDir("failures", logName)
	if err != nil {
		return nil, err
	}
	logged, err := safefile.ReadJournal[list](path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(logged.Failures, func(f Failure) bool { return time.Since(f.At) > keptFor }), err
}

func locked(work func(dir string) error) error {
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
