//go:build unix

package repo

import "path/filepath"

func resolveLinks(path string) (string, error) { return filepath.EvalSymlinks(path) }
