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

	"takeover/internal/config"
	"takeover/internal/safefile"
)

const (
	formatVersion = 1
	extension     = ".jsonl"
	lockWait      = 250 * time.Millisecond
	maxPlainID    = 100
)

// Dir returns the folder of session records.
func Dir() (string, error) { return config.StateDir("sessions") }

func pathOf(id string) (string, error) {
	if len(id) > maxPlainID || id == "" || strings.Trim(id, "0123456789abcdefghijklmnopqrstuvwxyz-_") != "" {
		sum := sha256.Sum256([]byte(id))
		id = hex.EncodeToString(sum[:16])
	}
	dir, err := Dir()
	return filepath.Join(dir, id+extension), err
}

// Load returns the record of a session.
func Load(id string) (*Record, error) {
	path, err := pathOf(id)
	if err != nil {
		return nil, err
	}
	return read(path)
}

func read(path string) (*Record, error) {
	record, err := safefile.ReadJournal[Record](path)
	if err != nil {
		return nil, err
	}
	return &record, nil
}

// Update changes a session's record under the lock; a missing or damaged one
// starts empty. Even with an error it returns the changed record, so that a
// hook can go on without a state folder.
func Update(id string, change func(*Record)) (*Record, error) {
	record := &Record{}
	path, err := pathOf(id)
	if err == nil {
		var unlock func()
		if unlock, err = safefile.Lock(filepath.Dir(path), lockWait); err == nil {
			defer unlock()
		} else if errors.Is(err, safefile.ErrLocked) {
			err = nil // its holder is stuck, and at worst one of two updates is lost
		}
		if stored, readErr := read(path); readErr == nil {
			record = stored
		}
	}
	record.Version, record.ID = formatVersion, id
	change(record)
	if err != nil {
		return record, err
	}
	return record, safefile.WriteJournal(path, record)
}

// UpdateKnown is Update for a session that hooks have seen. Any other gets no record.
func UpdateKnown(id string, change func(*Record)) error {
	if _, err := Load(id); err != nil {
		return nil
	}
	_, err := Update(id, change)
	return err
}

// MarkRestarted notes that a session was ended to start a new conversation in
// its place, which should get its automatic entry in full.
func MarkRestarted(id string) error {
	_, err := Update(id, func(r *Record) { r.Restarted, r.Worked, r.Settled = true, true, false })
	return err
}

// ChangedSince returns the records updated after t, most recently active first.
func ChangedSince(t time.Time) ([]*Record, error) {
	dir, err := Dir()
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var records []*Record
	for _, file := range files {
		if info, err := file.Info(); err != nil || info.ModTime().Before(t) || filepath.Ext(file.Name()) != extension {
			continue
		}
		if record, err := read(filepath.Join(dir, file.Name())); err == nil && record.Root != "" {
			records = append(records, record)
		}
	}
	slices.SortFunc(records, func(a, b *Record) int { return b.Since.Compare(a.Since) })
	return records, nil
}
