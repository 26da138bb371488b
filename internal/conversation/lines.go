package conversation

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	utf8Mark = "\xef\xbb\xbf"
	zstdMark = "\x28\xb5\x2f\xfd"
)

// A logFile gives the text of a log. Offsets count bytes of that text, even if the file is compressed.
type logFile struct {
	io.Reader
	file    *os.File
	size    int64
	encoded bool // so it can only be read from its start
}

func statLog(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("no transcript at %s: %w", path, fs.ErrNotExist)
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is %w: it is not a regular file", path, ErrNotTranscript)
	}
	return info, err
}

// openLog opens a log for reading from offset up to the size that it has now.
func openLog(path string, offset int64) (*logFile, error) {
	info, err := statLog(path) // before opening, which would wait on a pipe
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	log := &logFile{file: file, size: info.Size(), encoded: true}
	var mark [4]byte
	_, _ = file.ReadAt(mark[:], 0) // a short file has no mark
	switch {
	case string(mark[:]) == zstdMark:
		log.Reader, err = zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	case string(mark[:2]) == "\xff\xfe", string(mark[:2]) == "\xfe\xff":
		log.Reader = transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	default:
		log.Reader, log.encoded = io.NewSectionReader(file, offset, max(0, log.size-offset)), false
		return log, nil
	}
	if err == nil {
		_, err = io.Copy(io.Discard, io.LimitReader(log, offset))
	}
	if err != nil {
		log.close()
		return nil, fmt.Errorf("cannot read the compressed transcript %s: %w", path, err)
	}
	return log, nil
}

func (l *logFile) close() { _ = l.file.Close() } // nothing was written

// lines calls each with every line and its length in the log, until that
// returns false. A last line that is still being written is left for next time.
func (l *logFile) lines(each func(line string, size int64) bool) error {
	var long longLine
	for buf := make([]byte, firstChunkSize); ; {
		n, err := l.Read(buf)
		for piece := range strings.Lines(string(buf[:n])) {
			line, size := piece, int64(len(piece))
			if ended := piece[len(piece)-1] == '\n'; !ended || long.size > 0 {
				if long.add(piece); !ended {
					break
				}
				line, size = long.take()
			}
			if !each(strings.TrimPrefix(line, utf8Mark), size) {
				return nil
			}
		}
		switch {
		case errors.Is(err, io.EOF):
			line, size := long.take()
			if line = strings.TrimPrefix(line, utf8Mark); line != "" && (line[0] != '{' || gjson.Valid(line) || strings.Contains(line, "}\r{")) {
				each(line, size)
			}
			return nil
		case err != nil && l.encoded:
			return fmt.Errorf("cannot read the compressed transcript %s: %w", l.file.Name(), err)
		case err != nil:
			return err
		case len(buf) < chunkSize:
			buf = make([]byte, chunkSize)
		}
	}
}

// A longLine gathers a line that spans chunks. Past maxLine it keeps only the
// end, which leaves a whole record if the middle was one string, such as an image.
type longLine struct {
	pieces []string
	size   int64
	cut    int // how many pieces come before the gap, if there is one
}

func (l *longLine) add(piece string) {
	if l.size += int64(len(piece)); l.size > maxLine && l.cut == 0 {
		l.cut = len(l.pieces)
	}
	if l.pieces = append(l.pieces, piece); l.cut > 0 && len(l.pieces) > l.cut+4 {
		l.pieces = slices.Delete(l.pieces, l.cut, l.cut+1)
	}
}

func (l *longLine) take() (line string, size int64) {
	kept := 0
	for _, piece := range l.pieces {
		kept += len(piece)
	}
	if int64(kept) < l.size {
		// An escape that was cut in two would end the string.
		const escape = `\u0123456789abcdefABCDEF`
		l.pieces[l.cut-1] = strings.TrimRight(l.pieces[l.cut-1], escape) + strings.TrimSpace(gap)
		l.pieces[l.cut] = strings.TrimLeft(l.pieces[l.cut], `\"`)
	}
	line, size = strings.Join(l.pieces, ""), l.size
	*l = longLine{}
	return line, size
}

// Backward yields the whole lines of a log from last to first, as far as any caller has use for.
func Backward(path string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		log, err := openLog(path, 0)
		if err != nil {
			yield("", err)
			return
		}
		defer log.close()
		var text io.ReaderAt = log.file
		end := log.size
		if log.encoded {
			var last []byte
			err = log.lines(func(line string, _ int64) bool {
				if last = append(last, line...); len(last) > 2*maxLine {
					last = slices.Delete(last, 0, maxLine)
				}
				return true
			})
			text, end = bytes.NewReader(last), int64(len(last))
		}
		size, floor := end, max(0, end-maxBackward)
		for window := int64(firstChunkSize); err == nil && end > floor; window *= 2 {
			start := max(floor, end-window)
			buf := make([]byte, end-start)
			if _, err = text.ReadAt(buf, start); err != nil {
				break
			}
			for len(buf) > 0 {
				at := bytes.LastIndexByte(buf[:len(buf)-1], '\n') + 1
				if at == 0 && start > floor {
					break // the line begins before this window
				}
				line := strings.TrimPrefix(string(buf[at:]), utf8Mark)
				if (end != size || gjson.Valid(line)) && !yield(line, nil) {
					return
				}
				buf, end, window = buf[:at], start+int64(at), min(window, chunkSize)
			}
		}
		if err != nil {
			yield("", err)
		}
	}
}

// checksum identifies the text of a log up to offset by its two ends.
func checksum(path string, offset int64) string {
	var ends []byte
	for _, start := range []int64{0, max(0, offset-checkedBytes)} {
		log, err := openLog(path, start)
		if err != nil {
			return ""
		}
		end, _ := io.ReadAll(io.LimitReader(log, min(offset, checkedBytes))) // less is another sum
		ends = append(ends, end...)
		log.close()
	}
	return fileName(string(ends))
}

// Opening returns the first line of a log, or "" if that cannot be read.
func Opening(path string) (first string) {
	if log, err := openLog(path, 0); err == nil {
		defer log.close()
		_ = log.lines(func(line string, _ int64) bool { // whoever reads on meets the error
			first = line
			return strings.TrimSpace(line) == ""
		})
	}
	return first
}
