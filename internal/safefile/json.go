package safefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/tidwall/gjson"
)

const maxJSON = 64 << 20

// ErrNewer means that a file is in a format which this program is too old to write.
var ErrNewer = errors.New("written by a newer takeover")

// ReadJSON returns the value in the state file at path.
func ReadJSON[T any](path string) (value T, err error) {
	data, err := ReadLimited(path, maxJSON)
	if err == nil && json.Unmarshal(data, &value) != nil {
		err = fmt.Errorf("%s is damaged", path)
	}
	return value, err
}

// WriteJSON replaces the state file at path with v, making its folder if need be.
// It refuses, with ErrNewer, to replace a later format than v's. The caller must
// hold a lock that covers path.
func WriteJSON(path string, v any, durability Durability) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	old, err := ReadLimited(path, maxJSON)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), PrivateDir); err != nil {
			return cannotWrite(path, err)
		}
	} else if err := refuseOlder(path, old, data); err != nil {
		return err
	}
	return ReplaceFrom(path, bytes.NewReader(data), PrivateFile, durability)
}

func refuseOlder(path string, current, value []byte) error {
	if stored, own := formatOf(current), formatOf(value); stored > own {
		return fmt.Errorf("%s was %w (format %d, not %d) and is left as it is; upgrade this one", path, ErrNewer, stored, own)
	}
	return nil
}

// formatOf is 0 for a value without a number.
func formatOf(value []byte) int64 {
	number := gjson.GetBytes(value, "v")
	if !number.Exists() {
		number = gjson.GetBytes(value, "version")
	}
	return number.Int()
}

// Remove erases the file at path, if there is one, and any draft that a killed writer left.
func Remove(path string) error {
	for _, path := range []string{filepath.Join(filepath.Dir(path), DraftName(filepath.Base(path))), path} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// IsReadOnly reports whether err says that we may not write there at all.
func IsReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}
