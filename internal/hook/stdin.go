package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const (
	maxInputBytes = 32 << 20
	inputWait     = time.Second
)

// ErrNoInput means that nothing arrived on stdin.
var ErrNoInput = errors.New("no hook input on stdin; a coding agent runs this command")

// readInput returns as soon as the object is whole, even if stdin stays open.
// Under a client, silence is a late hook and not a person.
func readInput(stdin io.Reader, underClient bool) ([]byte, error) {
	var input json.RawMessage
	source, done := &countingReader{Reader: io.LimitReader(stdin, maxInputBytes)}, make(chan error, 1)
	go func() { done <- json.NewDecoder(source).Decode(&input) }()
	select {
	case err := <-done:
		switch {
		case err == nil:
			return input, nil
		case errors.Is(err, io.EOF):
			return nil, ErrNoInput
		case source.count.Load() >= maxInputBytes:
			return nil, fmt.Errorf("the hook input is over the limit of %d MiB", maxInputBytes>>20)
		}
		return nil, fmt.Errorf("the hook input is not a JSON object: %w", err)
	case <-time.After(inputWait):
		if source.count.Load() == 0 && !underClient {
			return nil, ErrNoInput
		}
		return nil, fmt.Errorf("the hook input was not complete after %v", inputWait)
	}
}

type countingReader struct {
	io.Reader
	count atomic.Int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count.Add(int64(n))
	return n, err
}
