package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"path"
	"strings"
)

// entry is a file in an archive. It carries nothing of the machine that built it.
type entry struct {
	name string
	data []byte
}

func modeOf(name string) fs.FileMode {
	isProgram := strings.Count(name, "/") == 1 && strings.TrimSuffix(path.Base(name), ".exe") == "takeover"
	if isProgram || path.Ext(name) == ".sh" {
		return 0o755
	}
	return 0o644
}

func readEntries(dir fs.FS) ([]entry, error) {
	var entries []entry
	err := fs.WalkDir(dir, ".", func(name string, found fs.DirEntry, err error) error {
		if err != nil || found.IsDir() {
			return err
		}
		data, err := fs.ReadFile(dir, name)
		entries = append(entries, entry{name, data})
		return err
	})
	return entries, err
}

func tarred(entries []entry) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Size: int64(len(e.data)), Mode: int64(modeOf(e.name)), ModTime: releaseTime()}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(e.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func zipped(entries []entry) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: releaseTime()}
		header.SetMode(modeOf(e.name))
		file, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(e.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
