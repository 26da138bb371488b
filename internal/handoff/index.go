package handoff

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"slices"

	"takeover/internal/safefile"
)

// The index is a header of fixed size and then a line of JSON for each change to
// a record. The header alone gives the count, and the first line still in force
// names the oldest record, so a save costs the same however many there are.
//
// It is never synced. A kill leaves Dirty set; a power cut or a change by hand
// leaves a FolderTime or Checksum that does not match. Each leads to a rebuild.
const (
	indexVersion = 1
	headerSize   = 512
	// The index is rewritten when it has this many lines more than two per record.
	spareLines = 200
)

var errBadIndex = errors.New("the store's index is damaged")

type header struct {
	Version    int    `json:"takeover_index"`
	Dirty      bool   `json:"dirty"`
	FolderTime int64  `json:"folder_time"` // when records/ last changed
	Edition    int64  `json:"edition"`     // changes when the lines are rewritten
	Size       int64  `json:"size"`        // of the lines
	Checksum   uint32 `json:"checksum"`    // of the lines
	Lines      int    `json:"lines"`
	Passed     int64  `json:"passed"` // no line before this offset is in force
	Count      int    `json:"count"`
	Skipped    int    `json:"skipped"` // files in records/ that could not be read

	Counter     int   `json:"counter"`
	LastComment int   `json:"last_comment"`
	LatestTime  int64 `json:"latest_time"` // the latest that the clock has shown, in milliseconds
	SweptDay    int64 `json:"swept_day"`
	TrashBytes  int64 `json:"trash_bytes"` // as counted towards its limit; too high until the next sweep
}

func (h header) encode() []byte {
	data := bytes.Repeat([]byte{' '}, headerSize)
	copy(data, JSON(h))
	data[headerSize-1] = '\n'
	return data
}

type indexLine struct {
	head
	Gone bool `json:"gone,omitempty"`
}

// listing is the index as far as this process has read it.
type listing struct {
	edition, size int64
	checksum      uint32
	byKey         map[string]*head
	ordered       []*head // by position; nil after a change
}

// index is the open index. It is used only under the store's lock.
type index struct {
	header
	path  string
	file  *os.File    // nil when the index cannot be written, as on a full disk
	lines io.ReaderAt // the file, or the same content in memory
	known *listing
}

// open reports whether the index can be trusted. If not, its counters may still be of use.
func (x *index) open(folderTime int64) bool {
	file, err := os.OpenFile(x.path, os.O_RDWR, 0)
	if err != nil {
		return false
	}
	x.file, x.lines = file, file
	data := make([]byte, headerSize)
	if _, err := file.ReadAt(data, 0); err != nil || json.Unmarshal(data, &x.header) != nil {
		x.header = header{}
		return false
	}
	info, err := file.Stat()
	return err == nil && x.Version == indexVersion && !x.Dirty && x.FolderTime == folderTime &&
		x.Size == info.Size()-headerSize && 0 <= x.Passed && x.Passed <= x.Size
}

func (x *index) close() {
	if x.file != nil {
		_ = x.file.Close()
		x.file = nil
	}
}

// discard gives up on an index that cannot be kept right. The next command rebuilds it.
func (x *index) discard() {
	x.close()
	_ = os.Remove(x.path)
}

func (x *index) writeAt(data []byte, offset int64) {
	if x.file == nil {
		return
	}
	if _, err := x.file.WriteAt(data, offset); err != nil {
		x.discard()
	}
}

func (x *index) writeHeader() { x.writeAt(x.encode(), 0) }

// rewrite replaces the lines with one for each of heads.
func (x *index) rewrite(heads []*head) {
	heads = slices.SortedFunc(slices.Values(heads), func(a, b *head) int { return cmp.Compare(a.Saved, b.Saved) })
	data, byKey := make([]byte, headerSize), make(map[string]*head, len(heads))
	for _, h := range heads {
		h.Displaces = nil
		data, byKey[h.Key] = appendLine(data, h), h
	}
	x.Version, x.Edition, x.Passed = indexVersion, rand.Int64(), 0
	x.Size, x.Checksum = int64(len(data)-headerSize), crc32.ChecksumIEEE(data[headerSize:])
	x.Lines, x.Count = len(heads), len(heads)
	copy(data, x.encode())
	*x.known = listing{edition: x.Edition, size: x.Size, checksum: x.Checksum, byKey: byKey}

	x.discard()
	x.lines = bytes.NewReader(data)
	if safefile.ReplaceUnsynced(x.path, data, safefile.PrivateFile) != nil {
		return
	}
	if file, err := os.OpenFile(x.path, os.O_RDWR, 0); err == nil {
		x.file, x.lines = file, file
	}
}

func (x *index) add(line indexLine) {
	line.Displaces = nil
	data := appendLine(nil, &line)
	x.writeAt(data, headerSize+x.Size)
	x.Size += int64(len(data))
	x.Checksum = crc32.Update(x.Checksum, crc32.IEEETable, data)
	x.Lines++
}

func (x *index) needsCompacting() bool { return x.Lines > 2*x.Count+spareLines }

// from yields the lines that begin at offset or later.
func (x *index) from(offset int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		reader := bufio.NewReader(io.NewSectionReader(x.lines, headerSize+offset, x.Size-offset))
		for {
			if line, _ := reader.ReadBytes('\n'); len(line) == 0 || !yield(line) {
				return
			}
		}
	}
}

// heads lists the records by position, reading only the lines that are new to this process.
func (x *index) heads() ([]*head, error) {
	known := x.known
	if known.byKey == nil || known.edition != x.Edition || known.size > x.Size {
		*known = listing{edition: x.Edition, byKey: map[string]*head{}}
	}
	if known.size < x.Size {
		data := make([]byte, x.Size-known.size)
		_, err := x.lines.ReadAt(data, headerSize+known.size)
		if err != nil || crc32.Update(known.checksum, crc32.IEEETable, data) != x.Checksum || known.apply(data) != nil {
			return nil, errBadIndex
		}
		known.size, known.checksum = x.Size, x.Checksum
	}
	if len(known.byKey) != x.Count {
		return nil, errBadIndex
	}
	if known.ordered == nil {
		known.ordered = slices.SortedFunc(maps.Values(known.byKey), func(a, b *head) int {
			return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.Saved, b.Saved))
		})
	}
	return known.ordered, nil
}

func (l *listing) apply(lines []byte) error {
	l.ordered = nil
	for data := range bytes.Lines(lines) {
		var line indexLine
		if err := json.Unmarshal(data, &line); err != nil {
			return err
		}
		if line.Gone {
			delete(l.byKey, line.Key)
		} else {
			l.byKey[line.Key] = &line.head
		}
	}
	return nil
}
