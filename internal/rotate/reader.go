package rotate

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"takeover/internal/safefile"
)

// Reader reads each line of a log once, across rotations. It keeps no file
// open between calls, since that would stop rotation on Windows.
type Reader struct {
	log    Log
	last   fs.FileInfo // the file that offset is in
	offset int64
}

// Reader returns a reader that starts at the oldest line.
func (l Log) Reader() *Reader { return &Reader{log: l} }

type openFile struct {
	*os.File
	info fs.FileInfo
}

// Read calls visit with each whole line written since the last call.
func (r *Reader) Read(visit func(line []byte)) error {
	if info, err := os.Stat(r.log.Path); err == nil && os.SameFile(info, r.last) && info.Size() == r.offset {
		return nil
	}
	files, err := r.openAll()
	defer func() {
		for _, file := range files {
			_ = file.Close()
		}
	}()
	if err != nil {
		return err
	}
	start := slices.IndexFunc(files, func(file openFile) bool { return os.SameFile(file.info, r.last) })
	for i := max(start, 0); i < len(files); i++ {
		file := files[i]
		if i != start || file.info.Size() < r.offset {
			r.last, r.offset = file.info, 0
		}
		data, err := io.ReadAll(io.NewSectionReader(file, r.offset, file.info.Size()-r.offset))
		if err != nil {
			return err
		}
		for line := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) {
			r.offset += int64(len(line))
			visit(line[:len(line)-1])
		}
	}
	return nil
}

// openAll opens the files under the lock, so that none moves meanwhile.
func (r *Reader) openAll() (files []openFile, err error) {
	if _, err := os.Stat(r.log.Path + ".lock"); err == nil {
		if unlock, err := r.log.lock(); err == nil {
			defer unlock()
		}
	}
	for _, name := range r.log.Files() {
		file, err := safefile.Open(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return files, err
		}
		info, err := file.Stat()
		files = append(files, openFile{file, info})
		if err != nil {
			return files, err
		}
	}
	return files, nil
}
