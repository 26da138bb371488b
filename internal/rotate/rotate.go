// Package rotate appends lines to a log that many processes share, and keeps
// it to a bounded size. Nothing is synced: a power cut may take the last lines.
package rotate

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"time"

	"takeover/internal/safefile"
)

const lockWait = 200 * time.Millisecond

// Log is a file of lines. Once it reaches MaxBytes it becomes Path.1, the
// previous Path.1 becomes Path.2, and so on up to Generations.
type Log struct {
	Path        string
	MaxBytes    int64
	Generations int
}

// Files returns the names that the log can have, oldest first.
func (l Log) Files() []string {
	files := make([]string, 0, l.Generations+1)
	for n := l.Generations; n > 0; n-- {
		files = append(files, l.Path+"."+strconv.Itoa(n))
	}
	return append(files, l.Path)
}

// Append adds line, which must hold no newline, creating the log privately if needed.
func (l Log) Append(line []byte) error {
	// The lock keeps a line from landing in a file that a reader has finished.
	// A stuck holder is no reason to lose the line, only to put off rotating.
	if unlock, err := l.lock(); err == nil {
		defer unlock()
		if info, err := os.Stat(l.Path); err == nil && info.Size() >= l.MaxBytes {
			l.shift()
		}
	}
	file, err := os.OpenFile(l.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, safefile.PrivateFile)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line[:len(line):len(line)], '\n'))
	return errors.Join(err, file.Close())
}

func (l Log) lock() (unlock func(), err error) { return safefile.Lock(l.Path+".lock", lockWait) }

// shift moves files up only as far as the first free name. A rename that
// fails, as on Windows while a reader has the file open, then costs no
// generation when the next line tries again.
func (l Log) shift() {
	files := l.Files()
	free := len(files) - 2
	for ; free > 0; free-- {
		if _, err := os.Lstat(files[free]); errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	for i := max(free, 0); i < len(files)-1; i++ {
		if os.Rename(files[i+1], files[i]) != nil {
			return
		}
	}
}
