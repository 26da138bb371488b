package search

import (
	"cmp"
	"database/sql"
	"fmt"
	"time"
)

// positionBits is how much of a key is the position. It allows a document about 10 GB of text.
const positionBits = 24

// key is a passage's row in the tables: its document's number, then its position.
type key int64

func firstKey(document int) key { return key(document) << positionBits }
func lastKey(document int) key  { return firstKey(document+1) - 1 }
func (k key) document() int     { return int(k >> positionBits) }
func (k key) position() int     { return int(k & (1<<positionBits - 1)) }

// tables is a transaction, with each statement prepared once.
type tables struct {
	*sql.Tx
	prepared map[string]*sql.Stmt
}

func newTables(tx *sql.Tx) *tables { return &tables{tx, map[string]*sql.Stmt{}} }

func (t *tables) statement(query string) (stmt *sql.Stmt, err error) {
	if stmt = t.prepared[query]; stmt == nil {
		stmt, err = t.Prepare(query)
		t.prepared[query] = stmt
	}
	return stmt, err
}

func (t *tables) exec(query string, args ...any) error {
	stmt, err := t.statement(query)
	if err == nil {
		_, err = stmt.Exec(args...)
	}
	return err
}

func (t *tables) query(query string, args ...any) (*sql.Rows, error) {
	stmt, err := t.statement(query)
	if err != nil {
		return nil, err
	}
	return stmt.Query(args...)
}

// each runs a query, and calls row after scanning each into fields.
func each(rows *sql.Rows, err error, row func() bool, fields ...any) error {
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return cmp.Or(rows.Err(), fmt.Errorf("%w: %w", errDamaged, err))
		}
		if !row() {
			break
		}
	}
	return rows.Err()
}

// one scans the first row into fields, and leaves them alone if there is none.
func one(rows *sql.Rows, err error, fields ...any) error {
	return each(rows, err, func() bool { return false }, fields...)
}

// passages yields those from first to last, until yield returns false.
func (t *tables) passages(first, last key, yield func(key, Passage) bool) error {
	var k, at int64
	var p Passage
	rows, err := t.query("SELECT key, n, part, speaker, time, branch, text FROM passages WHERE key BETWEEN ? AND ?", int64(first), int64(last))
	return each(rows, err, func() bool {
		p.Time = fromMillis(at)
		return yield(key(k), p)
	}, &k, &p.N, &p.Part, (*string)(&p.Speaker), &at, &p.Branch, &p.Text)
}

func (t *tables) document(number int) (d Document, err error) {
	var created int64
	rows, err := t.query("SELECT id, kind, session, agent, project, title, branch, created, replaced FROM documents WHERE number = ?", number)
	err = one(rows, err, &d.ID, &d.Kind, &d.Session, &d.Agent, &d.Project, &d.Title, &d.Branch, &created, &d.Replaced)
	d.Created = fromMillis(created)
	return d, err
}

// fromMillis undoes UnixMilli, for the zero time too.
func fromMillis(ms int64) time.Time { return time.UnixMilli(ms).UTC() }
