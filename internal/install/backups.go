package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"takeover/internal/config"
)

const backupsVersion = 1

// backups keeps each file as it was before install first changed it. They live
// in the state folder because settings can hold secrets, and projects get published.
type backups struct {
	Version int      `json:"version"`
	Files   []backup `json:"files"`
	dir     string
}

type backup struct {
	Target
	Copy string `json:"copy,omitempty"` // empty if install created the file
}

// Target is a file as one scope changes it. Scopes may share a file.
type Target struct {
	Path    string `json:"path"`
	Project string `json:"project,omitempty"`
}

// openBackups takes a damaged index for an empty one. Uninstall then still
// removes our entries, and only cannot tell which empty lists were there before.
func openBackups() (*backups, error) {
	dir, err := config.StateDir("backups")
	if err != nil {
		return nil, err
	}
	b := &backups{dir: dir}
	if data, err := ReadFile(b.index()); err != nil || json.Unmarshal(data, b) != nil {
		b = &backups{dir: dir}
	}
	if b.Version > backupsVersion {
		return nil, fmt.Errorf("%s was written by a newer takeover; use that one", b.index())
	}
	b.Version = backupsVersion
	return b, nil
}

func (b *backups) index() string { return filepath.Join(b.dir, "index.json") }

func (b *backups) find(t Target) int {
	return slices.IndexFunc(b.Files, func(entry backup) bool { return entry.Target == t })
}

// original returns nil if the file did not exist, or has no backup.
func (b *backups) original(t Target) []byte {
	at := b.find(t)
	if at < 0 || b.Files[at].Copy == "" {
		return nil
	}
	data, _ := ReadFile(filepath.Join(b.dir, b.Files[at].Copy))
	return data
}

func (b *backups) keep(t Target, data []byte) error {
	entry := backup{Target: t}
	if data != nil {
		sum := sha256.Sum256([]byte(t.Path + "\x00" + t.Project))
		entry.Copy = fmt.Sprintf("%x-%s", sum[:4], strings.TrimPrefix(filepath.Base(t.Path), "."))
		if err := writeFile(filepath.Join(b.dir, entry.Copy), data); err != nil {
			return err
		}
	}
	b.Files = append(slices.DeleteFunc(b.Files, func(old backup) bool { return old.Target == t }), entry)
	return b.save()
}

func (b *backups) drop(t Target) error {
	at := b.find(t)
	if at < 0 {
		return nil
	}
	if name := b.Files[at].Copy; name != "" {
		_ = os.Remove(filepath.Join(b.dir, name))
	}
	b.Files = slices.Delete(b.Files, at, at+1)
	return b.save()
}

func (b *backups) save() error {
	data, err := json.MarshalIndent(b, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(b.index(), append(data, '\n'))
}

// projects lists those that install --project has been run in.
func (b *backups) projects() []string {
	var roots []string
	for _, entry := range b.Files {
		if entry.Project != "" && !slices.Contains(roots, entry.Project) {
			roots = append(roots, entry.Project)
		}
	}
	return roots
}
