package search

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"takeover/internal/redact"
)

// Erasing a passage's terms in place costs about as much as rewriting those of this many passages.
const eraseCost = 300

// sourceError is a failure of a source, not of the index.
type sourceError struct{ error }

// writer changes an index within one transaction.
type writer struct {
	*tables
	words *analyser
	// rewrite is set once terms have been deleted the quick way, which leaves them in the file until it is rewritten.
	rewrite bool
}

func (x *Index) write(wait time.Time, change func(*writer) error) error {
	tx, err := x.begin(true, wait)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	w := &writer{tables: newTables(tx), words: &x.words}
	if err = change(w); err == nil && w.rewrite {
		err = w.exec("INSERT INTO words(words) VALUES ('optimize')")
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

// find returns the number and stamp of a document, or 0.
func (w *writer) find(id string) (number int, stamp string, err error) {
	rows, err := w.query("SELECT number, stamp FROM documents WHERE id = ?", id)
	err = one(rows, err, &number, &stamp)
	return number, stamp, err
}

func (w *writer) remove(id string) error {
	number, _, err := w.find(id)
	if err != nil || number == 0 {
		return err
	}
	w.rewrite = true
	if _, err := w.keepPrefix(number, nil, newMarker(w.words)); err != nil {
		return err
	}
	return w.dropRows(number)
}

// dropRows is used in place of REPLACE, whose savepoint makes FTS5 write out its terms for every document.
func (w *writer) dropRows(number int) error {
	return cmp.Or(w.exec("DELETE FROM documents WHERE number = ?", number), w.exec("DELETE FROM spellings WHERE number = ?", number))
}

// put writes only the passages from the first that differs, as a conversation mostly grows at its end.
// Cut short by the deadline, it leaves the document without a stamp, to be finished later.
func (w *writer) put(source Source, deadline time.Time) error {
	number, stamp, err := w.find(source.ID)
	if err != nil || stamp == source.stamp() {
		return err
	}
	passages, err := source.Passages()
	if err != nil {
		return sourceError{err}
	}
	d := source.Document
	d.Title, _ = redact.Text(d.Title)
	passages, stamp = complete(d, passages), source.stamp()
	marks, size := newMarker(w.words), 0
	if number == 0 {
		rows, failure := w.query("SELECT coalesce(max(number), 0) + 1 FROM documents")
		err = one(rows, failure, &number)
	} else if size, err = w.keepPrefix(number, passages, marks); err == nil {
		err = w.dropRows(number)
	}
	for ; err == nil && size < len(passages); size++ {
		if late(deadline) {
			stamp = ""
			break
		}
		p, k := passages[size], int64(firstKey(number))+int64(size)
		err = cmp.Or(
			w.exec("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)", k, p.N, p.Part, string(p.Speaker), p.Time.UnixMilli(), p.Branch, p.Text),
			w.exec("INSERT INTO words(rowid, terms) VALUES (?, ?)", k, marks.terms(p)))
	}
	if err == nil && d.Kind != Conversation {
		err = w.exec("INSERT INTO spellings VALUES (?, ?)", number, spellings(passages))
	}
	if err != nil {
		return err
	}
	latest := d.Created.UnixMilli()
	for _, p := range passages {
		latest = max(latest, p.Time.UnixMilli())
	}
	return w.exec("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", number, d.ID, stamp, size, latest,
		d.Kind, d.Session, d.Agent, d.Project, d.Title, d.Branch, d.Created.UnixMilli(), d.Replaced)
}

// complete gives passages their document's date and branch where they have none, and a text its title.
func complete(d Document, passages []Passage) []Passage {
	var title []Passage
	if d.Kind != Conversation && d.Title != "" && !slices.ContainsFunc(passages, func(p Passage) bool { return strings.Contains(p.Text, d.Title) }) {
		title = []Passage{{N: 1, Text: d.Title + "\n"}}
	}
	passages = slices.Concat(title, passages)
	branch := d.Branch
	for i := range passages {
		p := &passages[i]
		p.Time = fromMillis(cmp.Or(p.Time, d.Created).UnixMilli())
		p.Branch = cmp.Or(p.Branch, branch)
		branch = p.Branch
	}
	return passages
}

// keepPrefix deletes a document's passages from the first that is not as in wanted, and returns how many
// are left, which marks has then seen.
func (w *writer) keepPrefix(number int, wanted []Passage, marks *marker) (kept int, err error) {
	var stale []Passage
	err = w.passages(firstKey(number), lastKey(number), func(_ key, p Passage) bool {
		if stale == nil && kept < len(wanted) && p == wanted[kept] {
			marks.terms(p)
			kept++
		} else {
			stale = append(stale, p)
		}
		return true
	})
	if err != nil || stale == nil {
		return kept, err
	}
	var total int
	rows, err := w.query("SELECT sum(size) FROM documents")
	if err := one(rows, err, &total); err != nil {
		return 0, err
	}
	w.rewrite = w.rewrite || len(stale)*eraseCost > total
	err = w.exec("INSERT INTO words(words, rank) VALUES ('secure-delete', ?)", !w.rewrite)
	first, old := int64(firstKey(number))+int64(kept), marks.clone()
	for i, p := range stale {
		if err == nil {
			err = w.exec("INSERT INTO words(words, rowid, terms) VALUES ('delete', ?, ?)", first+int64(i), old.terms(p))
		}
	}
	return kept, cmp.Or(err, w.exec("DELETE FROM passages WHERE key BETWEEN ? AND ?", first, int64(lastKey(number))))
}
