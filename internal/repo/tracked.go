package repo

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/safefile"
)

// Tracks reports whether git tracks the file of that name at the root.
func (r Repo) Tracks(name string) (bool, error) {
	tracked, err := r.trackedAs(name)
	return tracked != "", err
}

// TracksClean is Tracks, and also reports whether the file is as HEAD has it.
// Neither starts a process when git's index plainly lacks the name.
func (r Repo) TracksClean(name string) (tracked, clean bool, err error) {
	if name, err = r.trackedAs(name); name == "" {
		return false, false, err
	}
	changes, err := r.git(gitWait, "status", "--porcelain", "--untracked-files=no", "--", ":(literal)"+name)
	return true, err == nil && changes == "", err
}

// trackedAs returns git's spelling of the file's name, or "".
func (r Repo) trackedAs(name string) (string, error) {
	if !r.InGit() || r.indexLacks(name) {
		return "", nil
	}
	out, err := r.git(gitWait, "ls-files", "-z", "--", ":(icase,literal)"+name)
	for listed := range strings.SplitSeq(out, "\x00") {
		if listed == name || safefile.SameFile(filepath.Join(r.Root, listed), filepath.Join(r.Root, name)) {
			return listed, nil
		}
	}
	return "", err
}

// indexLacks reports whether name, in any letter case, is surely not in the index.
// In versions 2 and 3 of gitformat-index(5), an entry has its name's length, perhaps
// two bytes of flags, the name, and a NUL. Version 4 abbreviates names.
func (r Repo) indexLacks(name string) bool {
	index, err := safefile.ReadLimited(filepath.Join(r.gitDir, "index"), maxGitFile)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	if !bytes.HasPrefix(index, []byte("DIRC\x00\x00\x00\x02")) && !bytes.HasPrefix(index, []byte("DIRC\x00\x00\x00\x03")) {
		return false
	}
	length, ended := []byte{byte(len(name))}, []byte(name+"\x00")
	for _, rest, found := bytes.Cut(index, length); found; _, rest, found = bytes.Cut(rest, length) {
		for _, flags := range [...]int{0, 2} {
			if end := flags + len(ended); end <= len(rest) && bytes.EqualFold(rest[flags:end], ended) {
				return false
			}
		}
	}
	files, _ := os.ReadDir(r.gitDir)
	isSplit := slices.ContainsFunc(files, func(file fs.DirEntry) bool { return strings.HasPrefix(file.Name(), "sharedindex.") })
	return !isSplit
}
