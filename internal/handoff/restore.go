package handoff

import (
	"fmt"
	"os"
	"slices"
)

// Restore implements [Service].
func (s *Store) Restore(key string, number int, replace bool) (receipt Receipt, err error) {
	if err = RequireKey(key); err == nil {
		err = s.transact(func(t *transaction) error {
			receipt, err = t.restore(key, number, replace)
			return err
		})
	}
	return receipt, s.logged("restore", receipt, err)
}

func (t *transaction) restore(key string, number int, replace bool) (Receipt, error) {
	name := fileName(key)
	for _, v := range t.trashed() {
		if v.name != name || number != 0 && v.number != number {
			continue
		}
		if newer, err := t.existing(key); err != nil {
			return Receipt{}, err
		} else if newer != nil && !replace {
			return Receipt{}, &Refusal{Kind: ErrKeyTaken, Message: fmt.Sprintf("a newer handoff has the key %.120q, so nothing was restored", key)}
		}
		r, err := readRecord(v.path)
		if err != nil {
			return Receipt{}, err
		}
		r.Displaces = nil
		receipt, err := t.insert(r, nil)
		if err == nil {
			_ = os.Remove(v.path)
		}
		return receipt, err
	}
	if number != 0 {
		return Receipt{}, notFound("the trash has no version %d of %.120q", number, key)
	}
	return Receipt{}, notFound("the trash has nothing with the key %.120q", key)
}

// ClearedKeys returns the keys that were cleared and not saved since, first cleared first.
func ClearedKeys(service Service) (keys []string, err error) {
	live, err := service.List()
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, info := range live {
		seen[info.Key] = true
	}
	trash, err := service.Trash()
	for _, removed := range trash {
		if !seen[removed.Key] && removed.Reason == Cleared {
			keys = append(keys, removed.Key)
		}
		seen[removed.Key] = true
	}
	slices.Reverse(keys)
	return keys, err
}
