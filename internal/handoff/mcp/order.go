package mcp

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// ordered adds two promises to a transport, as the SDK runs requests in any
// order and drops those under way when the input ends: a tool call can wait for
// the ones sent before it, so that appends stay in order, and all are answered.
type ordered struct {
	transport sdk.Transport
	sdk.Connection
	closed chan struct{}
	once   sync.Once

	mutex      sync.Mutex
	unanswered map[jsonrpc.ID]*turn
	byExtra    map[*sdk.RequestExtra]*turn // a tool is given its request's Extra, but not its ID
	lastTool   *turn
}

// turn is a request's place in the queue.
type turn struct {
	extra    *sdk.RequestExtra
	ready    chan struct{} // closed once every earlier tool call is answered
	answered chan struct{}
}

func inOrder(transport sdk.Transport) *ordered {
	return &ordered{transport: transport, closed: make(chan struct{}), unanswered: map[jsonrpc.ID]*turn{}, byExtra: map[*sdk.RequestExtra]*turn{}}
}

func (o *ordered) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	o.Connection, err = o.transport.Connect(ctx)
	return o, err
}

func (o *ordered) Close() error {
	o.once.Do(func() { close(o.closed) })
	return o.Connection.Close()
}

func (o *ordered) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := o.Connection.Read(ctx)
	if err != nil {
		o.awaitAnswers()
	} else if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" { // that one stays open
		o.enter(request)
	}
	return message, err
}

func (o *ordered) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer o.leave(response.ID)()
	}
	return o.Connection.Write(ctx, message)
}

func (o *ordered) enter(request *jsonrpc.Request) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.unanswered[request.ID] != nil { // the SDK refuses an ID that is in use
		return
	}
	next := &turn{&sdk.RequestExtra{}, make(chan struct{}), make(chan struct{})}
	o.unanswered[request.ID], o.byExtra[next.extra], request.Extra = next, next, next.extra
	if request.Method != "tools/call" {
		return
	}
	previous := o.lastTool
	o.lastTool = next
	go func() {
		if previous != nil {
			<-previous.ready // a cancelled call is answered before its turn
			<-previous.answered
		}
		close(next.ready)
	}()
}

// leave frees id before its answer is written, since the client may use it again at once.
func (o *ordered) leave(id jsonrpc.ID) (written func()) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	finished := o.unanswered[id]
	delete(o.unanswered, id)
	return func() {
		if finished != nil {
			close(finished.answered)
			o.mutex.Lock()
			defer o.mutex.Unlock()
			delete(o.byExtra, finished.extra)
		}
	}
}

// awaitTurn returns when the tool calls sent before request are answered, or it is cancelled.
func (o *ordered) awaitTurn(ctx context.Context, request *sdk.CallToolRequest) error {
	o.mutex.Lock()
	own := o.byExtra[request.Extra]
	o.mutex.Unlock()
	if own != nil {
		select {
		case <-own.ready:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (o *ordered) awaitAnswers() {
	o.mutex.Lock()
	waiting := slices.Collect(maps.Values(o.byExtra))
	o.mutex.Unlock()
	for _, request := range waiting {
		select {
		case <-request.answered:
		case <-o.closed:
		}
	}
}
