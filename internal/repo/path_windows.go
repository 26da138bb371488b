package repo

import (
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// resolveLinks asks the system. To filepath.EvalSymlinks a junction is neither
// a link nor a folder, so it fails on any path below one.
func resolveLinks(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	if n, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &buffer[0], uint32(len(buffer)), 0); err == nil && int(n) < len(buffer) {
		final := windows.UTF16ToString(buffer[:n])
		if share, ok := strings.CutPrefix(final, `\\?\UNC\`); ok {
			return `\\` + share, nil
		}
		return strings.TrimPrefix(final, `\\?\`), nil
	}
	return path, nil // some virtual drives cannot name their files
}
