package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"
)

// stdio is a transport of one message a line. Unlike the SDK's, it survives a
// bad or overlong line, answers what it has read before it reports the end of
// input, and runs tool calls in the order sent, so that appends stay in order.
type stdio struct {
	incoming chan received
	ctx      context.Context
	close    context.CancelFunc
	// arguments are those of the one tool call under way. They go round the SDK,
	// which would parse a whole conversation three times without using it.
	arguments []byte

	mutex      sync.Mutex // guards out and unanswered
	out        *bufio.Writer
	unanswered map[jsonrpc.ID]bool
	answered   chan struct{}
}

type received struct {
	message   jsonrpc.Message
	arguments []byte
}

func newStdio(ctx context.Context, in io.Reader, out io.Writer, maxLine int) *stdio {
	c := &stdio{
		incoming: make(chan received), out: bufio.NewWriterSize(out, 64<<10),
		unanswered: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1),
	}
	c.ctx, c.close = context.WithCancel(ctx)
	go c.readLines(bufio.NewReaderSize(in, 64<<10), maxLine)
	return c
}

func (c *stdio) Connect(context.Context) (sdk.Connection, error) { return c, nil }
func (c *stdio) SessionID() string                               { return "" }

func (c *stdio) Close() error {
	c.close()
	return nil
}

func (c *stdio) readLines(in *bufio.Reader, maxLine int) {
	defer close(c.incoming)
	for {
		line, end := readLine(in, maxLine)
		if next := c.decode(line, maxLine); next.message != nil {
			select {
			case c.incoming <- next:
			case <-c.ctx.Done():
				return
			}
		}
		if end != nil {
			return
		}
	}
}

// readLine keeps a little over limit bytes of a longer line, and skips the rest.
func readLine(in *bufio.Reader, limit int) (line []byte, err error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := in.ReadSlice('\n')
		if size <= limit {
			parts, size = append(parts, bytes.Clone(part)), size+len(part)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(parts, nil), err
		}
	}
}

// decode answers a line that is no message with an error, and returns nothing for it.
func (c *stdio) decode(line []byte, maxLine int) received {
	refusal := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("the message is over the limit of %d bytes", maxLine)}
	if len(line) <= maxLine {
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
			return received{}
		}
		envelope, arguments := liftArguments(line)
		message, err := jsonrpc.DecodeMessage(envelope)
		if err == nil {
			return received{message, arguments}
		}
		refusal = &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: fmt.Sprintf("not one JSON-RPC message: %.200s", err)}
	}
	var id jsonrpc.ID
	if found := gjson.GetBytes(line, "id"); found.Type == gjson.Number || found.Type == gjson.String {
		id, _ = jsonrpc.MakeID(found.Value())
	}
	encoded, _ := json.Marshal(refusal)
	_ = c.respond(id, "error", encoded)
	return received{}
}

// liftArguments returns line with {} in place of its arguments, and those.
func liftArguments(line []byte) (envelope, arguments []byte) {
	found := gjson.GetBytes(line, "params.arguments")
	if !found.Exists() || found.Type == gjson.Null {
		return line, []byte("{}")
	}
	start, end := found.Index, found.Index+len(found.Raw)
	return slices.Concat(line[:start], []byte("{}"), line[end:]), line[start:end]
}

func (c *stdio) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case <-c.ctx.Done():
		return nil, io.EOF
	case next, open := <-c.incoming:
		request, _ := next.message.(*jsonrpc.Request)
		if !open || request != nil && request.IsCall() && request.Method == "tools/call" {
			if c.awaitAnswers(); !open || c.ctx.Err() != nil {
				return nil, io.EOF
			}
			c.arguments = next.arguments
		}
		if request != nil && request.IsCall() && request.Method != "subscriptions/listen" { // that one stays open
			c.mutex.Lock()
			c.unanswered[request.ID] = true
			c.mutex.Unlock()
		}
		return next.message, nil
	}
}

func (c *stdio) awaitAnswers() {
	for {
		c.mutex.Lock()
		waiting := len(c.unanswered)
		c.mutex.Unlock()
		if waiting == 0 {
			return
		}
		select {
		case <-c.answered:
		case <-c.ctx.Done():
			return
		}
	}
}

func (c *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	response, isResponse := message.(*jsonrpc.Response)
	if isResponse {
		defer c.markAnswered(response.ID)
		if response.Error == nil {
			return c.respond(response.ID, "result", response.Result) // already compact JSON, which EncodeMessage would scan again
		}
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return c.writeLine(line)
}

func (c *stdio) markAnswered(id jsonrpc.ID) {
	c.mutex.Lock()
	delete(c.unanswered, id)
	c.mutex.Unlock()
	select {
	case c.answered <- struct{}{}:
	default:
	}
}

func (c *stdio) respond(id jsonrpc.ID, member string, value []byte) error {
	encodedID, _ := json.Marshal(id.Raw())
	return c.writeLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"%s":`, encodedID, member), value, []byte("}"))
}

func (c *stdio) writeLine(parts ...[]byte) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, part := range parts {
		_, _ = c.out.Write(part) // Flush reports the error
	}
	_ = c.out.WriteByte('\n')
	return c.out.Flush()
}
