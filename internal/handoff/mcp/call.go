package mcp

import (
	"cmp"
	"context"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"takeover/internal/handoff"
	"takeover/internal/handoff/audit"
)

type result = sdk.CallToolResult

func say(lines ...string) *result {
	return &result{Content: []sdk.Content{&sdk.TextContent{Text: strings.Join(lines, "\n")}}}
}

// call is one use of a tool.
type call struct {
	*sdk.CallToolRequest
	ctx       context.Context // ends if the client cancels the call
	store     handoff.Service
	arguments []byte
	required  []string
}

func (c call) decode(request any) error { return handoff.Decode(c.arguments, request, c.required...) }

// withProgress runs work as the second of three steps.
func (c call) withProgress(doing string, work func() error) error {
	notify := func(step float64, message string) {
		if token := c.Params.GetProgressToken(); token != nil {
			_ = c.Session.NotifyProgress(c.ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: step, Total: 3, Message: message})
		}
	}
	notify(1, "Opening the store")
	notify(2, doing)
	err := work()
	if err == nil {
		notify(3, "Done")
	}
	return err
}

// remote is a store whose requests can be given up.
type remote interface {
	WithContext(context.Context) handoff.Service
}

// handler runs t in its turn, and words a failure as a result, which the model gets to see.
func (s *Server) handler(serving context.Context, t tool, order *ordered) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*result, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)() // the SDK waits for every call before it stops
		if err := order.awaitTurn(ctx, request); err != nil {
			return nil, err
		}
		c := call{request, ctx, s.Store, request.Params.Arguments, t.input.Required}
		if len(c.arguments) == 0 || string(c.arguments) == "null" {
			c.arguments = []byte("{}")
		}
		if server, ok := s.Store.(remote); ok {
			c.store = server.WithContext(ctx)
		}
		start := time.Now()
		answer, err := t.run(c)
		s.Log.Record(audit.Event{
			Category: audit.Tool, Event: "tool_call", Success: err == nil,
			ToolName: t.Name, RequestSize: len(c.arguments), DurationMs: audit.Since(start),
		})
		if err != nil {
			answer = cmp.Or(answer, say("Error: "+err.Error()))
			answer.IsError = true
		}
		return answer, nil
	}
}
