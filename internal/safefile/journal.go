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
// A journal is one JSON value a line, of which the last whole one counts.
// Appending is as safe against a kill as replacing the file, and is several
// times cheaper, which matters for what every prompt updates.
func WriteJournal(path string, v any) error {
	value, err := json.Marshal(v)
	if err != nil {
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
	var none T
	data, err := ReadLimited(path, maxJournal)
	if err != nil {
		return none, err
	}
	for len(data) > 0 {
		start := bytes.LastIndexByte(data, '\n')
		var value T
		if json.Unmarshal(data[start+1:], &value) == nil {
			return value, nil
		}
		data = data[:max(start, 0)]
	}
	return none, fmt.Errorf("%s is damaged", path)
}
