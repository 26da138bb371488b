package safefile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
)

const (
	journalRestart = 8 << 10
	maxJournal     = 4 << 20
)

// WriteJournal stores v as the current value of the file at path, unsynced. The
// caller must hold a lock that covers path.
//
// It refuses, with ErrNewer, to follow a value of a later format than v's, so set
// v's number to the one that this program writes, whatever was read.
//
// Appending is as safe against a kill as replacing the file, and is several
// times cheaper, which matters for what every prompt updates.
func WriteJournal(path string, v any) error {
	value, err := json.Marshal(v)
	if err != nil {
		return err
	}
	current, _ := lastValue(path) // a journal that is missing or damaged starts afresh
	if err := refuseOlder(path, current, value); err != nil {
		return err
	}
	line := append([]byte{'\n'}, value...) // the newline in front ends a torn line
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, PrivateFile)
	if err != nil {
		return cannotWrite(path, err)
	}
	if size, _ := file.Seek(0, io.SeekEnd); size > journalRestart {
		_ = file.Close()
		return ReplaceUnsynced(path, line, PrivateFile)
	}
	_, err = file.Write(line)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// ReadJournal returns the current value of the journal at path. It needs no lock.
func ReadJournal[T any](path string) (T, error) {
	var value, none T
	line, err := lastValue(path)
	if err != nil {
		return none, err
	}
	if err := json.Unmarshal(line, &value); err != nil {
		return none, fmt.Errorf("%s is damaged, or of another version: %w", path, err)
	}
	return value, nil
}

func lastValue(path string) ([]byte, error) {
	data, err := ReadLimited(path, maxJournal)
	if err != nil {
		return nil, err
	}
	for len(data) > 0 {
		start := bytes.LastIndexByte(data, '\n')
		if json.Valid(data[start+1:]) {
			return data[start+1:], nil
		}
		data = data[:max(start, 0)]
	}
	return nil, fmt.Errorf("%s is damaged", path)
}
