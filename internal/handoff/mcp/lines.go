package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"takeover/internal/handoff"
)

// lineTransport is the SDK's transport behind a filter that answers a bad or
// overlong line with an error. The SDK would end the session at the first.
func lineTransport(in io.Reader, out io.Writer, maxLine int) sdk.Transport {
	replies := &sharedWriter{out: out}
	passed, pass := io.Pipe()
	go func() {
		lines := bufio.NewReaderSize(in, 64<<10)
		for end := error(nil); end == nil; {
			var line []byte
			line, end = readLine(lines, maxLine)
			if len(line) > maxLine {
				refuse(replies, line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over the limit of %d bytes", maxLine))
			} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
				continue
			} else if messages, err := checked(line); err != nil {
				refuse(replies, line, jsonrpc.CodeParseError, fmt.Sprintf("not a JSON-RPC message: %.200s", err))
			} else if _, err := pass.Write(messages); err != nil {
				return
			}
		}
		_ = pass.Close()
	}()
	return &sdk.IOTransport{Reader: passed, Writer: replies, MaxLineLength: -1}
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

// checked returns a message, or a batch of them, as lines for the SDK. A batch's
// notifications get lines of their own, since the SDK would wait for answers to them.
func checked(line []byte) (lines []byte, err error) {
	if line[0] != '[' {
		if _, err = jsonrpc.DecodeMessage(line); err == nil && !json.Valid(line) {
			err = errors.New("more follows it on its line")
		}
		return append(line, '\n'), err
	}
	var batch, calls []json.RawMessage
	if err := json.Unmarshal(line, &batch); err != nil || len(batch) == 0 {
		return nil, cmp.Or(err, errors.New("the batch is empty"))
	}
	seen := map[jsonrpc.ID]bool{}
	for _, raw := range batch {
		message, err := jsonrpc.DecodeMessage(raw)
		switch request, _ := message.(*jsonrpc.Request); {
		case err != nil:
			return nil, err
		case request == nil || !request.IsCall():
			lines = append(append(lines, raw...), '\n')
		case seen[request.ID]:
			return nil, errors.New("the batch uses an ID twice")
		default:
			seen[request.ID], calls = true, append(calls, raw)
		}
	}
	if len(calls) > 0 {
		lines = append(append(lines, handoff.JSON(calls)...), '\n')
	}
	return lines, nil
}

// refuse names the request's ID if the line shows one, so that its sender stops waiting.
func refuse(out io.Writer, line []byte, code int64, message string) {
	reply := struct {
		Version string        `json:"jsonrpc"`
		ID      any           `json:"id"`
		Error   jsonrpc.Error `json:"error"`
	}{Version: "2.0", Error: jsonrpc.Error{Code: code, Message: message}}
	if found := gjson.GetBytes(line, "id"); found.Type == gjson.Number || found.Type == gjson.String {
		id, _ := jsonrpc.MakeID(found.Value())
		reply.ID = id.Raw()
	}
	_, _ = out.Write(append(handoff.JSON(reply), '\n'))
}

// sharedWriter keeps the filter's lines and the SDK's apart.
type sharedWriter struct {
	mutex sync.Mutex
	out   io.Writer
}

func (w *sharedWriter) Write(line []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.out.Write(line)
}

func (w *sharedWriter) Close() error { return nil }
