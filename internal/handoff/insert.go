package handoff

import (
	"cmp"
	"encoding/json"
	"slices"
)

// oldest returns the record that was saved first, preferring one not in spared.
func (t *transaction) oldest(spared []string) (*head, error) {
	var fallback *head
	for data := range t.index.from(t.index.Passed) {
		var line indexLine
		if json.Unmarshal(data, &line) != nil {
			return nil, errBadIndex
		}
		h, _ := t.existing(line.Key) // one that cannot be read must not stop the save
		switch {
		case h == nil || line.Gone || h.Saved != line.Saved:
			if fallback == nil {
				t.index.Passed += int64(len(data))
			}
		case !slices.Contains(spared, h.Key):
			return h, nil
		case fallback == nil:
			fallback = h
		}
	}
	return fallback, nil
}

// insert saves r as the newest record. The records in r.Displaces leave, and so
// does the oldest if the store is full. Never more than one is evicted, so that
// a process with a lower HANDOFF_MAX_COUNT than the others cannot empty the store.
func (t *transaction) insert(r *record, spared []string) (Receipt, error) {
	receipt := r.receipt()
	old, err := t.existing(r.Key)
	if err != nil {
		return Receipt{}, err
	}
	var oldest *head
	if old == nil && len(r.Displaces) == 0 && t.limits.Count > 0 && t.index.Count >= t.limits.Count {
		oldest, err = t.oldest(spared)
		if err != nil && t.rebuild() == nil {
			oldest, err = t.oldest(spared)
		}
		if err != nil {
			return Receipt{}, err
		}
		if oldest != nil {
			r.Displaces, receipt.Evicted = []displacement{{oldest.Key, oldest.Saved, Evicted}}, oldest.Key
		}
	}
	r.Saved = t.next()
	if old != nil && old.Position != 0 && !slices.Contains(spared, r.Key) {
		r.Position = old.Position
	} else if r.Position == 0 {
		r.Position = r.Saved
	}
	if receipt.Replaced = old != nil; receipt.Replaced {
		err = t.overwrite(r)
	} else if err = t.write(r); err == nil {
		t.index.Count++
	}
	if err != nil {
		return Receipt{}, err
	}
	for _, d := range r.Displaces {
		if t.remove(d.Key, d.Reason) != nil {
			t.needsRebuild = true // r is safe, and the rebuild tries again
		}
	}
	if displaced := cmp.Or(old, oldest); displaced != nil {
		receipt.Dropped = t.limitTrash(displaced)
	}
	return receipt, nil
}

func (r *record) receipt() Receipt {
	return Receipt{Key: r.Key, Title: r.Title, ConversationBytes: r.Size, MessageCount: r.MessageCount}
}
