// Package source gets the text of a handoff that is saved from the command line.
package source

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"takeover/internal/text"
)

// Redirected reports whether stdin is a pipe or a file. It is not at a terminal,
// nor in Claude Code's Bash tool. That gives a command the null device or, if
// the command has a "<" anywhere, a socket of the client's that never ends.
func Redirected(stdin *os.File) bool {
	info, err := stdin.Stat()
	if err != nil || info.Mode()&fs.ModeCharDevice != 0 {
		return false
	}
	return info.Mode()&fs.ModeSocket == 0 || strconv.Itoa(peerProcess(stdin)) != os.Getenv("CLAUDE_PID")
}

// File is Read for the file at path.
func File(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return Read(file, path, limit)
}

// Read returns the bytes of r as they are, except that UTF-16 becomes UTF-8.
// It stops early at input that cannot be within limit.
func Read(r io.Reader, name string, limit int) (string, error) {
	longest := 2*limit + 2 // as UTF-16, with its mark
	data, err := io.ReadAll(io.LimitReader(r, int64(longest)+1))
	if err != nil {
		return "", err
	}
	if len(data) > longest {
		return "", fmt.Errorf("%s is over the limit of %d bytes (HANDOFF_MAX_CONVERSATION_BYTES)", name, limit)
	}
	content := string(data)
	if !utf8.Valid(data) {
		if content, err = text.Decode(data); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
	}
	if strings.TrimSpace(content) == "" {
		return "", fmt.Errorf("%s is empty, so nothing was saved", name)
	}
	return content, nil
}
