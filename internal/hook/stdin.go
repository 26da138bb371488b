package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

const (
	maxInputBytes = 32 << 20
	inputWait     = time.Second
)

// ErrNoInput means that nothing arrived on stdin.
var ErrNoInput = errors.New("no hook input on stdin; Claude Code runs this command")

// readInput returns as soon as the object is whole, even if stdin stays open.
func readInput(stdin io.Reader) (Input, error) {
	var in Input
	source := &timedReader{source: stdin, wait: inputWait}
	err := json.NewDecoder(io.LimitReader(source, maxInputBytes)).Decode(&in)
	if err == nil {
		return in, nil
	}
	switch mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); {
	case isMismatch && mismatch.Field != "": // a field whose type has changed must not cost the others
		return in, nil
	case errors.Is(err, io.EOF):
		return Input{}, ErrNoInput
	case source.count == 0 && os.Getenv("CLAUDECODE")+os.Getenv("CLAUDE_PROJECT_DIR") == "":
		return Input{}, ErrNoInput // under a client, silence is a late hook and not a person
	case source.count >= maxInputBytes:
		return Input{}, fmt.Errorf("the hook input is over the limit of %d MiB", maxInputBytes>>20)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return Input{}, fmt.Errorf("the hook input was not complete after %v", inputWait)
	}
	return Input{}, fmt.Errorf("the hook input is not a JSON object: %w", err)
}

// timedReader gives up once it has waited so long in all. It cannot be used after that.
type timedReader struct {
	source io.Reader
	wait   time.Duration
	count  int
}

func (r *timedReader) Read(p []byte) (int, error) {
	n, err := r.read(p)
	r.count += n
	return n, err
}

func (r *timedReader) read(p []byte) (int, error) {
	// The input is nearly always there already, and a goroutine costs a tenth of a hook's time.
	if file, ok := r.source.(*os.File); ok && isReadable(file) {
		return file.Read(p)
	}
	type result struct {
		n   int
		err error
	}
	done, began := make(chan result, 1), time.Now()
	go func() {
		n, err := r.source.Read(p)
		done <- result{n, err}
	}()
	select {
	case got := <-done:
		r.wait -= time.Since(began)
		return got.n, got.err
	case <-time.After(r.wait):
		return 0, os.ErrDeadlineExceeded
	}
}
