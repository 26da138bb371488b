package handoff

import (
	"encoding/binary"
	"hash/crc32"
	"iter"
	"os"
	"path/filepath"

	"takeover/internal/safefile"
)

// A long conversation has a Bloom filter in filters/, which lets a query skip it
// unread: one bit is set for each run of 3 and of 6 bytes of its text in lower
// case. The file is those bits, one for each byte of the conversation, and then
// a CRC-32 of them and of the record's revision. It is a cache, and never synced.
const minFilteredBytes = 16 << 10 // a shorter conversation is as quickly read

type bloomFilter []byte

// runs yields the bit of each run in lower, in a filter of size bytes.
func runs(lower []byte, size int) iter.Seq[uint64] {
	const goldenRatio = 0x9E3779B97F4A7C15
	return func(yield func(uint64) bool) {
		var window uint64
		bit := func(run uint64) uint64 { return (run * goldenRatio >> 32) * uint64(size*8) >> 32 }
		for i, b := range lower {
			window = window<<8 | uint64(b)
			if i >= 2 && !yield(bit(window&(1<<24-1))) || i >= 5 && !yield(bit(window&(1<<48-1))) {
				return
			}
		}
	}
}

// mayHold is false only if the conversation does not hold lower.
func (f bloomFilter) mayHold(lower []byte) bool {
	for bit := range runs(lower, len(f)) {
		if f[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

func (f bloomFilter) checksum(h *head) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(f), crc32.IEEETable, []byte(h.revision()))
}

func (s *Store) filtersDir() string           { return filepath.Join(s.dir, "filters") }
func (s *Store) filterPath(key string) string { return filepath.Join(s.filtersDir(), fileName(key)) }

// decodeFilter returns nil unless data is the filter of this very revision.
func decodeFilter(data []byte, h *head) bloomFilter {
	end := len(data) - crc32.Size
	if end < 1 || bloomFilter(data[:end]).checksum(h) != binary.BigEndian.Uint32(data[end:]) {
		return nil
	}
	return data[:end]
}

// writeFilter needs the lock. It may fail: the conversation is then read instead.
func (s *Store) writeFilter(r *record) {
	if r.Size < minFilteredBytes {
		return
	}
	filter := make(bloomFilter, r.Size/8, r.Size/8+crc32.Size)
	for bit := range runs(appendLower(make([]byte, 0, r.Size), []byte(r.conversation)), len(filter)) {
		filter[bit/8] |= 1 << (bit % 8)
	}
	_ = os.Mkdir(s.filtersDir(), safefile.PrivateDir)
	_ = os.WriteFile(s.filterPath(r.Key), binary.BigEndian.AppendUint32(filter, filter.checksum(&r.head)), safefile.PrivateFile)
}

// dropFilter comes before any change to the record, so that no filter outlives its text.
func (t *transaction) dropFilter(key string) { _ = os.Remove(t.filterPath(key)) }
