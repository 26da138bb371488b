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

// ReadJSON returns the value in the state file at path.
func ReadJSON[T any](path string) (value T, err error) {
	data, err := ReadLimited(path, maxJSON)
	if err == nil && json.Unmarshal(data, &value) != nil {
		err = fmt.Errorf("%s is damaged", path)
	}
	return value, err
}

// WriteJSON replaces the state file at path with v, making its folder if need be.
// A file whose version, "v", is higher than v's is left as it is. The caller must
// hold a lock that covers path.
func WriteJSON(path string, v any, durability Durability) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	old, err := ReadLimited(path, maxJSON)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := os.MkdirAll(filepath.Dir(path), PrivateDir); err != nil {
			return cannotWrite(path, err)
		}
	case gjson.GetBytes(old, "v").Int() > gjson.GetBytes(data, "v").Int():
		return fmt.Errorf("%s is from a newer takeover; upgrade this one", path)
	}
	return ReplaceFrom(path, bytes.NewReader(data), PrivateFile, durability)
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
