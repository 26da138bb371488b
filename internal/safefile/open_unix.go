//go:build unix

package safefile

import (
	"os"
	"syscall"
)

// Open opens a file for reading, without keeping anyone from replacing it.
func Open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // opening a pipe must not wait for a writer
}

// Rename moves a file over another, even one that is being read.
func Rename(from, to string) error { return os.Rename(from, to) }

func renameOrOverwrite(draft, path string) error { return Rename(draft, path) }
