package handoff

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"takeover/internal/safefile"
)

// version is a record's file in the trash, named NUMBER.MILLISECONDS.REASON.NAME.
type version struct {
	path    string
	number  int
	removed time.Time
	reason  Reason
	name    string // as it was in records/
}

// newTrashPath dates by the latest time seen, so that a clock set back and then
// corrected does not expire the version early.
func (t *transaction) newTrashPath(key string, reason Reason) string {
	_ = os.Mkdir(t.trashDir(), safefile.PrivateDir) // people empty a trash by deleting it
	return filepath.Join(t.trashDir(), fmt.Sprintf("%d.%d.%s.%s", t.next(), t.index.LatestTime, reason, fileName(key)))
}

func (t *transaction) moveToTrash(key string, reason Reason) error {
	t.dropFilter(key)
	return os.Rename(t.recordPath(key), t.newTrashPath(key, reason))
}

func (t *transaction) copyToTrash(key string) (path string, err error) {
	path = t.newTrashPath(key, Overwritten)
	if os.Link(t.recordPath(key), path) == nil {
		return path, nil
	}
	data, err := os.ReadFile(t.recordPath(key)) // not every file system has hard links
	if err != nil {
		return "", err
	}
	return path, safefile.Replace(path, data, safefile.PrivateFile)
}

// trashed lists the trash, last removed first.
func (s *Store) trashed() (versions []version) {
	files, _ := os.ReadDir(s.trashDir())
	for _, file := range files {
		parts := strings.SplitN(file.Name(), ".", 4)
		if len(parts) < 4 {
			continue
		}
		number, badNumber := strconv.Atoi(parts[0])
		removed, badTime := strconv.ParseInt(parts[1], 10, 64)
		if badNumber == nil && badTime == nil {
			path := filepath.Join(s.trashDir(), file.Name())
			versions = append(versions, version{path, number, time.UnixMilli(removed), Reason(parts[2]), parts[3]})
		}
	}
	slices.SortFunc(versions, func(a, b version) int { return cmp.Compare(b.number, a.number) })
	return versions
}

// missing is the refusal for a key that no handoff has.
func (s *Store) missing(key string) error {
	name := fileName(key)
	for _, v := range s.trashed() {
		if v.name == name && !s.private {
			return notFound("%.120q was %s and is in the trash; this brings it back: takeover store restore %.120s", key, v.reason, key)
		}
	}
	return noSuchKey(key)
}

// purge erases the files in dir whose names end in suffix.
func (t *transaction) purge(dir, suffix string) (count int, err error) {
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	for _, file := range files {
		if strings.HasSuffix(strings.TrimSuffix(file.Name(), ".tmp"), suffix) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, file.Name())))
			count++
		}
	}
	safefile.SyncDir(dir)
	return count, err
}

// erase purges every folder, and the index, which holds titles and summaries.
func (t *transaction) erase(suffix string) (count int, err error) {
	t.begin()
	_, filterErr := t.purge(t.filtersDir(), suffix)
	live, liveErr := t.purge(t.recordsDir(), suffix)
	trashed, trashErr := t.purge(t.trashDir(), suffix)
	return live + trashed, errors.Join(filterErr, liveErr, trashErr, t.rebuild())
}

func (t *transaction) syncRemovals() {
	if t.durable {
		safefile.SyncDir(t.trashDir())
		safefile.SyncDir(t.recordsDir())
	}
}

// Clear implements [Service].
func (s *Store) Clear(key string, purge bool) error {
	err := RequireKey(key)
	if err == nil {
		err = s.transact(func(t *transaction) error { return t.clear(key, purge) })
	}
	if err == nil {
		err = s.unindex(key)
	}
	return s.logged(clearEvent(purge), Receipt{Key: key}, err)
}

func (t *transaction) clear(key string, purge bool) error {
	if purge {
		count, err := t.erase(fileName(key))
		if count == 0 && err == nil {
			return noSuchKey(key)
		}
		return err
	}
	h, err := t.existing(key)
	if h == nil {
		return cmp.Or(err, noSuchKey(key))
	}
	defer t.syncRemovals()
	return t.remove(key, Cleared)
}

// ClearAll implements [Service].
func (s *Store) ClearAll(purge bool) (count int, err error) {
	err = s.transact(func(t *transaction) error {
		heads, err := t.heads()
		if err != nil {
			return err
		}
		count = len(heads)
		if purge {
			_, err := t.erase(recordSuffix)
			return err
		}
		defer t.syncRemovals()
		for _, h := range heads {
			if err := t.remove(h.Key, Cleared); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		err = s.unindex()
	}
	return count, s.logged(clearEvent(purge)+"_all", Receipt{}, err)
}

func clearEvent(purge bool) string {
	if purge {
		return "purge"
	}
	return "clear"
}

// Trash implements [Service].
func (s *Store) Trash() ([]Removed, error) {
	removed := []Removed{}
	err := s.transactIfUsed(func(t *transaction) error {
		for _, v := range t.trashed() {
			if h, err := readHead(v.path); err == nil {
				removed = append(removed, Removed{h.Info, v.number, v.reason, stamp(v.removed)})
			}
		}
		return nil
	})
	return removed, err
}
