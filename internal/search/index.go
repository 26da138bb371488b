package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"takeover/internal/redact"
	"takeover/internal/safefile"
)

// format is raised whenever the same source would give other passages or terms, as after a change to prose.Stem.
const format = 2

const schema = `
DROP TABLE IF EXISTS documents; DROP TABLE IF EXISTS passages; DROP TABLE IF EXISTS words; DROP TABLE IF EXISTS spellings;
CREATE TABLE documents (number INTEGER PRIMARY KEY, id TEXT UNIQUE, stamp TEXT, size INTEGER, latest INTEGER,
	kind TEXT, session TEXT, agent TEXT, project TEXT, title TEXT, branch TEXT, created INTEGER, replaced INTEGER);
CREATE TABLE passages (key INTEGER PRIMARY KEY, n INTEGER, part INTEGER, speaker TEXT, time INTEGER, branch TEXT, text TEXT);
CREATE TABLE spellings (number INTEGER PRIMARY KEY, words TEXT);
CREATE VIRTUAL TABLE words USING fts5(terms, content='', columnsize=0, detail=none, tokenize="ascii tokenchars '.^@'");`

// A writer shuts readers out only while it commits. The journal is a rollback journal, which is deleted
// then: a write-ahead log would keep removed text, and could not be read from a read-only folder.
const writeSettings = "PRAGMA secure_delete=1; PRAGMA temp_store=memory; PRAGMA cache_size=-16000"

// longestWait is for another process, where there is no deadline.
const longestWait = 2 * time.Minute

var errOtherVersion = errors.New("the search index is of another version")

// Index is the search index of one repository, or of the handoff store. Any number of processes may have
// it open, but one Index is for one goroutine at a time.
type Index struct {
	path    string // empty in memory
	db      *sql.DB
	words   analyser
	sources []Source // of the last Sync, to rebuild from

	// What cannot be written to the file goes to spare, in memory, and the file's version of it is hidden.
	spare  *Index
	hidden map[string]bool
}

// Open opens the index at path, creating it if need be. One that is damaged or of another version is
// emptied on first use, for Sync to fill again. Where no file can be had, the index lives in memory.
func Open(path string) (*Index, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if create(path) != nil {
		path = ""
	}
	x := &Index{path: path}
	return x, x.connect()
}

// create makes the file private, as SQLite would not. It never opens one that exists, since closing
// that would release the locks which this process holds on it.
func create(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), safefile.PrivateDir); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, safefile.PrivateFile)
	if err != nil {
		return err
	}
	return file.Close()
}

func (x *Index) connect() (err error) {
	name := ":memory:"
	if x.path != "" {
		name = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(x.path), "/")}).String()
	}
	if x.db, err = sql.Open("sqlite", name+"?mode=rw&_txlock=immediate"); err == nil {
		x.db.SetMaxOpenConns(1)
	}
	return err
}

// Close releases the file.
func (x *Index) Close() error {
	if x.spare != nil {
		_ = x.spare.Close() // in memory, so nothing can be lost
	}
	return x.db.Close()
}

func version() int32 {
	return int32(crc32.ChecksumIEEE(fmt.Append(nil, format, redact.Version, unicode.Version, schema))>>1 | 1)
}

func checkVersion(tx *sql.Tx) error {
	var found int32
	if err := tx.QueryRow("PRAGMA user_version").Scan(&found); err != nil || found == version() {
		return err
	}
	return errOtherVersion
}

// begin starts a transaction that waits for others until the deadline. One that writes first replaces
// the tables of another version.
func (x *Index) begin(write bool, deadline time.Time) (*sql.Tx, error) {
	wait, settings := longestWait, ""
	if !deadline.IsZero() {
		wait = max(0, time.Until(deadline))
	}
	if write {
		settings = writeSettings
	}
	if _, err := x.db.Exec(fmt.Sprintf("PRAGMA busy_timeout=%d; %s", wait.Milliseconds(), settings)); err != nil {
		return nil, err
	}
	tx, err := x.db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: !write})
	if err != nil {
		return nil, err
	}
	if err = checkVersion(tx); write && errors.Is(err, errOtherVersion) {
		_, err = tx.Exec(fmt.Sprint(schema, "PRAGMA user_version=", version()))
	}
	if err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return tx, nil
}

// repairing runs do, and once more on an empty index if it met damage.
func (x *Index) repairing(do func() error) error {
	err := do()
	if broken(err) {
		if err = x.reset(); err == nil {
			err = do()
		}
	}
	return err
}

// reset empties the file in place, so that others who have it open follow. Failing that, it moves to memory.
func (x *Index) reset() error {
	_ = x.db.Close()
	if os.Truncate(x.path, 0) != nil {
		x.path = ""
	}
	x.hidden = nil
	return x.connect()
}

// errDamaged is for content that SQLite accepts and we did not write.
var errDamaged = errors.New("the search index is damaged")

func code(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return codes.SQLITE_OK
}

// broken counts a plain SQL error too: our statements are fixed, so it means a table that is not as we made it.
func broken(err error) bool {
	c := code(err)
	return c == codes.SQLITE_CORRUPT || c == codes.SQLITE_NOTADB || c == codes.SQLITE_ERROR || c == codes.SQLITE_CONSTRAINT ||
		errors.Is(err, errDamaged)
}

func unwritable(err error) bool {
	c := code(err)
	return c == codes.SQLITE_READONLY || c == codes.SQLITE_CANTOPEN || c == codes.SQLITE_PERM || c == codes.SQLITE_FULL || c == codes.SQLITE_IOERR
}

func busy(err error) bool { return code(err) == codes.SQLITE_BUSY }
