package supervisor

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/xpty"
)

const (
	// Output has ended when a process that is gone, or stopped, sends none for this long.
	outputQuiet   = 50 * time.Millisecond
	maxOutputWait = 5 * time.Second
)

// exit is how a client ended.
type exit struct {
	Code   int `json:"code,omitempty"`
	Signal int `json:"signal,omitempty"`
}

// status is what a shell would report.
func (e exit) status() int {
	if e.Signal != 0 {
		return 128 + e.Signal
	}
	return e.Code
}

// failed is false for success, and for the signals that ask a program to end:
// hang-up, interrupt and terminate.
func (e exit) failed() bool {
	status := e.status()
	return status != 0 && status != 129 && status != 130 && status != 143
}

// child is one run of Claude Code on its own pseudo-terminal.
type child struct {
	*process
	pty     xpty.Pty
	screen  *screen
	started time.Time

	input   sync.Mutex // held while we type, so that no key lands in between
	lastKey atomic.Int64
	midLine atomic.Bool // the last key was not Enter

	outputSteps atomic.Int64 // odd while output is being passed on
	outputDone  chan struct{}
	closed      atomic.Bool
}

func startChild(t *terminal, path string, args, env []string) (*child, error) {
	width, height := t.size()
	pty, err := xpty.NewPty(width, height)
	if err != nil {
		return nil, err
	}
	t.imitate(pty)
	process, err := startProcess(pty, path, args, env)
	if err != nil {
		_ = pty.Close()
		return nil, err
	}
	c := &child{process: process, pty: pty, screen: newScreen(width, height), started: time.Now(), outputDone: make(chan struct{})}
	go c.copyOutput(t.out)
	return c, nil
}

func (c *child) copyOutput(to io.Writer) {
	defer close(c.outputDone)
	buffer := make([]byte, 32<<10)
	for {
		n, err := c.pty.Read(buffer)
		if c.closed.Load() {
			return
		}
		c.outputSteps.Add(1)
		_, _ = to.Write(buffer[:n]) // with the terminal gone, the child must still be read to end
		c.screen.write(buffer[:n])
		c.outputSteps.Add(1)
		if err != nil {
			return
		}
	}
}

// drain waits for the last output. It cannot wait for the end of the stream,
// which a process left in the background can hold open.
func (c *child) drain() {
	for deadline := time.Now().Add(maxOutputWait); time.Now().Before(deadline); {
		before := c.outputSteps.Load()
		select {
		case <-c.outputDone:
			return
		case <-time.After(outputQuiet):
			if before%2 == 0 && before == c.outputSteps.Load() {
				return
			}
		}
	}
}

func (c *child) endsWithin(limit time.Duration) bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

func (c *child) close() {
	c.closed.Store(true)
	_ = c.pty.Close()
	c.screen.close()
}

func (c *child) resize(t *terminal) {
	width, height := t.size()
	c.screen.resize(width, height)
	t.resize(c.pty)
}

// press passes on what the person's terminal sent.
func (c *child) press(input []byte) {
	c.input.Lock()
	defer c.input.Unlock()
	if isKey(input) {
		c.lastKey.Store(time.Now().UnixNano())
		c.midLine.Store(!bytes.HasSuffix(input, []byte("\r")) && !bytes.HasSuffix(input, []byte("\n")))
	}
	_, _ = c.pty.Write(input)
}

func (c *child) keySince(t time.Time) bool { return c.lastKey.Load() > t.UnixNano() }

// isKey is false for what a terminal sends by itself: mouse and focus reports,
// and answers to queries.
func isKey(input []byte) bool {
	for _, report := range []string{"\x1b[<", "\x1b[M", "\x1b[I", "\x1b[O", "\x1b[?", "\x1b[>", "\x1b]", "\x1bP", "\x1b_"} {
		if bytes.HasPrefix(input, []byte(report)) {
			return false
		}
	}
	return true
}

func (c *child) box() promptBox { return look(c.screen, readPromptBox) }
