package session

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"takeover/internal/safefile"
)

const (
	formatVersion = 2
	extension     = ".jsonl"
	lockWait      = 250 * time.Millisecond
	maxPlainID    = 100
)

// Store is the folder of sessions.
type Store struct{ Dir string }

func (s Store) path(id string) string {
	if len(id) > maxPlainID || id == "" || strings.Trim(id, "0123456789abcdefghijklmnopqrstuvwxyz-_") != "" {
		sum := sha256.Sum256([]byte(id))
		id = hex.EncodeToString(sum[:16])
	}
	return filepath.Join(s.Dir, id+extension)
}

// Load returns the state of a session that hooks have seen.
func (s Store) Load(id string) (State, bool) { return read(s.path(id)) }

func read(path string) (State, bool) {
	state, err := safefile.ReadJournal[State](path)
	if err != nil || state.life.Version != formatVersion {
		return State{}, false
	}
	return state, true
}

// Step is one event applied to a session.
type Step struct {
	Before, After State
	Effects       []Effect
}

// Apply stores what events make of a session; a missing or damaged one starts
// afresh. Even with an error it returns the last step, so that a hook can go on
// without a state folder.
func (s Store) Apply(id string, events ...Event) (Step, error) {
	unlock, err := safefile.Lock(s.Dir, lockWait)
	if err == nil {
		defer unlock()
	} else if errors.Is(err, safefile.ErrLocked) {
		err = nil // its holder is stuck, and at worst one of two events is lost
	}
	var step Step
	step.After, _ = s.Load(id)
	step.After.life.Version, step.After.life.ID = formatVersion, id
	for _, e := range events {
		step.Before = step.After
		step.After, step.Effects = Apply(step.Before, e)
	}
	if err != nil {
		return step, err
	}
	return step, safefile.WriteJournal(s.path(id), step.After)
}

// Note is Apply for what takeover did to a session. One that no hook has seen gets no state.
func (s Store) Note(id string, e Event) error {
	if _, known := s.Load(id); !known {
		return nil
	}
	_, err := s.Apply(id, e)
	return err
}

// ChangedSince returns the sessions updated after t, most recently active first.
func (s Store) ChangedSince(t time.Time) ([]State, error) {
	files, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var states []State
	for _, file := range files {
		if info, err := file.Info(); err != nil || info.ModTime().Before(t) || filepath.Ext(file.Name()) != extension {
			continue
		}
		if state, ok := read(filepath.Join(s.Dir, file.Name())); ok && state.Place().Root != "" {
			states = append(states, state)
		}
	}
	slices.SortFunc(states, func(a, b State) int { return b.Since().Compare(a.Since()) })
	return states, nil
}

// Expire removes the file of that name if it has not changed since t, unless its session is needed.
func (s Store) Expire(name string, t time.Time, needed func(State) bool) {
	path := filepath.Join(s.Dir, name)
	if info, err := os.Stat(path); err != nil || info.ModTime().After(t) {
		return
	}
	if state, ok := read(path); !ok || !needed(state) {
		_ = os.Remove(path) // the next round tries again
	}
}

// Remove erases what is remembered of a session.
func (s Store) Remove(id string) error { return os.Remove(s.path(id)) }
