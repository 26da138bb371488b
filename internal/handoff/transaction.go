package handoff

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/safefile"
)

// transaction is the store while its lock is held.
type transaction struct {
	*Store
	index index
	// needsRebuild is set on meeting a damaged record, which the index may or may not count.
	needsRebuild bool
}

// locked runs work under the store's lock.
func (s *Store) locked(work func() error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	unlock, err := safefile.Lock(s.dir, s.lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// transact runs work under the lock, with an index that matches the records.
func (s *Store) transact(work func(*transaction) error) error {
	return s.locked(func() error {
		t := &transaction{Store: s, index: index{path: filepath.Join(s.dir, "index"), known: &s.known}}
		defer t.index.close()
		if !t.index.open(modified(t.recordsDir())) {
			if err := t.rebuild(); err != nil {
				return err
			}
		}
		t.sweepDaily()
		err := work(t)
		t.finish()
		return err
	})
}

func modified(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// begin must precede any change to the records.
func (t *transaction) begin() {
	if !t.index.Dirty {
		t.index.Dirty = true
		t.index.LatestTime = max(t.index.LatestTime, t.now().UnixMilli())
		t.index.writeHeader()
	}
}

func (t *transaction) finish() {
	if t.needsRebuild {
		t.begin()
	}
	if t.needsRebuild || !t.index.Dirty || t.index.file == nil {
		return
	}
	if t.index.needsCompacting() {
		heads, err := t.index.heads()
		if err != nil {
			return
		}
		t.index.rewrite(heads)
	}
	t.index.Dirty, t.index.FolderTime = false, modified(t.recordsDir())
	t.index.writeHeader()
}

func (t *transaction) next() int {
	t.index.Counter++
	return t.index.Counter
}

// rebuild makes the index anew, and completes what a killed writer left half done.
func (t *transaction) rebuild() error {
	for _, dir := range []string{t.recordsDir(), t.trashDir()} {
		if os.Mkdir(dir, safefile.PrivateDir) == nil && t.durable {
			safefile.SyncDir(t.dir)
			safefile.SyncDir(filepath.Dir(t.dir))
		}
	}
	files, err := os.ReadDir(t.recordsDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	t.index.Dirty = false
	t.begin()
	var heads []*head
	leaving := map[displacement]Reason{}
	for _, file := range files {
		path := filepath.Join(t.recordsDir(), file.Name())
		if strings.HasSuffix(file.Name(), recordSuffix+".tmp") {
			_ = os.Remove(path)
		} else if h, err := readHead(path); err == nil && fileName(h.Key) == file.Name() {
			heads = append(heads, &h)
			t.index.Counter = max(t.index.Counter, h.Saved)
			t.index.LastComment = max(t.index.LastComment, h.LastComment)
			t.index.LatestTime = max(t.index.LatestTime, h.CreatedAt.Time().UnixMilli())
			for _, d := range h.Displaces {
				leaving[displacement{Key: d.Key, Saved: d.Saved}] = d.Reason
			}
		}
	}
	for _, version := range t.trashed() {
		t.index.Counter = max(t.index.Counter, version.number)
	}
	t.index.Skipped = len(files) - len(heads)
	t.index.rewrite(slices.DeleteFunc(heads, func(h *head) bool {
		reason, leaves := leaving[displacement{Key: h.Key, Saved: h.Saved}]
		return leaves && t.moveToTrash(h.Key, reason) == nil
	}))
	return nil
}

func (t *transaction) heads() ([]*head, error) {
	heads, err := t.index.heads()
	if err == nil {
		return heads, nil
	}
	if err := t.rebuild(); err != nil {
		return nil, err
	}
	return t.index.heads()
}

// existing returns the head of key, or nil. A damaged record has an empty head.
func (t *transaction) existing(key string) (*head, error) {
	h, err := readHead(t.recordPath(key))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case isDamaged(err):
		t.needsRebuild = true
	case err != nil:
		return nil, err
	}
	return &h, nil
}

// overwrite puts the present version in the trash first, so that there is no
// moment at which a kill leaves the key without a record.
func (t *transaction) overwrite(r *record) error {
	t.begin()
	kept, err := t.copyToTrash(r.Key)
	if err != nil {
		return err
	}
	if err = t.write(r); err != nil {
		_ = os.Remove(kept)
	} else if t.durable {
		safefile.SyncDir(t.trashDir())
	}
	return err
}

func (t *transaction) write(r *record) error {
	data, err := r.encode()
	if err != nil {
		return err
	}
	t.begin()
	t.dropFilter(r.Key)
	replace := safefile.Replace
	if !t.durable {
		replace = safefile.ReplaceUnsynced
	}
	if err := replace(t.recordPath(r.Key), data, safefile.PrivateFile); err != nil {
		return err
	}
	t.index.add(indexLine{head: r.head})
	t.writeFilter(r)
	return nil
}

func (t *transaction) remove(key string, reason Reason) error {
	t.begin()
	if err := t.moveToTrash(key, reason); err != nil {
		return err
	}
	t.index.Count--
	t.index.add(indexLine{head: head{Info: Info{Key: key}}, Gone: true})
	return nil
}
