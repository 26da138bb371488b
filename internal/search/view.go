package search

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// view reads one file as it was at one moment.
type view struct {
	*tables
	sizes     map[int]int // passages, by the number of each document that may be found
	documents map[int]Document
}

// reading calls read with a view of each index. One found damaged is rebuilt, and read called again.
func reading(indexes []*Index, since, deadline time.Time, read func([]*view) error) error {
	attempt := func(indexes ...*Index) error {
		var views []*view
		for _, index := range indexes {
			for x := index; x != nil; x = x.spare {
				tx, err := x.begin(false, deadline)
				if empty(err) {
					continue
				} else if err != nil {
					return err
				}
				defer func() { _ = tx.Rollback() }()
				v := &view{newTables(tx), map[int]int{}, map[int]Document{}}
				if err := v.loadSizes(since, x.hidden); err != nil {
					return err
				}
				views = append(views, v)
			}
		}
		return read(views)
	}
	err := attempt(indexes...)
	if !broken(err) {
		return err
	}
	for _, x := range indexes {
		if broken(attempt(x)) {
			if err := x.reset(); err != nil {
				return err
			}
			_ = x.Sync(x.sources, deadline, nil) // the first Sync reported what cannot be read
		}
	}
	return attempt(indexes...)
}

// Keys come from SQLite joined into one string, which is several times quicker than a row for each.
func parseKeys(list string) ([]key, error) {
	all := make([]key, 0, strings.Count(list, ",")+1)
	for digits := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		n, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return nil, errDamaged
		}
		all = append(all, key(n))
	}
	return all, nil
}

func (v *view) keys(query string, args ...any) ([]key, error) {
	var list string
	rows, err := v.query(query, args...)
	if err := one(rows, err, &list); err != nil {
		return nil, err
	}
	return parseKeys(list)
}

func (v *view) loadSizes(since time.Time, hidden map[string]bool) error {
	ends, err := v.keys("SELECT coalesce(group_concat(number << ? | size), '') FROM documents WHERE latest >= ?", positionBits, since.UnixMilli())
	v.sizes = make(map[int]int, len(ends))
	for _, end := range ends {
		v.sizes[end.document()] = end.position()
	}
	for id := range hidden {
		var number int
		rows, failure := v.query("SELECT number FROM documents WHERE id = ?", id)
		if failure = one(rows, failure, &number); failure != nil {
			return failure
		}
		delete(v.sizes, number)
	}
	return err
}

// newestFirst lists the documents of a table that may be found.
func (v *view) newestFirst(table string) (documents []int, err error) {
	var number int
	rows, err := v.query("SELECT number FROM " + table + " ORDER BY latest DESC")
	err = each(rows, err, func() bool {
		if v.sizes[number] > 0 {
			documents = append(documents, number)
		}
		return true
	}, &number)
	return documents, err
}

// match is the FTS5 query for a term. A term holds no quote, so no text can be taken for syntax.
func match(term string) string { return `"` + term + `"` }

// find returns in order the passages that an FTS5 query matches.
func (v *view) find(query string) ([]key, error) { return v.findWithin(query, 0, math.MaxInt64) }

func (v *view) findWithin(query string, first, last key) ([]key, error) {
	keys, err := v.keys("SELECT coalesce(group_concat(rowid), '') FROM words(?) WHERE rowid BETWEEN ? AND ?", query, int64(first), int64(last))
	return v.visible(keys), err
}

func (v *view) visible(keys []key) []key {
	slices.Sort(keys)
	document, size := -1, 0
	return slices.DeleteFunc(keys, func(k key) bool {
		if k.document() != document {
			document, size = k.document(), v.sizes[k.document()]
		}
		return k.position() >= size
	})
}

// hit loads a passage with its document.
func (v *view) hit(k key) (h Hit, err error) {
	if h.Document = v.documents[k.document()]; h.Document.ID == "" {
		if h.Document, err = v.document(k.document()); err != nil {
			return h, err
		}
		v.documents[k.document()] = h.Document
	}
	err = v.passages(k, k, func(_ key, p Passage) bool { h.Passage = p; return false })
	if err == nil && h.Passage.Text == "" {
		err = errDamaged
	}
	return h, err
}

// within returns the part of sorted keys that is in a document.
func within(keys []key, document int) []key {
	start, _ := slices.BinarySearch(keys, firstKey(document))
	end, _ := slices.BinarySearch(keys, firstKey(document+1))
	return keys[start:end]
}

func holds(keys []key, k key) bool {
	_, found := slices.BinarySearch(keys, k)
	return found
}
