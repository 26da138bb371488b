package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"takeover/internal/config"
	"takeover/internal/safefile"
)

const (
	recordVersion   = 1
	socketDirPrefix = "takeover-"
	socketName      = "control"
)

// record is launches/ID.json, which says where a launch listens.
type record struct {
	Version int    `json:"v"`
	Socket  string `json:"socket"`
	path    string
}

func recordPath(id string) (string, error) {
	return config.StateDir("launches", filepath.Base(id)+".json")
}

func launchIDs() (ids []string, err error) {
	dir, err := config.StateDir("launches")
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if id, isRecord := strings.CutSuffix(entry.Name(), ".json"); isRecord {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func loadRecord(id string) (r record, err error) {
	if r.path, err = recordPath(id); err != nil {
		return r, err
	}
	data, err := os.ReadFile(r.path)
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(data, &r); err != nil {
		return r, fmt.Errorf("%s: %w", r.path, err)
	}
	return r, nil
}

func (r record) save() error {
	r.Version = recordVersion
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return safefile.ReplaceUnsynced(r.path, data, safefile.PrivateFile)
}

func (r record) remove() {
	_ = os.Remove(r.path)
	if dir, name := filepath.Split(r.Socket); name == socketName && strings.HasPrefix(filepath.Base(dir), socketDirPrefix) {
		_ = os.Remove(r.Socket)
		_ = os.Remove(dir)
	}
}
