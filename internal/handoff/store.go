package handoff

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"takeover/internal/config"
	"takeover/internal/handoff/audit"
)

// Store is the [Service] in a folder. It is safe for concurrent use.
type Store struct {
	dir        string
	limits     Limits
	log        *audit.Log
	durable    bool
	private    bool // no command reaches it
	now        func() time.Time
	lockWait   time.Duration
	trashLimit int64

	mutex sync.Mutex // spares this process's goroutines from polling the folder's lock
	known listing
}

// Open returns the store in dir. It touches no file until it is used.
func Open(dir string, limits Limits, log *audit.Log) *Store {
	return &Store{dir: dir, limits: limits, log: log, durable: true, now: time.Now, lockWait: lockWait, trashLimit: maxTrashBytes}
}

// OpenShared returns the store in the state folder.
func OpenShared(limits Limits, log *audit.Log) (*Store, error) {
	dir, err := config.StateDir("store")
	if err != nil {
		return nil, err
	}
	return Open(dir, limits, log), nil
}

func (s *Store) recordsDir() string           { return filepath.Join(s.dir, "records") }
func (s *Store) trashDir() string             { return filepath.Join(s.dir, "trash") }
func (s *Store) recordPath(key string) string { return filepath.Join(s.recordsDir(), fileName(key)) }

func (s *Store) unused() bool {
	_, err := os.Stat(s.dir)
	return errors.Is(err, fs.ErrNotExist)
}

// transactIfUsed is transact for work that has nothing to do in a store never written to.
func (s *Store) transactIfUsed(work func(*transaction) error) error {
	if s.unused() {
		return nil
	}
	return s.transact(work)
}

// logged records the outcome of a change in the audit log, and returns err.
func (s *Store) logged(name string, receipt Receipt, err error) error {
	event := audit.Event{Category: audit.Storage, Event: name, Success: err == nil}
	if err == nil {
		event.Key, event.DeletedKey, event.DataSize = receipt.Key, receipt.Evicted, receipt.ConversationBytes
	} else if refusal, ok := errors.AsType[*Refusal](err); ok && errors.Is(err, ErrInvalid) {
		event = audit.Event{Category: audit.Validation, Event: "validation_failure", Field: refusal.Field}
	}
	s.log.Record(event)
	return err
}

func (s *Store) read(key string) (*record, error) {
	if err := RequireKey(key); err != nil {
		return nil, err
	}
	r, err := readRecord(s.recordPath(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, s.missing(key)
	}
	return r, err
}

// reading runs work that opens a file. Records are replaced whole, so only Windows
// needs the lock: there an open file would make a writer's rename fail.
func (s *Store) reading(work func() error) error {
	if runtime.GOOS == "windows" {
		return s.locked(work)
	}
	return work()
}

// Load implements [Service].
func (s *Store) Load(key string, maxMessages int) (handoff Handoff, err error) {
	err = s.reading(func() error {
		r, err := s.read(key)
		if err == nil {
			handoff = Handoff{Info: r.Info, Comments: r.comments, Conversation: r.conversation}
		}
		return err
	})
	if maxMessages > 0 {
		handoff.Conversation = lastMessages(handoff.Conversation, maxMessages)
	}
	return handoff, err
}

// heads returns a list that no later change alters.
func (s *Store) heads() (heads []*head, err error) {
	err = s.transactIfUsed(func(t *transaction) error {
		heads, err = t.heads()
		return err
	})
	return heads, err
}

// List implements [Service].
func (s *Store) List() ([]Info, error) {
	heads, err := s.heads()
	infos := make([]Info, len(heads))
	for i, h := range heads {
		infos[i] = h.Info
	}
	return infos, err
}

// Reopen implements [Service].
func (s *Store) Reopen() error { return s.transactIfUsed((*transaction).rebuild) }

// Stats implements [Service].
func (s *Store) Stats() (stats Stats, err error) {
	err = s.transactIfUsed(func(t *transaction) error {
		heads, err := t.heads()
		for _, h := range heads {
			stats.Current.Handoffs++
			stats.Current.TotalComments += h.CommentCount
			stats.Current.TotalBytes += h.Size + len(h.Summary) + len(h.Title) + len(h.Key)
		}
		stats.Damaged = t.unlisted(heads)
		return err
	})
	stats.Current.TotalBytesFormatted = FormatBytes(stats.Current.TotalBytes)
	stats.Limits.MaxHandoffs = s.limits.Count
	stats.Limits.MaxConversationBytes = s.limits.ConversationBytes
	stats.Limits.MaxSummaryBytes = s.limits.SummaryBytes
	stats.Limits.MaxTitleLength = s.limits.TitleLength
	stats.Limits.MaxKeyLength = s.limits.KeyLength
	if s.limits.Count > 0 {
		stats.Usage.HandoffsPercent = int(math.Round(100 * float64(stats.Current.Handoffs) / float64(s.limits.Count)))
	}
	return stats, err
}

// unlisted returns the paths of the records' files that are not among heads.
func (t *transaction) unlisted(heads []*head) (paths []string) {
	if t.index.Skipped == 0 {
		return nil
	}
	listed := make(map[string]bool, len(heads))
	for _, h := range heads {
		listed[fileName(h.Key)] = true
	}
	files, _ := os.ReadDir(t.recordsDir())
	for _, file := range files {
		if strings.HasSuffix(file.Name(), recordSuffix) && !listed[file.Name()] {
			paths = append(paths, filepath.Join(t.recordsDir(), file.Name()))
		}
	}
	return paths
}

// Counter returns a function that counts service's handoffs, for the audit log.
func Counter(service Service) func() int {
	return func() int {
		stats, _ := service.Stats()
		return stats.Current.Handoffs
	}
}
