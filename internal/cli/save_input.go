package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"takeover/internal/agent/claude"
	"takeover/internal/text"
)

// redirected reports whether stdin is a pipe or a file, and not what a terminal or an agent's shell gives every command.
func redirected(stdin *os.File) bool {
	info, err := stdin.Stat()
	if err != nil || info.Mode()&fs.ModeCharDevice != 0 {
		return false
	}
	return info.Mode()&fs.ModeSocket == 0 || !claude.IsClientSocket(stdin)
}

// readInput reads the file that --file names, if it was given, or else standard input.
func (a *app) readInput(h handoffs, path string, given bool) (content string, err error) {
	input, name := a.stdin, "standard input"
	if given && path == "" {
		return "", errors.New("--file is empty")
	}
	if given && path != "-" {
		if input, err = os.Open(path); err != nil {
			return "", err
		}
		defer func() { _ = input.Close() }()
		name = path
	}
	content, err = readText(input, name, h.settings.ConversationBytes)
	if err == nil && !utf8.ValidString(content) {
		a.note("the text is not all UTF-8: load --raw gives its bytes back, but MCP and HTTP will show \ufffd for some")
	}
	return content, err
}

// readText returns the bytes of r as they are, except that UTF-16 becomes UTF-8.
// It stops early at input that cannot be within limit.
func readText(r io.Reader, name string, limit int) (string, error) {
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
		if content, err = text.Decode(content); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
	}
	if strings.TrimSpace(content) == "" {
		return "", fmt.Errorf("%s is empty, so nothing was saved", name)
	}
	return content, nil
}
