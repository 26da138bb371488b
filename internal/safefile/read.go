package safefile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
)

// ReadLimited reads a regular file of at most limit bytes.
func ReadLimited(path string, limit int64) ([]byte, error) {
	var content bytes.Buffer
	err := readInto(&content, path, limit)
	return content.Bytes(), err
}

// ReadString is ReadLimited without the copy that would make a string of a large file.
func ReadString(path string, limit int64) (string, error) {
	var content strings.Builder
	err := readInto(&content, path, limit)
	return content.String(), err
}

type buffer interface {
	io.Writer
	Grow(n int)
}

func readInto(content buffer, path string, limit int64) error {
	file, err := Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return fmt.Errorf("%s is over the limit of %d MiB", path, limit>>20)
	}
	content.Grow(int(info.Size()) + bytes.MinRead)
	_, err = io.Copy(content, file)
	return err
}

// SameFile reports whether both paths exist and lead to one file or folder.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
