package repo

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"

	"takeover/internal/safefile"
)

// looseNames says that the system's usual disks take several spellings of a name for one.
const looseNames = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// realPath returns the one spelling of a path that exists: absolute, with
// symlinks and junctions resolved, and with each name as the disk stores it.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = resolveLinks(path)
	}
	if err == nil && runtime.GOOS == "darwin" {
		path = storedSpelling(path)
	}
	return path, err
}

// realOrAsGiven is realPath for as much of an absolute path as still exists.
func realOrAsGiven(path string) string {
	if resolved, err := realPath(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realOrAsGiven(parent), filepath.Base(path))
	}
	return path
}

// storedSpelling gives each name the letter case and Unicode form that its folder lists.
func storedSpelling(path string) string {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if parent == path {
		return path
	}
	parent = storedSpelling(parent)
	spelling := name
	if folder, err := os.Open(parent); err == nil {
		listed, _ := folder.Readdirnames(0)
		_ = folder.Close()
		for _, stored := range listed {
			if stored == name {
				return filepath.Join(parent, name)
			}
			if spelledAlike(stored, name) {
				spelling = stored
			}
		}
	}
	return filepath.Join(parent, spelling)
}

func spelledAlike(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

// samePath compares resolved paths, of which either may be gone.
func samePath(a, b string) bool {
	return a == b || looseNames && spelledAlike(a, b) && (!exists(a) || !exists(b) || safefile.SameFile(a, b))
}

func exists(elem ...string) bool {
	_, err := os.Stat(filepath.Join(elem...))
	return err == nil
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func subfolders(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
