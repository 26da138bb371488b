package handoff

import (
	"os"
	"slices"
)

// fileOverhead is about what a file takes besides its content. It bounds the number of small versions.
const fileOverhead = 4096

// sweepDaily erases the versions that have had their time.
func (t *transaction) sweepDaily() {
	now := t.now()
	today := now.Unix() / (24 * 60 * 60)
	if t.index.SweptDay == today {
		return
	}
	t.begin()
	t.index.SweptDay, t.index.TrashBytes = today, 0
	for _, v := range t.trashed() {
		if now.Sub(v.removed) > retention {
			_ = os.Remove(v.path)
		} else {
			t.index.TrashBytes += v.countedBytes()
		}
	}
}

// countedBytes is what a version counts towards the trash's limit. Only those count
// that pile up unasked; what someone cleared or merged always has its full time.
func (v version) countedBytes() int64 {
	if v.reason != Overwritten && v.reason != Evicted {
		return 0
	}
	info, err := os.Stat(v.path)
	if err != nil {
		return 0
	}
	return info.Size() + fileOverhead
}

// limitTrash follows the overwriting or eviction of displaced. It makes room for
// many saves at a time, and spares evicted versions while it can: they have no successor.
func (t *transaction) limitTrash(displaced *head) (dropped int) {
	t.index.TrashBytes += int64(displaced.Size+len(displaced.Summary)) + fileOverhead
	if t.index.TrashBytes <= t.trashLimit {
		return 0
	}
	versions := t.trashed()
	t.index.TrashBytes = 0
	for _, v := range versions {
		t.index.TrashBytes += v.countedBytes()
	}
	target := t.trashLimit * 9 / 10
	for _, reason := range []Reason{Overwritten, Evicted} {
		for at, v := range slices.Backward(versions) {
			if at == 0 || v.reason != reason || t.index.TrashBytes <= target { // the reply offers the newest for undo
				continue
			}
			if countedBytes := v.countedBytes(); os.Remove(v.path) == nil {
				t.index.TrashBytes -= countedBytes
				dropped++
			}
		}
	}
	return dropped
}
