package search

import (
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"time"
)

// batchTime is about how long a build keeps other writers out, and how much of it a kill can lose.
const batchTime = 400 * time.Millisecond

// putWait is the longest that Put waits for another writer, which is probably indexing the same source.
const putWait = 50 * time.Millisecond

// Sync makes the index hold sources and nothing else, reading only those that changed, in the order given.
// At the deadline, unless that is zero, it stops without an error, and the next call carries on. progress
// may be nil. A source that cannot be read is left out and named in the error; the rest can be searched.
func (x *Index) Sync(sources []Source, deadline time.Time, progress func(done, total int)) error {
	x.sources = sources
	return x.repairing(func() error {
		stamps, err := x.stamps(deadline)
		if err != nil {
			return unlessLate(err, deadline)
		}
		var changed []Source
		seen := make(map[string]bool, len(sources))
		for _, source := range sources {
			if !seen[source.ID] && stamps[source.ID] != source.stamp() {
				changed = append(changed, source)
			}
			seen[source.ID] = true
			delete(stamps, source.ID)
		}
		gone := slices.Collect(maps.Keys(stamps))
		if x.spare == nil {
			err = x.apply(changed, gone, deadline, deadline, progress)
			if !unwritable(err) || x.path == "" {
				return unlessLate(err, deadline)
			}
			x.spare = &Index{}
			if err := x.spare.connect(); err != nil {
				return err
			}
		}
		x.hidden = map[string]bool{}
		for _, id := range gone {
			x.hidden[id] = true
		}
		for _, source := range changed {
			x.hidden[source.ID] = true
		}
		return x.spare.Sync(changed, deadline, progress)
	})
}

// Put adds or updates one source. If another process is writing, or the deadline comes, it leaves the rest to the next Sync.
// To forget part of a source, call Remove first: that waits its turn, and also rewrites the keys of
// FTS5's pages, which can hold the first letters of a word.
func (x *Index) Put(source Source, deadline time.Time) error {
	wait := time.Now().Add(putWait)
	return unlessLate(x.repairing(func() error { return x.apply([]Source{source}, nil, wait, deadline, nil) }), wait)
}

// Remove takes documents out of the index, and their words out of its file.
func (x *Index) Remove(ids ...string) error {
	x.sources = slices.DeleteFunc(slices.Clone(x.sources), func(s Source) bool { return slices.Contains(ids, s.ID) })
	if x.spare != nil {
		if err := x.spare.Remove(ids...); err != nil {
			return err
		}
	}
	return x.repairing(func() error { return x.apply(nil, ids, time.Time{}, time.Time{}, nil) })
}

func unlessLate(err error, deadline time.Time) error {
	if busy(err) && !deadline.IsZero() {
		return nil
	}
	return err
}

func late(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

// stamp covers the Document too, which can change while the content does not.
func (s Source) stamp() string {
	sum := fnv.New64a()
	for _, field := range []string{s.Stamp, s.Kind, s.Session, s.Agent, s.Project, s.Title, s.Branch,
		strconv.FormatInt(s.Created.UnixMilli(), 36), strconv.FormatBool(s.Replaced)} {
		sum.Write(append([]byte(field), 0))
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

func (x *Index) stamps(deadline time.Time) (map[string]string, error) {
	stamps := map[string]string{}
	tx, err := x.begin(false, deadline)
	if empty(err) {
		return stamps, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	var id, stamp string
	rows, err := tx.Query("SELECT id, stamp FROM documents")
	err = each(rows, err, func() bool { stamps[id] = stamp; return true }, &id, &stamp)
	return stamps, err
}

// empty reports whether a reader must do without the file: it is new, of another version, or closed to us.
func empty(err error) bool { return errors.Is(err, errOtherVersion) || unwritable(err) }

// apply writes in batches, each of them whole or not at all. It waits for other writers until wait.
func (x *Index) apply(changed []Source, gone []string, wait, deadline time.Time, progress func(done, total int)) error {
	var unreadable []error
	done := 0
	batch := func(w *writer) error {
		for ; len(gone) > 0; gone = gone[1:] {
			if err := w.remove(gone[0]); err != nil {
				return err
			}
		}
		for until := time.Now().Add(batchTime); done < len(changed) && !late(until) && !late(deadline); {
			// The source is read under the lock, so that what a Remove has taken out cannot be put back.
			err := w.put(changed[done], deadline)
			if failure, ok := errors.AsType[sourceError](err); ok {
				unreadable = append(unreadable, fmt.Errorf("cannot index %s: %w", changed[done].ID, failure.error))
				err = w.remove(changed[done].ID)
			}
			if err != nil {
				return err
			}
			if done++; progress != nil {
				progress(done, len(changed))
			}
		}
		return nil
	}
	for len(gone) > 0 || done < len(changed) && !late(deadline) {
		if err := x.write(wait, batch); err != nil {
			return err
		}
	}
	return errors.Join(unreadable...)
}
