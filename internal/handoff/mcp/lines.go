package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"takeover/internal/handoff"
)

// lines is a transport of one message, or one batch, to a line. It answers a bad
// or overlong line with an error, where the SDK's own would end the session.
type lines struct {
	in       io.Reader
	maxLine  int
	incoming chan jsonrpc.Message
	closed   chan struct{}
	once     sync.Once

	mutex  sync.Mutex
	out    io.Writer
	places map[jsonrpc.ID]place // of the batched calls that are still to be answered
}

// batch collects the answers that go back on one line.
type batch struct {
	answers [][]byte
	missing int
}

type place struct {
	*batch
	index int
}

func lineTransport(in io.Reader, out io.Writer, maxLine int) sdk.Transport {
	return &lines{in: in, out: out, maxLine: maxLine, incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), places: map[jsonrpc.ID]place{}}
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	go l.receive() // apart from Read, which must end at Close even if the input stays open
	return l, nil
}

func (l *lines) SessionID() string { return "" }

func (l *lines) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-l.incoming:
		if ok {
			return message, nil
		}
	case <-l.closed:
	case <-ctx.Done():
	}
	return nil, cmp.Or(ctx.Err(), io.EOF)
}

func (l *lines) receive() {
	defer close(l.incoming)
	in := bufio.NewReaderSize(l.in, 64<<10)
	for end := error(nil); end == nil; {
		var line []byte
		if line, end = readLine(in, l.maxLine); len(line) > l.maxLine {
			l.refuse(line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over the limit of %d bytes", l.maxLine))
			continue
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		messages, err := l.decode(line)
		if err != nil {
			l.refuse(line, jsonrpc.CodeParseError, fmt.Sprintf("not a JSON-RPC message: %.200s", err))
			continue
		}
		for _, message := range messages {
			select {
			case l.incoming <- message:
			case <-l.closed:
				return
			}
		}
	}
}

// readLine keeps a little over limit bytes of a longer line, and skips the rest.
func readLine(in *bufio.Reader, limit int) (line []byte, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= limit {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (l *lines) decode(line []byte) ([]jsonrpc.Message, error) {
	if len(line) == 0 {
		return nil, nil
	}
	if line[0] == '[' {
		return l.decodeBatch(line)
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err == nil && !gjson.ValidBytes(line) {
		err = errors.New("more follows it on its line")
	}
	return []jsonrpc.Message{message}, err
}

func (l *lines) decodeBatch(line []byte) (messages []jsonrpc.Message, err error) {
	var members []json.RawMessage
	if err := json.Unmarshal(line, &members); err != nil || len(members) == 0 {
		return nil, cmp.Or(err, errors.New("the batch is empty"))
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	b, places := &batch{}, map[jsonrpc.ID]place{}
	for _, member := range members {
		message, err := jsonrpc.DecodeMessage(member)
		if err != nil {
			return nil, err
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			if places[request.ID].batch != nil || l.places[request.ID].batch != nil {
				return nil, errors.New("the batch has an ID that is already in use")
			}
			places[request.ID] = place{b, len(places)}
		}
		messages = append(messages, message)
	}
	b.answers, b.missing = make([][]byte, len(places)), len(places)
	maps.Copy(l.places, places)
	return messages, nil
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := encode(message)
	if err != nil {
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok && l.places[response.ID].batch != nil {
		at := l.places[response.ID]
		delete(l.places, response.ID)
		at.answers[at.index] = line
		if at.missing--; at.missing > 0 {
			return nil
		}
		line = fmt.Appendf(nil, "[%s]", bytes.Join(at.answers, []byte(",")))
	}
	_, err = l.out.Write(append(line, '\n'))
	return err
}

// encode spares a result, which the SDK has already encoded, another pass over its every byte.
func encode(message jsonrpc.Message) ([]byte, error) {
	if response, ok := message.(*jsonrpc.Response); ok && response.Error == nil && len(response.Result) > 0 {
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, handoff.JSON(response.ID.Raw()), response.Result), nil
	}
	return jsonrpc.EncodeMessage(message)
}

// refuse names the request's ID if the line shows one, so that its sender stops waiting.
func (l *lines) refuse(line []byte, code int64, message string) {
	reply := struct {
		Version string        `json:"jsonrpc"`
		ID      any           `json:"id"`
		Error   jsonrpc.Error `json:"error"`
	}{Version: "2.0", Error: jsonrpc.Error{Code: code, Message: message}}
	if found := gjson.GetBytes(line, "id"); found.Type == gjson.Number || found.Type == gjson.String {
		id, _ := jsonrpc.MakeID(found.Value())
		reply.ID = id.Raw()
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_, _ = l.out.Write(append(handoff.JSON(reply), '\n'))
}
