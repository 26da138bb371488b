package transcript

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"strings"

	"takeover/internal/text"
)

// A logFile reads lines from either end of a log, up to the size it had when opened.
// A line is valid until the next is read.
type logFile struct {
	io.Closer
	data io.ReaderAt
	size int64
	long []byte // reused for lines that overflow a chunk
	err  error  // the first read that failed
}

func openLog(path string) (*logFile, error) {
	info, err := os.Stat(path) // before opening, which would wait on a pipe
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("no transcript at %s: %w", path, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is %w: it is not a regular file", path, ErrNotTranscript)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	log := &logFile{Closer: file, data: file, size: info.Size()}
	if mark := string(log.read(make([]byte, 2), 0)); (mark == "\xff\xfe" || mark == "\xfe\xff") && log.size <= maxUTF16File {
		decoded, err := text.Decode(log.read(make([]byte, log.size), 0))
		log.data, log.size, log.err = strings.NewReader(decoded), int64(len(decoded)), errors.Join(log.err, err)
	}
	return log, nil
}

func (l *logFile) close() { _ = l.Close() } // nothing was written

// read fills as much of buf as the log holds from offset on.
func (l *logFile) read(buf []byte, offset int64) []byte {
	n, err := l.data.ReadAt(buf[:max(0, min(int64(len(buf)), l.size-offset))], offset)
	if err != nil && !errors.Is(err, io.EOF) && l.err == nil {
		l.err = err
	}
	return buf[:n]
}

// span reads a line that overflows a chunk. Past maxLine it gives nothing.
func (l *logFile) span(start, end int64) []byte {
	if end-start > maxLine {
		return nil
	}
	if size := int(end - start); size > cap(l.long) {
		l.long = make([]byte, size+size/8)
	}
	return l.read(l.long[:end-start], start)
}

// lineEnd returns the offset after the next newline, or the end of the log.
func (l *logFile) lineEnd(buf []byte, offset int64) int64 {
	for {
		chunk := l.read(buf, offset)
		if n := bytes.IndexByte(chunk, '\n'); n >= 0 || len(chunk) == 0 {
			return offset + int64(n+1)
		}
		offset += int64(len(chunk))
	}
}

// lines yields each line from offset on, with the offset after it. A last line
// that is still being written is left for the next reader.
func (l *logFile) lines(offset int64) iter.Seq2[[]byte, int64] {
	return func(yield func([]byte, int64) bool) {
		buf := make([]byte, max(1, min(chunkSize, l.size-offset)))
		for {
			chunk := l.read(buf, offset)
			if len(chunk) == 0 {
				return
			}
			if chunk = chunk[:bytes.LastIndexByte(chunk, '\n')+1]; len(chunk) == 0 {
				end := l.lineEnd(buf, offset)
				line := l.span(offset, end)
				if end == l.size && halfWritten(line) || !yield(line, end) {
					return
				}
				offset = end
			}
			for line := range bytes.Lines(chunk) {
				if offset += int64(len(line)); !yield(line, offset) {
					return
				}
			}
		}
	}
}

func halfWritten(line []byte) bool {
	line = bytes.TrimPrefix(line, []byte("\xef\xbb\xbf"))
	return bytes.HasPrefix(line, []byte("{")) && !bytes.HasSuffix(line, []byte("\n")) && nestEnd(line, 0) < 0
}

// backward yields the lines from last to first, and gives up after limit bytes.
func (l *logFile) backward(limit int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		buf := make([]byte, tailChunkSize)
		end := l.size // of the line being looked for
		for high := l.size; high > 0 && l.size-high < limit; {
			low := max(0, high-int64(len(buf)))
			chunk := l.read(buf[:high-low], low)
			for rest := chunk; end > 0; {
				n := bytes.LastIndexByte(rest, '\n')
				if n < 0 && low > 0 {
					break
				}
				start := low + int64(n+1)
				var line []byte
				if end <= low+int64(len(chunk)) {
					line = chunk[start-low : end-low]
				} else {
					line = l.span(start, end)
				}
				if len(line) > 0 && !yield(line) {
					return
				}
				end, rest = start-1, rest[:max(n, 0)]
			}
			if high = low; len(buf) < chunkSize {
				buf = make([]byte, 2*len(buf))
			}
		}
	}
}
